"""Finding a collection's models, and what a researcher may change about them."""

import shlex
import shutil

from django.db import transaction
from django.db.models import F, ProtectedError, QuerySet, RestrictedError
from django.utils import timezone

from jobs.errors import UserError
from search.models import Collection, TopicModel

MAX_LABEL_LENGTH = 80
# Invisible, but part of the spelling of Persian, Hindi and emoji.
_JOINERS = dict.fromkeys([0x200C, 0x200D])


def models_of(collection: Collection) -> QuerySet[TopicModel]:
    """Newest first."""
    rows = TopicModel.objects.filter(index__collection=collection)
    return rows.select_related("index__collection").order_by("-pk")


def latest_model(collection: Collection) -> TopicModel | None:
    """The model that search uses: the one chosen last or, if none was, the newest."""
    return models_of(collection).order_by(F("chosen").desc(nulls_last=True), "-pk").first()


def find_model(collection: Collection, number: int | None = None) -> TopicModel:
    """The model with this number or, given none, the one that search uses."""
    rows = models_of(collection)
    if record := latest_model(collection) if number is None else rows.filter(pk=number).first():
        return record
    if numbers := ", ".join(str(row.pk) for row in rows.reverse()):
        raise UserError(f"{collection.name} has no model {number}. Its models are {numbers}.")
    raise UserError(no_model_yet(collection))


def no_model_yet(collection: Collection) -> str:
    return (
        f"{collection.name} has no model yet. Run: berrypick train {shlex.quote(collection.name)}"
    )


def choose_model(record: TopicModel) -> None:
    record.chosen = timezone.now()
    record.save(update_fields=["chosen"])


def check_topic(record: TopicModel, topic: int) -> None:
    if not 0 <= topic < record.n_topics:
        raise UserError(f"There is no such topic: this model's are 1 to {record.n_topics}.")


def rename_topic(record: TopicModel, topic: int, label: str) -> None:
    """An empty label restores the automatic one. Studies keep the labels that they began with."""
    check_topic(record, topic)
    label = " ".join(label.split())
    if len(label) > MAX_LABEL_LENGTH or not label.translate(_JOINERS).isprintable():
        raise UserError(f"A label is plain text of at most {MAX_LABEL_LENGTH} characters.")
    with transaction.atomic():
        _lock(record)
        record.names.pop(str(topic), None)
        if label:
            record.names[str(topic)] = label
        record.save(update_fields=["names"])


def hide_topic(record: TopicModel, topic: int, hidden: bool = True) -> None:
    check_topic(record, topic)
    with transaction.atomic():
        _lock(record)
        others = set(record.hidden) - {topic}
        record.hidden = sorted(others | {topic} if hidden else others)
        if len(record.hidden) == record.n_topics:
            raise UserError("That is the last topic shown. Search needs at least one.")
        record.save(update_fields=["hidden"])


def delete_model(record: TopicModel) -> None:
    folder = record.folder
    try:
        record.delete()
    except (ProtectedError, RestrictedError) as error:
        raise UserError("A study uses this model, so it cannot be deleted.") from error
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def _lock(record: TopicModel) -> None:
    """Take in other researchers' edits, and make theirs wait for this transaction."""
    locked = TopicModel.objects.select_for_update()
    record.refresh_from_db(fields=["names", "hidden"], from_queryset=locked)
