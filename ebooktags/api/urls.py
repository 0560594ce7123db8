from workbench.api.routing import routes_to

books = routes_to("ebooktags.api.books")
suggestions = routes_to("ebooktags.api.suggestions")
decisions = routes_to("ebooktags.api.decisions")
vocabulary = routes_to("ebooktags.api.vocabulary")
catalogue = routes_to("ebooktags.api.catalogue")
annif = routes_to("ebooktags.api.annif")

BOOK = "books/<int:book_id>"

urlpatterns = [
    books("books", "books", get="list_books", post="add_book"),
    books(BOOK, "book", get="read_book", patch="correct_book", delete="delete_book"),
    books(f"{BOOK}/restore", "restore_book", post="restore_book"),
    books("editors", "editors", get="list_editors"),
    suggestions(f"{BOOK}/suggestions", "book_suggestions", get="suggest_for_book"),
    suggestions("books/suggestions", "suggest_for_books", post="suggest_for_books"),
    suggestions("suggestions", "suggest_tags", post="suggest_for_metadata"),
    suggestions("suggestions/batch", "suggest_tags_batch", post="suggest_for_metadata_batch"),
    decisions(f"{BOOK}/decisions", "book_decisions", get="list_book_decisions", post="decide_on_tag"),
    decisions(f"{BOOK}/decisions/<int:decision_id>/undo", "undo_book_decision", post="undo_book_decision"),
    decisions(f"{BOOK}/status", "set_status", put="set_status"),
    decisions(f"{BOOK}/assignee", "assign", put="assign_book"),
    decisions(f"{BOOK}/accept-above", "accept_above", post="accept_above"),
    decisions("batches", "batches", get="list_batches"),
    decisions("batches/accept", "accept_in_bulk", post="accept_in_bulk"),
    decisions("batches/assign", "assign_in_bulk", post="assign_in_bulk"),
    decisions("batches/<int:batch_id>/undo", "undo_batch", post="undo_batch"),
    vocabulary("tags", "tags", get="list_tags"),
    vocabulary("tags/<int:tag_id>/rename", "rename_tag", post="rename_tag"),
    vocabulary("tags/<int:tag_id>/merge", "merge_tag", post="merge_tag"),
    vocabulary("tags/<int:tag_id>/keep-apart", "keep_apart", post="keep_tags_apart"),
    vocabulary("tags/<int:tag_id>/unblock", "unblock_tag", post="unblock_tag"),
    vocabulary("tags/blocked", "blocked_tags", get="list_blocked_tags", post="block_tag"),
    vocabulary("tags/variants", "variants", get="list_variants", post="find_variants"),
    vocabulary("tags/changes", "tag_changes", get="list_tag_changes"),
    vocabulary("tags/changes/<int:change_id>/undo", "undo_tag_change", post="undo_tag_change"),
    catalogue("books/imports", "book_imports", get="list_book_imports", post="import_into_catalogue"),
    catalogue("campaigns", "campaigns", get="list_campaigns"),
    catalogue("campaigns/<int:campaign_id>", "campaign", put="set_campaign"),
    catalogue("retailers", "retailers", get="list_retailers"),
    catalogue("exports", "exports", get="list_exports", post="start_export"),
    catalogue("exports/<int:export_id>", "export", get="read_export"),
    catalogue("exports/<int:export_id>/notes", "export_notes", get="list_export_notes"),
    catalogue("exports/<int:export_id>/download", "download_export", post="download_export"),
]

annif_patterns = [
    annif("", "info", get="annif_info"),
    annif("projects", "projects", get="annif_projects"),
    annif("projects/<slug:project_id>", "project", get="annif_project"),
    annif("projects/<slug:project_id>/suggest", "suggest", post="annif_suggest"),
    annif("projects/<slug:project_id>/suggest-batch", "suggest_batch", post="annif_suggest_batch"),
]
