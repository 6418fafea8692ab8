from django.urls import path

from courseapp.library import views

urlpatterns = [
    path("courses/<int:course_id>/lectures/", views.lectures, name="lectures"),
    path("courses/<int:course_id>/lectures/<slug:slug>/", views.lecture, name="lecture"),
    path("notation/", views.notation, name="notation"),
]
