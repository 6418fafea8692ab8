from django.urls import reverse

from courseapp.assignments.models import Score, Verdict
from courseapp.assignments.presenting import page_of

HTMX = {"HX-Request": "true"}


class Sheet:
    """One variant, worked through its own pages and forms."""

    def __init__(self, client, variant):
        self.client = client
        self.variant = variant
        self.problem = variant.pose()
        self.url = page_of(variant)

    def page(self):
        response = self.client.get(self.url)
        assert response.status_code == 200
        return response.text

    def post(self, route, *args, headers=HTMX, **fields):
        url = reverse(route, args=[self.variant.pk, *args])
        return self.client.post(url, fields, headers=headers)

    def answer(self, value, part="number"):
        return self.post("answer", part, value=value).text

    def answer_rightly(self, part):
        return self.post("answer", part, **self.problem.right_answer(part)).text

    @property
    def attempts_used(self):
        return self.variant.submissions.exclude(grade__verdict=Verdict.INVALID).count()

    @property
    def score(self):
        scores = Score.objects.filter(
            enrolment=self.variant.enrolment, assignment=self.variant.item.assignment
        )
        return scores.values_list("points", flat=True).first()
