"""Which papers a query and its filters allow, and their BM25 scores."""

from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np

from search.index.reader import Field, Index, bm25_idf
from search.ranking.query import (
    SENTENCE_WORDS,
    And,
    Node,
    Not,
    Or,
    Run,
    Text,
    is_plain,
    parse,
    wanted,
)
from search.ranking.scores import gather, weighted_bm25
from search.state import SearchState
from search.store import Array

_MAX_HIGHLIGHTS = 100
_FIELDS = {"title": Field.TITLE, "abstract": Field.ABSTRACT, "author": Field.AUTHORS}
# Lists a paper that the operators allow although it has none of the query's words.
_BARE_MATCH = np.float32(1e-6)

# None stands for a part that says nothing about any paper, such as a stop word.
Mask = Array | None


class Match:
    """One query against one index. With `require_all`, every word of it must occur."""

    def __init__(self, index: Index, state: SearchState, require_all: bool = False) -> None:
        self.index, self.query = index, state.query
        self.tree = parse(state.query)
        self.texts = list(wanted(self.tree))
        self.filters = _filters(index, state)
        self._require_all = require_all
        self._found: dict[Text, tuple[Array, Array]] = {}

        # How the search had to depart from the query as written.
        self.relaxed_phrases: list[str] = []
        self.ignored_operators = False

        vocabulary = index.vocabulary
        whole = [text.text for text in self.texts if not text.is_prefix]
        self.sequence = vocabulary.analyze(" ".join(whole))
        telling = [term for term in self.sequence if term < 0 or not vocabulary.is_stop[term]]
        self._keeps_stop_words = not telling and len(whole) == len(self.texts)

        # How often the query uses each term that counts.
        self.counts: dict[int, float] = {}
        for term in self.sequence if self._keeps_stop_words else telling:
            if term >= 0:
                self.counts[term] = self.counts.get(term, 0) + 1

        only = self._only_text
        if only and only.is_phrase and not only.field and self.sequence:
            self._relax_if_absent(only)

    @cached_property
    def allowed(self) -> Mask:
        """The papers that operators and filters allow, or None if there are none of either."""
        return _both(self._constraint(self._require_all), self.filters)

    @cached_property
    def highlights(self) -> tuple[int, ...]:
        vocabulary = self.index.vocabulary
        terms = list(self.counts)
        for prefix in dict.fromkeys(text.text for text in self.texts if text.is_prefix):
            found = vocabulary.with_prefix(prefix)
            terms += found[np.argsort(-vocabulary.paper_counts[found])[:_MAX_HIGHLIGHTS]].tolist()
        return tuple(dict.fromkeys(terms))[:_MAX_HIGHLIGHTS]

    def scores(self, weights: dict[int, float] | None = None) -> Array:
        """BM25 for each paper, or zero if it is not allowed. `weights` replace `counts`."""
        scores = weighted_bm25(self.index, weights or self.counts)
        for text in dict.fromkeys(text for text in self.texts if text.is_prefix or text.is_phrase):
            np.add.at(scores, *self._find(text))

        if self.allowed is not None:
            if not self.texts or not self._is_plain:
                scores += _BARE_MATCH
            scores *= self.allowed
        return scores

    def shortlist(self) -> tuple[Array, Array] | None:
        """The matches of a lone word or phrase and its BM25, with no pass over all papers."""
        text = self._only_text
        if text and is_plain(text) and len(self.sequence) == 1:
            docs, scores = self.index.postings(self.sequence[0])
        elif text and text.is_phrase and text.field != "author" and len(self._find(text)[0]):
            docs, scores = self._find(text)
        else:
            return None
        kept = slice(None) if self.filters is None else self.filters[docs]
        return docs[kept], scores[kept]

    @property
    def _only_text(self) -> Text | None:
        parts = self.tree.parts if isinstance(self.tree, Run) else ()
        return parts[0] if len(parts) == 1 and isinstance(parts[0], Text) else None

    @property
    def _is_plain(self) -> bool:
        return isinstance(self.tree, Run) and all(map(is_plain, self.tree.parts))

    def _relax_if_absent(self, phrase: Text) -> None:
        """A query of one phrase that no paper has becomes a query of its words."""
        if not len(self._find(phrase)[0]):
            self.relaxed_phrases.append(phrase.text)
            self.texts = [Text(phrase.text)]
            self.tree = Run(tuple(self.texts))

    def _counts(self, term: int) -> bool:
        return term < 0 or self._keeps_stop_words or not self.index.vocabulary.is_stop[term]

    def _constraint(self, require_all: bool) -> Mask:
        if self._is_plain and not require_all:
            return None
        mask = self._mask(self.tree, require_all)
        is_sentence = sum(map(is_plain, self.texts)) >= SENTENCE_WORDS
        if is_sentence and not require_all and mask is not None and not mask.any():
            self.ignored_operators = True
            return reduce(_either, (self._words(Text(text.text), _either) for text in self.texts))
        return mask

    def _mask(self, node: Node, strict: bool, negated: bool = False) -> Mask:
        """Where `strict`, words side by side must all occur; elsewhere any of them will do."""
        if isinstance(node, Text):
            return self._text_mask(node, strict, negated)
        if isinstance(node, Not):
            mask = self._mask(node.part, strict=True, negated=not negated)
            return None if mask is None else ~mask
        if isinstance(node, And | Or) or strict:
            masks = (self._mask(part, True, negated) for part in node.parts)
            return reduce(_either if isinstance(node, Or) else _both, masks, None)

        required = optional = excluded = None
        is_sentence = node.is_sentence
        for part in node.parts:
            mask = self._mask(part, strict=False)
            if isinstance(part, Not):
                excluded = _both(excluded, mask)
            elif isinstance(part, Text) and self._is_optional(part, is_sentence):
                optional = _either(optional, mask)
            else:
                required = _both(required, mask)
        return _both(optional if required is None else required, excluded)

    def _is_optional(self, text: Text, in_sentence: bool) -> bool:
        is_quotation = in_sentence or text.text in self.relaxed_phrases
        return not text.field and (not text.is_phrase or is_quotation)

    def _text_mask(self, text: Text, strict: bool, negated: bool) -> Mask:
        if not (text.is_prefix or text.is_phrase):
            return self._words(text, _both if strict or text.field else _either)

        docs, _ = self._find(text)
        if len(docs) or text.is_prefix or negated:
            return _mask_of(self.index, docs)

        words = self._words(text, _both if strict or text.field else _either)
        if words is not None and text.text not in self.relaxed_phrases:
            self.relaxed_phrases.append(text.text)
        return words

    def _words(self, text: Text, combine: Callable[[Mask, Mask], Mask]) -> Mask:
        terms = self.index.vocabulary.analyze(text.text)
        # "Do" and "He" are stop words in prose, but not among authors.
        terms = terms if text.field == "author" else list(filter(self._counts, terms))
        postings = (self.index.postings(term, _field(text))[0] for term in dict.fromkeys(terms))
        return reduce(combine, (_mask_of(self.index, docs) for docs in postings), None)

    def _find(self, text: Text) -> tuple[Array, Array]:
        """The papers that hold a phrase or prefix, each with its BM25 score."""
        if text not in self._found:
            self._found[text] = (_prefix if text.is_prefix else _phrase)(self.index, text)
        return self._found[text]


