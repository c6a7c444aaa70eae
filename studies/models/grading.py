from django.conf import settings
from django.db import models

from studies.models.run import Answer


class Mark(models.Model):
    """One grader's mark for one answer. It is erased with the answer."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="marks")
    grader = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="marks")
    value = models.PositiveSmallIntegerField()
    # Never changed, so that graders who confer afterwards cannot raise their agreement.
    first = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "grader"], name="one_mark")]

    def __str__(self) -> str:
        return str(self.value)


class Review(models.Model):
    """What was asked and decided about an answer, beyond its marks."""

    answer = models.OneToOneField(Answer, models.CASCADE, related_name="review")
    # A grader says that the answer gives the system away, and no owner has looked yet.
    reported = models.BooleanField(default=False)
    # What graders read in place of the answer. The answer itself stays as it was written.
    redacted_text = models.TextField(blank=True)
    # An owner's mark, which stands in for all the graders' marks.
    settled = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return f"Review of {self.answer}"
