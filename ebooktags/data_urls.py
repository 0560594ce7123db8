from django.urls import path

from ebooktags.exports import profiles
from ebooktags.exports import views as exports
from ebooktags.imports import views as imports

urlpatterns = [
    path("import/", imports.imports, name="imports"),
    path("import/templates/<slug:kind>.<slug:file_type>", imports.download_template, name="import_template"),
    path("import/books/", imports.book_options, name="book_options"),
    path("campaigns/", imports.campaigns, name="campaigns"),
    path("campaigns/<int:campaign_id>/", imports.save_campaign, name="save_campaign"),
    path("export/", exports.exports, name="exports"),
    path("export/<int:export_id>/", exports.export_page, name="export"),
    path("export/<int:export_id>/download/", exports.download, name="download_export"),
    path("retailers/", profiles.profiles, name="profiles"),
    path("retailers/new/", profiles.edit_profile, name="new_profile"),
    path("retailers/<int:profile_id>/", profiles.edit_profile, name="profile"),
    path("retailers/<int:profile_id>/delete/", profiles.delete_profile, name="delete_profile"),
]