def _phrase(index: Index, text: Text) -> tuple[Array, Array]:
    if text.field == "author" and (authors := index.authors.find(text.text)):
        docs = np.unique(np.concatenate([index.authors.papers[author] for author in authors]))
        return docs, np.full(len(docs), bm25_idf(len(docs), len(index)))

    terms = index.vocabulary.analyze(text.text)
    if len(terms) == 1:
        return index.postings(terms[0], _field(text))
    docs, counts = index.phrase(terms, _field(text))
    if not len(docs):
        return docs, index.posting_impacts[:0]
    # As in Lucene: the phrase's own frequency, and the sum of its words' idf.
    idf = sum(map(index.vocabulary.idf.data.__getitem__, terms))
    frequencies = counts.astype(np.float32)
    return docs, idf * frequencies / (frequencies + index.saturation.take(docs))


def _prefix(index: Index, text: Text) -> tuple[Array, Array]:
    """All completions count as one word, so that a rare misspelling does not outrank the rest."""
    terms = index.vocabulary.with_prefix(text.text)
    places, owners = gather(index.posting_docs, terms)
    strengths = index.posting_impacts[places] / index.vocabulary.idf[terms][owners]
    if (field := _field(text)) is not None:
        strengths *= (index.posting_fields[places] & (1 << field.value)) > 0

    strongest = np.zeros(len(index), np.float32)
    np.maximum.at(strongest, index.posting_docs.values[places], strengths)
    docs = np.flatnonzero(strongest > 0)
    return docs, strongest[docs] * bm25_idf(len(docs), len(index))


def _field(text: Text) -> Field | None:
    return _FIELDS.get(text.field)


def _filters(index: Index, state: SearchState) -> Mask:
    mask = _mask_of(index, index.in_category(state.category)) if state.category else None
    if state.year_from or state.year_to:
        first, last = sorted([state.year_from or 1, state.year_to or 9999])
        mask = _both(mask, (index.years >= first) & (index.years <= last))
    return mask


def _mask_of(index: Index, docs: Array) -> Array:
    mask = np.zeros(len(index), bool)
    mask[docs] = True
    return mask


def _both(one: Mask, other: Mask) -> Mask:
    return other if one is None else one if other is None else one & other


def _either(one: Mask, other: Mask) -> Mask:
    return other if one is None else one if other is None else one | other
