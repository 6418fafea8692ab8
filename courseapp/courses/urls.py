from django.urls import include, path

from courseapp.courses.views import pages, terms

in_course = [
    path("", pages.course, name="course"),
    path("as-student/", pages.view_as_student, name="view_as_student"),
    path("settings/", terms.settings, name="course_settings"),
    path("settings/sections/", terms.section, name="section_new"),
    path("settings/sections/<int:section_id>/", terms.section, name="section"),
    path("settings/archive/", terms.archive, name="course_archive"),
    path("settings/copy/", terms.copy, name="course_copy"),
]
urlpatterns = [
    path("", pages.home, name="home"),
    path("courses/new/", terms.new, name="course_new"),
    path("courses/<int:course_id>/", include(in_course)),
]
