from django.urls import include, path

from ebooktags.desk import batches, book, deciding, editing, queue, vocabulary

app_name = "ebooktags"

of_a_book = [
    path("", book.book_page, name="book"),
    path("history/", book.history, name="history"),
    path("next/", book.skip, name="skip"),
    path("done/", book.finish, name="finish"),
    path("tune/", book.tune, name="tune"),
    path("accept/", deciding.accept, name="accept"),
    path("accept-above/", deciding.accept_above, name="accept_above"),
    path("reject/", deciding.reject, name="reject"),
    path("add/", deciding.add, name="add_tag"),
    path("remove/", deciding.remove, name="remove_tag"),
    path("move/", deciding.move, name="move_tag"),
    path("status/", deciding.set_status, name="set_status"),
    path("assign/", deciding.assign, name="assign"),
    path("undo/", deciding.undo, name="undo"),
    path("correct/", editing.correct, name="correct_book"),
    path("delete/", editing.delete, name="delete_book"),
    path("restore/", editing.restore, name="restore_book"),
]

of_the_vocabulary = [
    path("", vocabulary.tags, name="vocabulary"),
    path("complete/", vocabulary.complete, name="complete_tag"),
    path("variants/", vocabulary.variants, name="variants"),
    path("variants/find/", vocabulary.find_variants, name="find_variants"),
    path("blocked/", vocabulary.blocked, name="blocked"),
    path("changes/", vocabulary.changes, name="vocabulary_changes"),
    path("changes/<int:change_id>/undo/", vocabulary.undo, name="undo_change"),
    path("block/", vocabulary.block, name="block_tag"),
    path("<int:tag_id>/rename/", vocabulary.rename, name="rename_tag"),
    path("<int:tag_id>/merge/<int:target_id>/", vocabulary.merge, name="merge_tag"),
    path("<int:tag_id>/keep/<int:target_id>/", vocabulary.keep_apart, name="keep_apart"),
    path("<int:tag_id>/unblock/", vocabulary.unblock, name="unblock_tag"),
]

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("start/", queue.start, name="start"),
    path("facets/<slug:kind>/", queue.facet, name="facet"),
    path("new/", editing.add, name="add_book"),
    path("deleted/", editing.deleted, name="deleted_books"),
    path("bulk/", batches.batches, name="batches"),
    path("bulk/accept/", batches.accept, name="accept_in_bulk"),
    path("bulk/assign/", batches.assign, name="assign_in_bulk"),
    path("bulk/<int:batch_id>/undo/", batches.undo, name="undo_batch"),
    path("<int:book_id>/", include(of_a_book)),
    path("vocabulary/", include(of_the_vocabulary)),
    path("", include("ebooktags.data_urls")),
]
