from django.urls import path

from archivequery.views import archives, dictionary, harvests, imports, items

urlpatterns = [
    path("", archives.list_archives, name="archives"),
    path("new/", archives.new_archive, name="new_archive"),
    path("templates/<slug:kind>.<slug:file_type>", imports.download_template, name="import_template"),
    path("<slug:slug>/settings/", archives.edit_archive, name="settings"),
    path("<slug:slug>/delete/", archives.delete_archive, name="delete_archive"),
    path("<slug:slug>/items/", items.browse_items, name="items"),
    path("<slug:slug>/item/", items.show_item, name="item"),
    path("<slug:slug>/imports/", imports.list_imports, name="imports"),
    path("<slug:slug>/statistics/", imports.show_statistics, name="statistics"),
    path("<slug:slug>/clicks.csv", imports.download_clicks, name="export_clicks"),
    path("<slug:slug>/dictionary/", dictionary.show_dictionary, name="dictionary"),
    path("<slug:slug>/dictionary/save/", dictionary.save_term, name="save_term"),
    path("<slug:slug>/dictionary/remove/", dictionary.remove_term, name="remove_term"),
    path("<slug:slug>/dictionary.csv", dictionary.download_terms, name="export_terms"),
    path("<slug:slug>/harvests/", harvests.list_sources, name="harvests"),
    path("<slug:slug>/harvests/new/", harvests.edit_source, name="new_harvest"),
    path("<slug:slug>/harvests/<int:source_id>/", harvests.edit_source, name="edit_harvest"),
    path("<slug:slug>/harvests/<int:source_id>/start/", harvests.start_harvest, name="start_harvest"),
    path("<slug:slug>/harvests/<int:source_id>/delete/", harvests.delete_source, name="delete_harvest"),
]
