from django.urls import include, path

from courseapp.roster.views import inviting, joining, people, teachers, uploads

in_course = [
    path("", people.people, name="people"),
    path("new/", people.person, name="person_new"),
    path("<int:person_id>/", people.person, name="person"),
    path("<int:person_id>/drop/", people.drop, name="person_drop"),
    path("<int:person_id>/invite/", people.invite, name="person_invite"),
    path("import/", uploads.upload, name="roster_upload"),
    path("import/preview/", uploads.preview, name="roster_preview"),
    path("invite/", inviting.invitations, name="invitations"),
    path("invite/mail/", inviting.mail, name="invitations_mail"),
    path("invite/links/", inviting.links, name="invitations_links"),
    path("invite/join-link/", inviting.join_link, name="join_link"),
    path("invite/requests/", inviting.decide, name="applications"),
]
urlpatterns = [
    path("courses/<int:course_id>/people/", include(in_course)),
    path("invitation/<slug:token>/", joining.invitation, name="invitation"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("instructors/", teachers.teachers, name="teachers"),
]
