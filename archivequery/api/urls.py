from workbench.api.routing import routes_to

archives = routes_to("archivequery.api.archives")
queries = routes_to("archivequery.api.queries")
approvals = routes_to("archivequery.api.approvals")
holdings = routes_to("archivequery.api.holdings")

ARCHIVE = "archives/<slug:slug>"

urlpatterns = [
    archives("archives", "archives", get="list_archives", post="add_archive"),
    archives(ARCHIVE, "archive", get="read_archive", patch="change_archive"),
    archives(f"{ARCHIVE}/publishing", "publishing", put="change_publishing"),
    archives(f"{ARCHIVE}/statistics", "statistics", get="read_statistics"),
    archives(f"{ARCHIVE}/items", "items", get="list_items"),
    archives(f"{ARCHIVE}/dictionary", "dictionary", get="list_terms", post="save_term", delete="remove_term"),
    queries(f"{ARCHIVE}/queries", "queries", get="list_queries"),
    queries(f"{ARCHIVE}/dead-ends", "dead_ends", get="list_dead_ends"),
    queries(f"{ARCHIVE}/query", "query", get="read_query"),
    queries(f"{ARCHIVE}/suggestions", "suggest_queries", get="suggest_for_query"),
    queries(f"{ARCHIVE}/suggestions/batch", "suggest_queries_batch", post="suggest_for_queries"),
    approvals(f"{ARCHIVE}/decisions", "query_decisions", get="list_query_decisions", post="decide_on_query"),
    approvals(f"{ARCHIVE}/decisions/<int:decision_id>/undo", "undo_query_decision", post="undo_query_decision"),
    approvals(f"{ARCHIVE}/bulk", "bulk_approval", get="preview_bulk_approval", post="approve_in_bulk"),
    approvals(f"{ARCHIVE}/bulk/prepare", "prepare_more", post="prepare_queries"),
    holdings(f"{ARCHIVE}/imports", "archive_imports", get="list_archive_imports", post="import_into_archive"),
    holdings(f"{ARCHIVE}/harvests", "harvests", get="list_harvests"),
    holdings(f"{ARCHIVE}/harvests/<int:source_id>/start", "start_harvest", post="start_harvest"),
    holdings(f"{ARCHIVE}/published.<slug:file_type>", "export_suggestions", get="download_published"),
    holdings(f"{ARCHIVE}/clicks.csv", "export_clicks", get="download_clicks"),
    holdings(f"{ARCHIVE}/dictionary.csv", "export_terms", get="download_terms"),
]
