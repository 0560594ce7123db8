from django.urls import include, path

from archivequery.desk.views import bulk, history, publishing, query, queue

app_name = "archivequery"

urlpatterns = [
    path("", include("archivequery.data_urls")),
    path("<slug:slug>/", queue.show_queue, name="queue"),
    path("<slug:slug>/dead-ends/", queue.list_dead_ends, name="dead_ends"),
    path("<slug:slug>/query/", query.show_query, name="query"),
    path("<slug:slug>/query/decide/", query.decide, name="decide"),
    path("<slug:slug>/query/next/", query.next_query, name="next_query"),
    path("<slug:slug>/bulk/", bulk.approve_many, name="bulk"),
    path("<slug:slug>/bulk/prepare/", bulk.prepare_more, name="prepare_more"),
    path("<slug:slug>/history/", history.show_history, name="history"),
    path("<slug:slug>/history/<int:decision_id>/undo/", history.undo_decision, name="undo"),
    path("<slug:slug>/preview/", publishing.preview, name="preview"),
    path("<slug:slug>/publishing/", publishing.edit_publishing, name="publishing"),
    path("<slug:slug>/suggestions.<slug:file_type>", publishing.download_suggestions, name="export_suggestions"),
]
