from django.urls import path

from courseapp.insights.views import parts, summaries

urlpatterns = [
    path("", summaries.overview, name="insights"),
    path("students/<int:student_id>/", summaries.student, name="insights_student"),
    path("work/<slug:slug>/", summaries.assignment, name="insights_work"),
    path("work/<slug:slug>/<int:number>/<str:part_id>/", parts.part, name="insights_part"),
]
