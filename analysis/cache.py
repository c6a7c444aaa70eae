"""Files built from participants' data, kept under a name that changes whenever the data do."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from django.db.models import Count, Max

from analysis import looks
from analysis.selection import Selection
from jobs.errors import UserError
from studies.erasure import sweep_cached_files
from studies.models import Answer, Event, Mark, Review, RunStep, SavedPaper, Stream, Study

KEY = re.compile("[0-9a-f]{24}")

Writer = Callable[[Selection, Path], None]


def key_of(selection: Selection, *also: object) -> str:
    digest = hashlib.blake2b(digest_size=12)
    for part in (*_everything_used(selection), *also):
        digest.update(repr(part).encode())
    return digest.hexdigest()


def _everything_used(selection: Selection) -> Iterator[object]:
    study, runs = selection.study, selection.runs
    yield _code_stamp(), study.title, selection.is_recruiting, selection.other_cohorts
    yield selection.definition.model_dump_json()
    yield list(runs.values_list())
    yield list(RunStep.objects.filter(run__in=runs).order_by("pk").values_list())
    for model in (Answer, SavedPaper, Stream):
        yield list(model.objects.filter(step__run__in=runs).order_by("pk").values_list())
    yield Event.objects.filter(step__run__in=runs).aggregate(Count("pk"), Max("pk"))
    for verdicts in (Mark.objects, Review.objects):
        yield list(verdicts.filter(answer__step__run__in=runs).order_by("pk").values_list())
    # An exclusion that is made and undone during a build leaves the rows as they were.
    yield study.audit_entries.exclude(action__in=looks.ACTIONS).aggregate(Max("pk"))


@cache
def _code_stamp() -> float:
    """Changes with an upgrade, so that a corrected measure reaches old studies."""
    files = (f for f in Path(__file__).parent.rglob("*.*") if f.suffix != ".pyc")
    return max(file.stat().st_mtime for file in files)


def find(selection: Selection, product: str, key: str) -> Path | None:
    """The folder of one build. A build from before an erasure is never found."""
    folder = _shelf(selection, product) / key
    return folder if KEY.fullmatch(key) and folder.is_dir() else None


def build(
    selection: Selection, product: str, write: Writer, key_for: Callable[[Selection], str] = key_of
) -> Path:
    """The folder that holds `product` for the data as they are now, written if need be.

    A withdrawal commits and then wipes the cache. So files written before its commit are wiped
    by it, and any later ones here, where the count of erasures is checked after the last write.
    """
    while True:
        study = existing_study(selection.study.pk)
        selection = Selection(study, selection.mode, selection.cohort)
        try:
            folder = _build_once(selection, product, write, key_for(selection))
        except Exception:
            # Rows and folders vanish under a build that a withdrawal overtakes.
            if not _was_erased_since(study):
                raise
        else:
            if not _was_erased_since(study):
                return folder
        finally:
            sweep_cached_files()


def existing_study(study_id: int) -> Study:
    study = Study.objects.filter(pk=study_id).first()
    if study is None:
        raise UserError("The study has been deleted.")
    return study


def _build_once(selection: Selection, product: str, write: Writer, key: str) -> Path:
    if found := find(selection, product, key):
        return found

    shelf = _shelf(selection, product)
    shelf.mkdir(parents=True, exist_ok=True)
    older = [folder for folder in shelf.iterdir() if KEY.fullmatch(folder.name)]
    with tempfile.TemporaryDirectory(dir=shelf, ignore_cleanup_errors=True) as aside:
        draft = Path(aside, key)
        draft.mkdir()
        write(selection, draft)
        try:
            draft.rename(shelf / key)
        except OSError:
            if not find(selection, product, key):  # Otherwise another build was faster.
                raise

    for folder in older:
        if folder.name != key:
            shutil.rmtree(folder, ignore_errors=True)
    return shelf / key


def _shelf(selection: Selection, product: str) -> Path:
    return selection.study.cache_folder / f"{selection.mode}-{selection.cohort}" / product


def _was_erased_since(study: Study) -> bool:
    return not Study.objects.filter(pk=study.pk, erasures=study.erasures).exists()
