"""Reading lists outside studies. A study keeps its participants' lists itself."""

from django.db import models

from search.models.collection import Collection


class ReadingListEntry(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    # An account's number or, in the demo, a random name kept in the visitor's session.
    reader = models.CharField(max_length=40)
    paper = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reader", "collection", "paper"], name="listed_once")
        ]

    def __str__(self) -> str:
        return self.paper
