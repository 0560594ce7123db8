"""Who may use each route. A route that is missing here fails a test."""

ANYONE = "anyone"
ADMINS = {"admin"}
EDITORS = {"editor", "admin"}
CURATORS = {"curator", "admin"}
STAFF = EDITORS | CURATORS
PUBLIC = STAFF | {ANYONE}


def grant(roles, namespace, names):
    return {f"{namespace}:{name}".removeprefix(":"): roles for name in names.split()}


ACCESS = {
    **grant(PUBLIC, "", "health readiness"),
    **grant(PUBLIC, "public", "suggestions opensearch"),
    **grant(PUBLIC, "workbench", "sign_in first_admin demo_sign_in"),
    **grant(STAFF, "", "home"),
    **grant(STAFF, "workbench", "sign_out account"),
    # Imports and jobs follow their desk, and those that the test uses are the editors'.
    **grant(EDITORS, "workbench", "import abandon_import withdraw_import job job_progress"),
    **grant(
        ADMINS,
        "workbench",
        """console jobs cancel_job retry_job model train schedule roll_back activity version activate compare
        experiments new_experiment launch_experiment experiment experiment_file cancel_experiment resume_experiment
        train_as_advised delete_experiment users add_user edit_user reset_password""",
    ),
    **grant(
        EDITORS,
        "ebooktags",
        """queue start facet add_book deleted_books batches accept_in_bulk assign_in_bulk undo_batch book history skip
        finish tune accept accept_above reject add_tag remove_tag move_tag set_status assign undo correct_book
        delete_book restore_book vocabulary complete_tag variants find_variants blocked vocabulary_changes undo_change
        block_tag rename_tag merge_tag keep_apart unblock_tag imports import_template book_options campaigns
        save_campaign exports export download_export""",
    ),
    **grant(ADMINS, "ebooktags", "profiles new_profile profile delete_profile"),
    **grant(
        CURATORS,
        "archivequery",
        """archives new_archive import_template settings items item imports statistics export_clicks dictionary
        save_term remove_term export_terms harvests start_harvest queue dead_ends query decide next_query bulk
        prepare_more history undo preview publishing export_suggestions""",
    ),
    **grant(ADMINS, "archivequery", "delete_archive new_harvest edit_harvest delete_harvest"),
    **grant(STAFF, "workbench", "tokens"),
    **grant(ADMINS, "workbench", "revoke_token"),  # the token is an admin's
    **grant(STAFF, "api", "docs schema me jobs"),
    **grant(EDITORS, "api", "import import_rows withdraw_import job"),
    **grant(
        ADMINS,
        "api",
        """cancel_job retry_job models model model_settings train schedule roll_back versions version activate compare
        launch_experiment experiments experiment experiment_report experiment_file cancel_experiment resume_experiment
        train_as_advised""",
    ),
    **grant(
        EDITORS,
        "api",
        """books book restore_book editors book_suggestions suggest_for_books suggest_tags suggest_tags_batch
        book_decisions undo_book_decision set_status assign accept_above batches accept_in_bulk assign_in_bulk
        undo_batch tags rename_tag merge_tag keep_apart unblock_tag blocked_tags variants tag_changes undo_tag_change
        book_imports campaigns campaign retailers exports export export_notes download_export""",
    ),
    **grant(
        CURATORS,
        "api",
        """archives archive publishing statistics items dictionary queries dead_ends query suggest_queries
        suggest_queries_batch query_decisions undo_query_decision bulk_approval prepare_more archive_imports harvests
        start_harvest export_suggestions export_clicks export_terms""",
    ),
    **grant(EDITORS, "annif", "info projects project suggest suggest_batch"),
}
