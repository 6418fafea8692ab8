from django.urls import URLPattern, URLResolver, include, path

from courseapp.gradebook.views import book, columns, downloads, queue, regrades, students

typed_column = [
    path("", columns.marks, name="column"),
    path("edit/", columns.edit, name="column_edit"),
    path("delete/", columns.delete, name="column_delete"),
    path("import/", columns.upload, name="column_import"),
    path("import/<int:upload_id>/", columns.preview, name="column_preview"),
]
in_gradebook: list[URLPattern | URLResolver] = [
    path("", book.gradebook, name="gradebook"),
    path("scheme/", book.scheme, name="scheme"),
    path("history/", book.history, name="history"),
    path("export/", downloads.exports, name="exports"),
    path("export/grades.csv", downloads.plain, name="gradebook_csv"),
    path("export/grades.xlsx", downloads.xlsx, name="gradebook_xlsx"),
    path("export/submissions.csv", downloads.submissions, name="submissions_csv"),
    path("export/lms/<slug:lms>.csv", downloads.for_lms, name="lms_csv"),
    path("columns/new/", columns.edit, name="column_new"),
    path("columns/<int:column_id>/", include(typed_column)),
    path("repairs/<slug:slug>/", regrades.repairs, name="repairs"),
    path("repairs/<slug:slug>/<int:number>/status/", regrades.status, name="problem_status"),
    path("repairs/<slug:slug>/<int:number>/regrade/", regrades.propose, name="regrade_new"),
    path("regrades/<int:regrade_id>/", regrades.regrade, name="regrade"),
    path("<int:student_id>/", students.grades, name="student_grades"),
    path("<int:student_id>/marks/<int:column_id>/", columns.marks, name="student_mark"),
    path("<int:student_id>/<slug:slug>/", students.work, name="student_work"),
    path("<int:student_id>/<slug:slug>/grade/", students.grade_again, name="grade_again"),
]
urlpatterns = [
    path("gradebook/", include(in_gradebook)),
    path("queue/", queue.queue, name="queue"),
    path("queue/<int:variant_id>/<str:part_id>/", queue.case, name="queue_case"),
    path("grades/", students.own_grades, name="my_grades"),
    path("grades/<int:variant_id>/<str:part_id>/", queue.second_look, name="second_look"),
]
