"""Topic models fitted by Gibbs sampling. Arrays in, arrays out.

The estimators load on first use, so that `lda.text` does not pay for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lda import evaluation
    from lda.models.author_topic import AuthorTopic
    from lda.models.ctm import CTM
    from lda.models.lda import LDA
    from lda.models.pam import PAM

__all__ = ["CTM", "LDA", "PAM", "AuthorTopic", "evaluation"]

_MODULES = {"AuthorTopic": "author_topic", "CTM": "ctm", "LDA": "lda", "PAM": "pam"}


def __getattr__(name: str) -> Any:
    if name == "evaluation":
        return import_module("lda.evaluation")
    if name in _MODULES:
        return getattr(import_module(f"lda.models.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'lda' has no attribute {name!r}")
