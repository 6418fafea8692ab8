from django.urls import include, path

from courseapp.assignments.staff import editing, extending, invigilating

on_assignment = [
    path("settings/", editing.edit, name="assignment_edit"),
    path("problems/", editing.problems, name="assignment_problems"),
    path("publish/", editing.publish, name="assignment_publish"),
    path("release/", editing.release, name="assignment_release"),
    path("delete/", editing.delete, name="assignment_delete"),
    path("extensions/", extending.extensions, name="extensions"),
    path("extensions/<int:extension_id>/withdraw/", extending.withdraw, name="extension_withdraw"),
    path("hall/", invigilating.hall, name="exam_hall"),
    path("hall/room-code/", invigilating.room_code, name="exam_room_code"),
    path("hall/time/", invigilating.give_time, name="exam_time"),
]
urlpatterns = [
    path("new-assignment/", editing.new, name="assignment_new"),
    path("assignments/<slug:slug>/", include(on_assignment)),
]
