from django.urls import include, path

from headword import views

urlpatterns = [
    path("public/", include("archivequery.public.urls")),
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("readyz", views.readiness, name="readiness"),
    path("books/", include("ebooktags.urls")),
    path("archives/", include("archivequery.urls")),
    path("", include("workbench.urls")),
]
