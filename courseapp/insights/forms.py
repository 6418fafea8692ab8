from typing import Any

from django import forms

from courseapp.assignments.models import Item
from courseapp.courses.models import Enrolment
from courseapp.filters import large_math
from courseapp.insights.amending import amended
from courseapp.insights.mistakes import USUAL, authors_feedback
from courseapp.insights.models import Naming
from exercises.errors import AuthorError


class NamingForm(forms.Form):
    formula = forms.CharField(
        label="Which is the mistake?",
        help_text="They are the same for these students, but not for those with other constants.",
        max_length=4000,
    )
    name = forms.CharField(
        help_text="For staff, such as “forgot the constant”.",
        max_length=80,
    )
    feedback = forms.CharField(
        help_text="Shown to whoever gives this answer. It takes Markdown and $TeX$.",
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )
    percent = forms.IntegerField(
        label="Credit, in per cent of the part", min_value=0, max_value=99, initial=0
    )

    def __init__(self, *args: Any, readings: dict[str, str], **kwargs: Any) -> None:
        """`readings` are the group's formulas with their LaTeX. Of several, none is the default."""
        super().__init__(*args, **kwargs)
        self.group = next(iter(readings), "")  # tells which form it was, if none is chosen
        field = self.fields["formula"]
        if len(readings) > 1:
            options = [(text, large_math(latex)) for text, latex in readings.items()]
            field.widget = forms.RadioSelect(choices=options)
        else:
            field.widget, field.initial = forms.HiddenInput(), self.group

    def save(self, author: Enrolment, item: Item, part: str) -> Naming | None:
        """None if the form has errors. Of the same name, one that failed is replaced."""
        if not self.is_valid():
            return None
        naming = Naming(author=author, item=item, part=part, **self.cleaned_data)
        naming.feedback = naming.feedback.replace("\r\n", "\n")
        self._check(naming)
        if self.errors:
            return None
        item.namings.filter(part=part, formula=naming.formula).exclude(fault="").delete()
        naming.save()
        return naming

    def _check(self, naming: Naming) -> None:
        version = naming.item.exercise.versions.latest()
        waiting = naming.item.namings.filter(fault="")
        taken = {*USUAL, *authors_feedback(version.parse(), naming.part)}
        if naming.name in taken or waiting.filter(name=naming.name).exists():
            self.add_error("name", "Another mistake has this name.")
        if waiting.filter(part=naming.part, formula=naming.formula).exists():
            self.add_error(None, "This group is already being named.")
        try:
            amended(version.text, naming)
        except AuthorError as error:
            self.add_error(None, f"The exercise cannot take this: {error}")
