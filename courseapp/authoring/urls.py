from django.urls import URLPattern, URLResolver, include, path

from courseapp.authoring.views import bank, editor, previewing, publications, uploads

on_draft = [
    path("", editor.editor, name="draft"),
    path("save/", editor.autosave, name="draft_save"),
    path("preview/", previewing.preview, name="draft_preview"),
]
in_content: list[URLPattern | URLResolver] = [
    path("", bank.bank, name="content"),
    path("order/", bank.reorder, name="content_order"),
    path("drafts/", bank.start, name="draft_new"),
    path("drafts/<int:draft_id>/", include(on_draft)),
    path("publications/<int:publication_id>/", publications.publication, name="publication"),
    path("data/", uploads.data, name="content_data"),
    path("images/", uploads.add, name="image_new"),
    path("export.zip", publications.export, name="content_export"),
    path("import/", publications.upload, name="content_import"),
]
urlpatterns = [
    path("content/", include(in_content)),
    path("lectures/images/<str:image_name>", uploads.image, name="image"),
]
