"""Topic models fitted by Gibbs sampling. Arrays in, arrays out.

The estimators load on first use, so that `lda.text` does not pay for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lda import evaluation
    from lda.models.lda import LDA

__all__ = ["LDA", "evaluation"]

_MODULES = {"LDA": "lda"}


def __getattr__(name: str) -> Any:
    if name == "evaluation":
        return import_module("lda.evaluation")
    if name in _MODULES:
        return getattr(import_module(f"lda.models.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'lda' has no attribute {name!r}")
