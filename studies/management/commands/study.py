from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import CommandParser
from django.urls import reverse

from jobs import command
from jobs.errors import UserError
from studies import lifecycle
from studies.definition import yaml_file
from studies.definition.templates import TEMPLATES, template_text
from studies.designs import sequences
from studies.models import Study
from studies.pinning import choose_pins


class Command(command.Command):
    help = "Print the example study; check, load, print, open, pause or close a study."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

        example = actions.add_parser("example", help="print a definition to start from")
        example.add_argument("--collection", metavar="NAME")
        example.add_argument("--template", choices=list(TEMPLATES), default="example")

        check = actions.add_parser("check", help="validate a definition")
        check.add_argument("file", type=Path, metavar="FILE")

        load = actions.add_parser("load", help="create a study, or replace its draft")
        load.add_argument("file", type=Path, metavar="FILE")
        load.add_argument("--owner", metavar="USER", help="default: the first researcher")
        load.add_argument("--open", action="store_true", help="also open it to participants")

        opening = actions.add_parser("open", help="freeze the draft and admit participants")
        opening.add_argument("slug", metavar="SLUG")
        opening.add_argument(
            "--cohort",
            choices=["new", "same"],
            help="whether a change of wording starts a new cohort (default: same)",
        )

        for name, summary in (
            ("dump", "print a study's draft as YAML"),
            ("pause", "ask newcomers to come back later"),
            ("close", "give out no more places"),
        ):
            actions.add_parser(name, help=summary).add_argument("slug", metavar="SLUG")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["action"]:
            case "example":
                text = template_text(options["template"], collection=options["collection"])
                self.stdout.write(text)
            case "check":
                self._check(options["file"])
            case "load":
                self._load(options["file"], options["owner"], options["open"])
            case "open":
                self._open(lifecycle.find_study(options["slug"]), options["cohort"])
            case action:
                self._act_on(lifecycle.find_study(options["slug"]), action)

    def _check(self, path: Path) -> None:
        definition = yaml_file.parse(_read(path))
        for problem in choose_pins(definition)[1]:
            self.stderr.write(f"Before it can be loaded here: {problem}")
        self.stdout.write(
            f"{definition.slug} is valid: {definition.design} subjects, "
            f"{len(definition.systems)} systems, {len(sequences(definition))} sequences."
        )

    def _load(self, path: Path, owner_name: str | None, opens: bool) -> None:
        text = _read(path)
        definition = yaml_file.parse(text, also=lambda parsed: choose_pins(parsed)[1])
        owner = get_user_model().objects.filter(username=owner_name).first()
        if owner_name and owner is None:
            raise UserError(f"There is no such user. Run: berrypick researcher {owner_name}")

        if study := Study.objects.filter(slug=definition.slug).first():
            lifecycle.save_draft(study, None, definition, yaml=text)
        else:
            study = lifecycle.create_study(definition, None, yaml=text)
        if owner:
            lifecycle.add_owner(study, owner)

        if opens:
            self._open(study)
        else:
            self.stdout.write(
                f"Loaded the draft of {study.slug}. "
                f"Participants get it after: berrypick study open {study.slug}"
            )

    def _open(self, study: Study, cohort: str | None = None) -> None:
        try:
            new_cohort = cohort == "new" if cohort else None
            version = lifecycle.open_study(study, None, new_cohort=new_cohort)
        except lifecycle.RewrittenError as error:
            command = f"berrypick study open {study.slug} --cohort new (or same)"
            raise UserError(f"{error} Run: {command}") from None
        self.stdout.write(
            f"Opened {study.slug}: version {version.number}, cohort {version.cohort}. "
            f"Participants join at {reverse('study-join', args=[study.slug])}"
        )

    def _act_on(self, study: Study, action: str) -> None:
        if action == "dump":
            self.stdout.write(lifecycle.draft_as_yaml(study))
        else:
            (lifecycle.pause_study if action == "pause" else lifecycle.close_study)(study, None)
            self.stdout.write(f"{study.slug} is {study.state}.")


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return yaml_file.decode(file.read(yaml_file.MAX_BYTES + 1))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
