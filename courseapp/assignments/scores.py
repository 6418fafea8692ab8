"""What a score is. Every page and export reads the row that this writes."""

from decimal import Decimal

from courseapp.assignments.models import Score, Variant
from courseapp.assignments.points import points_earned


def update_score(enrolment_id: int, assignment_id: int) -> None:
    """Call this in the transaction that changed a credit."""
    # The lock comes before the sum, so that two problems graded at once both count.
    score, _ = Score.objects.select_for_update().get_or_create(
        enrolment_id=enrolment_id, assignment_id=assignment_id
    )
    variants = Variant.objects.filter(enrolment_id=enrolment_id, item__assignment_id=assignment_id)
    earned = [points_earned(*row) for row in variants.values_list("item__points", "credit")]
    Score.objects.filter(pk=score.pk).update(
        points=sum(earned, Decimal(0)), revision=score.revision + 1
    )
