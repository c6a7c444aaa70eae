from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jobs import command
from search.collections.catalogue import find_collection
from search.index.records import current_index
from search.topic_models.arguments import add_vocabulary_arguments, save_plot, vocabulary_choices
from search.topic_models.settings import TrainingSettings
from search.topic_models.word_counts import WordCounts


class Command(command.Command):
    help = "Show a collection's commonest words, and which of them a model would keep."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument("--words", type=int, default=50, metavar="N", help="how many to list")
        parser.add_argument("--plot", type=Path, metavar="FILE", help="also plot all, as SVG")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        add_vocabulary_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        collection = find_collection(options["name"])
        settings = TrainingSettings.from_choices(**vocabulary_choices(options))
        with self.progress() as progress:
            index = current_index(collection, settings.normalization, progress)
        words = WordCounts.of(index.open(), settings)
        commonest = words.commonest(max(options["words"], 0))

        if options["plot"]:
            from search.topic_models.plots import plot_word_counts  # Slow to import.

            save_plot(options["plot"], plot_word_counts(words))
        if options["json"]:
            rows = list(map(asdict, commonest))
            self.print_json({"words": words.n_words, "kept": words.n_kept, "commonest": rows})
            return

        self.stdout.write("   Papers       Uses  Word")
        for row in commonest:
            note = "" if row.kept else "  (left out)"
            self.stdout.write(f"{row.papers:9,}  {row.count:9,}  {row.word}{note}")
        self.stdout.write(f"\nA model would keep {words.n_kept:,} of {words.n_words:,} words.")
