import io
import time

import PIL.Image
import pytest
from django.urls import reverse

from courseapp.authoring.models import Draft, Publication, Stage
from courseapp.authoring.publishing import sweep


def finish_tests():
    while Publication.objects.filter(stage=Stage.TESTING).exists():
        sweep() or time.sleep(0.02)
    return Publication.objects.last()


def picture(kind="PNG", colour="red"):
    file = io.BytesIO()
    PIL.Image.new("RGB", (40, 30), colour).save(file, kind)
    return file.getvalue()


class Tab:
    """The editor, open in one browser tab."""

    def __init__(self, client, url):
        self.client, self.url, self.revision = client, url, 0
        self.revision = self.draft.revision

    @property
    def draft(self):
        return Draft.objects.get(pk=self.url.split("/")[-2])

    def save(self, **fields):
        saved = self.client.post(f"{self.url}save/", {"revision": self.revision, **fields}).json()
        self.url, self.revision = saved["url"], saved["revision"]
        return saved

    def preview(self, **fields):
        while True:
            response = self.client.post(f"{self.url}preview/", {"seed": 0, **fields})
            if response.status_code != 202:
                return response

    def publish(self, **fields):
        self.client.post(self.url, {"do": "publish", **fields})
        return finish_tests()


@pytest.fixture
def open_tab(instructor):
    def open_tab(author=instructor, **fields):
        started = author.client.post(reverse("draft_new", args=[author.course_id]), fields)
        return Tab(author.client, started.url)

    return open_tab
