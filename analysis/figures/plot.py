"""What the figures share: a look, a canvas with margins in inches, and the ways to save it."""

import base64
import io
import textwrap
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, MUTED, FAINT, ACCENT, SECOND = "#221f24", "#625c66", "#d9d5d2", "#8e2a63", "#1f6f8b"
PIXELS_PER_INCH = 96

# Set once for the process: a temporary context would leak between threads.
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A "$" in a label is a dollar sign.
        "svg.fonttype": "none",
        "svg.hashsalt": "berrypick",
        "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
        "font.size": 9,
        "text.color": INK,
        "axes.edgecolor": MUTED,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)
# The reader's browser sets an SVG's text, so a script that our font lacks still shows there.
warnings.filterwarnings("ignore", "Glyph .* missing from font")


@dataclass(frozen=True)
class Plot:
    figure: Figure
    alt: str

    @cached_property
    def svg(self) -> bytes:
        return self._save("svg", {"Date": None, "Creator": None})

    @cached_property
    def pdf(self) -> bytes:
        return self._save("pdf", {"CreationDate": None})

    @property
    def svg_uri(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"

    @property
    def pdf_uri(self) -> str:
        return f"data:application/pdf;base64,{base64.b64encode(self.pdf).decode()}"

    @property
    def width(self) -> int:
        return round(self.figure.get_figwidth() * PIXELS_PER_INCH)

    @property
    def height(self) -> int:
        return round(self.figure.get_figheight() * PIXELS_PER_INCH)

    def write(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.svg").write_bytes(self.svg)
        (folder / f"{name}.pdf").write_bytes(self.pdf)

    def _save(self, kind: str, metadata: dict[str, None]) -> bytes:
        output = io.BytesIO()
        self.figure.savefig(output, format=kind, metadata=metadata)
        return output.getvalue()


def canvas(
    width: float, height: float, *, left: float, right: float, top: float, bottom: float
) -> tuple[Figure, Axes]:
    """Axes of this size inside these margins. Automatic layout would draw everything twice."""
    across, down = left + width + right, top + height + bottom
    figure = Figure(figsize=(across, down))
    return figure, figure.add_axes((left / across, bottom / down, width / across, height / down))


def fitted(text: str, width: int, lines: int = 1) -> str:
    """Text wrapped to fit its margin, without the control characters that XML forbids."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    wrapped = textwrap.wrap(printable, width)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: width - 1].rstrip() + "…"]
    return "\n".join(wrapped)


def label_row(axes: Axes, x: float, row: float, text: str, colour: str = INK) -> None:
    """Text in a margin, where `x` is below 0 for the left one and above 1 for the right."""
    side = "right" if x < 0 else "left"
    transform = axes.get_yaxis_transform()
    axes.text(x, row, text, transform=transform, ha=side, va="center", color=colour, fontsize=8.5)
