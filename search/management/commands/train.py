import shlex
import time
from argparse import ArgumentParser
from typing import Any

from django.template.defaultfilters import pluralize

from jobs import command
from search.collections.catalogue import find_collection
from search.models import TopicModel
from search.topic_models.arguments import add_vocabulary_arguments, vocabulary_choices
from search.topic_models.browsing import emptiness_warning
from search.topic_models.settings import PRESETS, TrainingSettings
from search.topic_models.training import train


class Command(command.Command):
    help = "Build a collection's index and train a topic model. The defaults suit its size."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument("--model", choices=TopicModel.Kind.values, help="default: lda")
        parser.add_argument(
            "--topics", default="", metavar="K", help="a number, or several to compare: 20,50,100"
        )
        parser.add_argument("--super-topics", type=int, metavar="S", help="for pam")
        parser.add_argument("--sweeps", type=int, metavar="N", help="passes of the sampler")
        parser.add_argument("--seed", type=int, metavar="S", help="default: 1")
        parser.add_argument("--threads", type=int, metavar="T", help="never changes the result")
        parser.add_argument("--alpha", type=float, help="fix the priors, with this for each topic")
        parser.add_argument("--beta", type=float, help="fix the priors, with this for each word")
        parser.add_argument(
            "--preset", choices=PRESETS, help="thesis: 200 topics, alpha 0.1, beta 0.001"
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        add_vocabulary_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        collection = find_collection(options["name"])
        names = ("preset", "model", "super_topics", "sweeps", "seed", "threads", "alpha", "beta")
        choices = {name: options[name] for name in names} | vocabulary_choices(options)
        plans = TrainingSettings.for_each_count(options["topics"], **choices)

        results = []
        for settings in plans:
            began = time.monotonic()
            with self.progress() as progress:
                record = train(collection, settings, progress, for_search=len(plans) == 1)
            results.append(record.summary() | {"seconds": round(time.monotonic() - began, 1)})
            if not options["json"]:
                self.stdout.write(_describe(record, results[-1]["seconds"]))
            if warning := emptiness_warning(record):
                self.stderr.write(warning)

        name = shlex.quote(collection.name)
        if options["json"]:
            self.print_json(results[0] if len(plans) == 1 else {"models": results})
        elif len(plans) == 1:
            self.stdout.write(f"Search now uses it. To read it: berrypick topics {name}")
        else:
            self.stdout.write(f"To compare them and choose one: berrypick models {name}")


def _describe(record: TopicModel, seconds: float) -> str:
    fit = "" if record.perplexity is None else f", held-out perplexity {record.perplexity:,.0f}"
    size = record.index.size
    return (
        f"{record}, from {size:,} paper{pluralize(size)} in {seconds:g} s. "
        f"Mean coherence {record.coherence:.3f}{fit}."
    )
