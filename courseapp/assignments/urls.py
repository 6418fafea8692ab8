from django.urls import include, path

from courseapp.assignments import actions, exam_views, views

on_variant = [
    path("parts/<str:part_id>/", actions.answer, name="answer"),
    path("parts/<str:part_id>/preview/", actions.preview, name="preview"),
    path("parts/<str:part_id>/save/", actions.save, name="save"),
    path("parts/<str:part_id>/hints/<int:number>/", actions.hint, name="hint"),
    path("solution/", actions.solution, name="solution"),
    path("redraw/", actions.redraw, name="redraw"),
    path("", views.resume, name="resume"),
]
in_course = [
    path("assignments/<slug:slug>/<int:number>/", views.problem, name="problem"),
    path("assignments/<slug:slug>/", views.assignment, name="assignment"),
    path("assignments/<slug:slug>/start/", exam_views.start, name="exam_start"),
    path("assignments/<slug:slug>/clock/", exam_views.clock, name="exam_clock"),
    path("assignments/<slug:slug>/hand-in/", exam_views.hand_in, name="exam_hand_in"),
    path("practice/", views.practice, name="practice"),
    path("practice/<slug:slug>/", views.practice_problem, name="practice_problem"),
]
urlpatterns = [
    path("work/<int:variant_id>/", include(on_variant)),
    path("courses/<int:course_id>/", include(in_course)),
    path("courses/<int:course_id>/", include("courseapp.assignments.staff.urls")),
]
