from django.urls import include, path

from headword import views

urlpatterns = [
    path("", views.home, name="home"),
    path("", include("workbench.urls")),
]
