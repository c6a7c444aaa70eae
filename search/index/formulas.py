"""The papers' formulas as MathML. Converting them would be the costliest part of a page."""

from itertools import islice

from lda.text.latex import FORMULA
from search.formulas import mathml
from search.store import Folder, FolderWriter

# So that mathematics does not slow indexing much. The rest are converted when they are shown.
_MOST = 100_000
_MOST_PER_PAPER = 0.5


class Formulas:
    def __init__(self, folder: Folder) -> None:
        self._sources = folder.keys("formulas")
        self._markup = folder.strings("formula_markup")

    def mathml(self, formula: str) -> str:
        position = self._sources.find(formula)
        return mathml(formula) if position is None else self._markup[position]


class FormulaScan:
    """Keeps the formulas that come first, which the common ones do."""

    def __init__(self) -> None:
        self._seen: dict[str, None] = {}

    def read(self, text: str) -> None:
        if ("$" in text or "\\" in text) and len(self._seen) < _MOST:
            found = (match[match.lastgroup] for match in FORMULA.finditer(text) if match.lastgroup)
            self._seen.update(dict.fromkeys(found))

    def write(self, writer: FolderWriter, n_papers: int) -> None:
        sources = list(islice(self._seen, min(int(_MOST_PER_PAPER * n_papers), _MOST)))
        writer.keys("formulas", sources)
        writer.strings("formula_markup", map(mathml, sources))
