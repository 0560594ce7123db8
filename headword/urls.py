from django.urls import include, path

from headword import views

urlpatterns = [
    path("", views.home, name="home"),
    path("archives/", include("archivequery.urls")),
    path("", include("workbench.urls")),
]
