from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs import command
from jobs.errors import UserError
from search.collections.catalogue import find_collection
from search.topic_models import records
from search.topic_models.arguments import save_plot
from search.topic_models.comparison import Comparison, compare_models


class Command(command.Command):
    help = "Compare a collection's models on the same held-out papers. Choose or delete one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument("ids", nargs="*", type=int, metavar="ID", help="default: all models")
        parser.add_argument("--plot", type=Path, metavar="FILE", help="also plot them, as SVG")
        parser.add_argument("--use", type=int, metavar="ID", help="use this model for search")
        parser.add_argument("--delete", type=int, metavar="ID", help="delete this model")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        collection = find_collection(options["name"])
        if options["use"] is not None:
            records.choose_model(records.find_model(collection, options["use"]))
        if options["delete"] is not None:
            records.delete_model(records.find_model(collection, options["delete"]))

        chosen = [records.find_model(collection, number) for number in options["ids"]]
        comparison = compare_models(chosen or list(records.models_of(collection).reverse()))
        if options["plot"]:
            _plot(comparison, options["plot"])

        in_use = getattr(records.latest_model(collection), "pk", None)
        if options["json"]:
            rows = [s.record.summary() | {"perplexity": s.perplexity} for s in comparison.scores]
            self.print_json({"models": rows, "in_use": in_use, "basis": comparison.basis})
        elif comparison.scores:
            self.stdout.write("\n".join([*_table(comparison, in_use), "", comparison.basis]))
        else:
            self.stdout.write(records.no_model_yet(collection))


def _plot(comparison: Comparison, path: Path) -> None:
    from search.topic_models.plots import plot_comparison  # Slow to import.

    if not comparison.scores:
        raise UserError("There is no model to plot. Train one first.")
    save_plot(path, plot_comparison(comparison))


def _table(comparison: Comparison, in_use: int | None) -> list[str]:
    lines = ["  Id  Model         Topics  Sweeps  Seed     Papers  Perplexity  Coherence"]
    for score in comparison.scores:
        row = score.record
        perplexity = "-" if score.perplexity is None else f"{score.perplexity:,.1f}"
        lines.append(
            f"{row.pk:4}  {row.kind:12}  {row.n_topics:6}  {row.settings['sweeps']:6}  "
            f"{row.settings['seed']:4}  {row.index.size:9,}  {perplexity:>10}  {row.coherence:9.3f}"
            + ("  lemmas" if row.index.normalization == "lemma" else "")
            + ("  used for search" if row.pk == in_use else "")
        )
    return lines
