"""The `berrypick` command: Django's, with the data folder made ready first."""

import gc
import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands

from jobs.errors import UserError
from jobs.outage import storage_problem

# In the order of a study's life. Kept here so that `--help` imports no command.
COMMANDS = {
    "demo": "Set up the sample (or your files) and the example study, then serve",
    "ingest": "Create or extend a collection from files of papers",
    "harvest": "Create or extend a collection from arXiv",
    "papers": "Print a collection as JSON Lines",
    "vocabulary": "Show the words that a model would keep and drop",
    "train": "Build a collection's index and train a topic model",
    "topics": "Print a model's topics",
    "models": "Compare a collection's models; choose or delete one",
    "search": "Search a collection",
    "power": "Plan a study's sample size",
    "study": "Print the example study; check, load or print a definition",
    "simulate": "Send simulated participants through a study",
    "report": "Write a study's report",
    "export": "Write a study's data as tables",
    "compare": "Test data that was gathered elsewhere",
    "researcher": "Create a researcher's account, or reset its password",
    "serve": "Run the web server",
    "worker": "Run a separate job worker",
    "backup": "Write a consistent copy of everything",
    "restore": "Restore a backup into an empty data folder",
}
HELP_FLAGS = {"-h", "--help"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "berrypick.settings")
    # Idle BLAS threads spin, which doubles what a search costs and gains nothing here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # By default the collector runs every 700 objects, and keeps walking what imports have made.
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Papers and definitions that are redirected to a file must not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    try:
        _set_up()
        if not arguments or arguments[0] in HELP_FLAGS or arguments == ["help"]:
            print(_overview())
        else:
            _run(arguments)
    except UserError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python must not flush to it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if problem := storage_problem(error):
            sys.exit(f"Error: {problem} Mend that and run the command again. ({error})")
        if isinstance(error, OSError):
            sys.exit(f"Error: {error}")
        raise


def _set_up() -> None:
    try:
        django.setup()
    except OSError as error:
        raise UserError(
            f"The data folder cannot be used: {error}. Set BERRYPICK_HOME to a writable folder."
        ) from error
    except (ValueError, ImproperlyConfigured) as error:
        raise UserError(f"A setting in the environment is wrong: {error}") from error


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("berrypick"))
        return

    if arguments[0] in COMMANDS and not HELP_FLAGS.intersection(arguments):
        from berrypick.upgrade import prepare_database

        prepare_database()
    ManagementUtility(["berrypick", *arguments]).execute()


def _overview() -> str:
    import textwrap

    own = [f"  {name:<12}{summary}" for name, summary in COMMANDS.items()]
    others = ", ".join(sorted(set(get_commands()) - set(COMMANDS)))
    return "\n".join(
        [
            "usage: berrypick COMMAND [options]    (berrypick COMMAND --help for the options)",
            "",
            *own,
            "",
            "Django's commands:",
            textwrap.fill(others, 88, initial_indent="  ", subsequent_indent="  "),
        ]
    )
