from django.urls import include, path

app_name = "archivequery"

urlpatterns = [
    path("", include("archivequery.data_urls")),
]
