from django.urls import path

from courseapp.courses import views

urlpatterns = [
    path("", views.home, name="home"),
    path("courses/<int:course_id>/", views.course, name="course"),
]
