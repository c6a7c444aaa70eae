"""Finding and making cached reports. Only a build imports the numerical libraries."""

from pathlib import Path

from analysis import cache
from analysis.looks import disclosures
from analysis.selection import Selection, select
from jobs.progress import Progress, silent
from studies.models import Study


def product(is_withheld: bool) -> str:
    return "report-withheld" if is_withheld else "report"


def report_key(selection: Selection) -> str:
    return cache.key_of(selection, disclosures(selection))


def build_report(selection: Selection, is_withheld: bool, progress: Progress = silent) -> Path:
    """The folder of the current report. A caller that shows comparisons records that first."""

    def write(current: Selection, folder: Path) -> None:
        from analysis.report.contents import gather
        from analysis.report.document import write_document

        report = gather(current, is_withheld, progress)
        progress("Drawing the figures", 0, 0)
        write_document(report, folder)

    return cache.build(selection, product(is_withheld), write, report_key)


def prepare_simulated_report(study: Study, progress: Progress = silent) -> None:
    """Build it ahead, so that its page opens at once. This is quick if nothing has changed."""
    build_report(select(study, "simulated"), is_withheld=False, progress=progress)
