from django.urls import include, path

from ebooktags.api.urls import annif_patterns
from headword import views

api_patterns = [path("", include(f"{app}.api.urls")) for app in ("ebooktags", "archivequery", "workbench")]

urlpatterns = [
    path("public/", include("archivequery.public.urls")),
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("readyz", views.readiness, name="readiness"),
    path("books/", include("ebooktags.urls")),
    path("archives/", include("archivequery.urls")),
    path("api/v1/", include((api_patterns, "api"))),
    path("api/annif/v1/", include((annif_patterns, "annif"))),
    path("", include("workbench.urls")),
]

handler400 = "workbench.api.problems.bad_request"
handler404 = "workbench.api.problems.not_found"
handler500 = "workbench.api.problems.server_error"
