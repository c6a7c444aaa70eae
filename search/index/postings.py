"""From the token stream to postings, positions and each paper's vector."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from search.index.reader import Field, bm25_idf
from search.store import Array, FolderWriter, Lists, offsets_of

K1, B = 1.2, 0.75

_TOKENS_AT_ONCE = 1 << 20


def write_postings(writer: FolderWriter, tokens: Lists, is_stop: Array) -> None:
    n_terms = len(is_stop)
    writer.lists("tokens", tokens)
    positions = _positions(tokens.values, n_terms)
    writer.lists("positions", positions)
    writer.arrays(term_counts=positions.sizes())
    del positions

    counts, text_counts, fields = _count_terms(tokens, n_terms)
    paper_counts = np.bincount(counts.indices, minlength=n_terms)
    idf = bm25_idf(paper_counts, counts.shape[0])
    saturation = _saturation(counts, is_stop)
    writer.arrays(
        term_paper_counts=paper_counts.astype(np.int32), term_idf=idf, saturation=saturation
    )

    by_term = _with_values(counts, _bm25(counts, idf, saturation)).tocsc()
    writer.lists("posting_docs", Lists(by_term.indices.astype(np.int32), by_term.indptr))
    writer.arrays(posting_impacts=by_term.data)
    del by_term
    writer.arrays(posting_fields=_with_values(counts, fields).tocsc().data)

    text_counts[is_stop[counts.indices]] = 0
    _write_vectors(writer, _with_values(counts, text_counts), idf)


def _positions(stream: Array, n_terms: int) -> Lists:
    """Where each term is, ordered by the term that follows it there, and then by place.

    The places of any pair of terms thus lie together, as in a next-word index.
    """
    # Transposing a matrix is a stable counting sort by column, in linear time.
    rows = np.arange(len(stream) + 1, dtype=np.int32 if len(stream) < 2**31 else np.int64)
    shape = (len(stream), n_terms + 1)
    by_term = sparse.csr_matrix((np.ones(len(stream), bool), stream + 1, rows), shape).tocsc()
    del rows

    # The place before the first wraps round to the last, which is a boundary.
    places = by_term.indices
    places -= 1
    terms = stream[places]
    terms += 1
    by_pair = sparse.csr_matrix((places, terms, by_term.indptr), (n_terms + 1,) * 2).tocsc()
    boundaries = by_pair.indptr[1]
    return Lists(by_pair.data[boundaries:], by_pair.indptr[1:] - boundaries)


def _count_terms(tokens: Lists, n_terms: int) -> tuple[sparse.csr_matrix, Array, Array]:
    """Papers by terms and, for each entry, its count outside the authors and its fields as bits."""
    sizes, terms, counts, text_counts, fields = [], [], [], [], []
    for offsets in _batches(tokens.offsets):
        stream = tokens.values[offsets[0] : offsets[-1]]
        docs, field = np.divmod(
            np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), len(Field)
        )
        keys = np.sort(((docs * n_terms + stream) << 2 | field)[stream >= 0])
        starts = np.flatnonzero(np.diff(keys >> 2, prepend=-1))
        entry_docs, entry_terms = np.divmod(keys[starts] >> 2, max(n_terms, 1))

        sizes.append(np.bincount(entry_docs, minlength=(len(offsets) - 1) // len(Field)))
        terms.append(entry_terms.astype(np.int32))
        counts.append(np.diff(starts, append=len(keys)).astype(np.int32))
        text_counts.append(np.add.reduceat(keys & 3 != Field.AUTHORS, starts, dtype=np.int32))
        fields.append(np.bitwise_or.reduceat((1 << (keys & 3)).astype(np.uint8), starts))

    matrix = sparse.csr_matrix(
        (np.concatenate(counts), np.concatenate(terms), offsets_of(np.concatenate(sizes))),
        (len(tokens) // len(Field), n_terms),
    )
    return matrix, np.concatenate(text_counts), np.concatenate(fields)


def _batches(offsets: Array) -> Iterator[Array]:
    """The field offsets of a few whole papers at a time, to bound the working memory."""
    paper_starts = offsets[:: len(Field)]
    cuts = paper_starts.searchsorted(np.arange(0, offsets[-1], _TOKENS_AT_ONCE))
    cuts = np.unique(np.append(cuts, len(paper_starts) - 1)) * len(Field)
    for start, end in pairwise(cuts):
        yield offsets[start : end + 1]


def _saturation(counts: sparse.csr_matrix, is_stop: Array) -> Array:
    lengths = np.maximum(counts @ (~is_stop).astype(np.int32), 1)
    return (K1 * (1 - B + B * lengths / lengths.mean())).astype(np.float32)


def _bm25(counts: sparse.csr_matrix, idf: Array, saturation: Array) -> Array:
    impacts = counts.data.astype(np.float32)
    impacts /= impacts + np.repeat(saturation, np.diff(counts.indptr))
    impacts *= idf[counts.indices]
    return impacts


def _write_vectors(writer: FolderWriter, counts: sparse.csr_matrix, idf: Array) -> None:
    """Each paper's tf-idf weights have length one, so that a long abstract weighs no more."""
    counts.eliminate_zeros()
    weights = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
    squares = _with_values(counts, np.square(weights)) @ np.ones(len(idf), np.float32)
    weights /= np.repeat(np.sqrt(squares), np.diff(counts.indptr))
    writer.lists("vector_terms", Lists(counts.indices.astype(np.int32), counts.indptr))
    writer.arrays(vector_counts=counts.data, vector_weights=weights)


def _with_values(matrix: sparse.csr_matrix, values: Array) -> sparse.csr_matrix:
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)
