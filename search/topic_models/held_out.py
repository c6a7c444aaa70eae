"""The papers that no model of a collection trains on, and their halves for document completion.

Both depend only on a paper's id and text, never on a model's settings or seed. All models of a
collection are therefore scored on the same words.
"""

import hashlib

import numpy as np
from scipy import sparse

from search.index.reader import Field, Index
from search.store import Array, offsets_of

MIN_PAPERS = 50
SHARE = 0.1
MAX_HELD_OUT = 2000


def held_out_papers(index: Index) -> Array:
    if len(index) < MIN_PAPERS:
        return np.empty(0, np.int32)
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=4).digest() for id_ in index.ids)
    lots = np.frombuffer(digests, "<u4")
    drawn = np.argsort(lots, kind="stable")[: min(int(SHARE * len(index)), MAX_HELD_OUT)]
    return np.sort(drawn).astype(np.int32)


def halves(index: Index, docs: Array, terms: Array) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Counts of ``terms`` in the half of each paper that a model sees, and in the half scored."""
    texts = [
        np.concatenate([index.tokens_of(doc, Field.TITLE), index.tokens_of(doc, Field.ABSTRACT)])
        for doc in docs
    ]
    offsets = offsets_of(np.array([len(text) for text in texts]))
    tokens = np.concatenate(texts)
    places = np.concatenate([np.arange(len(text), dtype=np.uint32) for text in texts])
    # Fibonacci hashing of a word's place: an even split with no period for a text to fall in with.
    scored = (places * np.uint32(2654435769) >> 31).astype(np.int32)

    def count(chosen: Array) -> sparse.csr_matrix:
        shape = (len(docs), len(index.vocabulary))
        counts = sparse.csr_matrix((chosen, tokens, offsets), shape)[:, terms]
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    return count(1 - scored), count(scored)
