from django.urls import path

from courseapp.gradebook import views

urlpatterns = [
    path("gradebook/", views.gradebook, name="gradebook"),
    path("gradebook.csv", views.download, name="gradebook_csv"),
    path("gradebook/<int:student_id>/<slug:slug>/", views.student_work, name="student_work"),
]
