from django.urls import path

from archivequery.public import views

app_name = "public"
urlpatterns = [
    path("<slug:slug>/suggestions", views.suggestions, name="suggestions"),
    path("<slug:slug>/opensearch", views.opensearch, name="opensearch"),
]
