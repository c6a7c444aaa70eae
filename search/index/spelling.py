"""Spelling suggestions from a collection's own words."""

import numpy as np

from search.store import Array, Strings

_SHORTEST, _LONGEST = 3, 40
_TWO_EDITS_FROM = 6
_MAX_CANDIDATES = 400


def letter_set(word: str) -> int:
    """The word's letters as bits. One edit changes at most two of them."""
    bits = 0
    for letter in word:
        bits |= 1 << (ord(letter) & 31)
    return bits


def closest_word(
    word: str, words: Strings, letters: Array, lengths: Array, counts: Array
) -> str | None:
    """The most frequent word one edit away or, for a long word with none, two edits away."""
    if not _SHORTEST <= len(word) <= _LONGEST:
        return None

    own = np.uint32(letter_set(word))
    near = np.flatnonzero(np.bitwise_count(letters ^ own) <= 3)
    gained, lost = np.bitwise_count(letters[near] & ~own), np.bitwise_count(own & ~letters[near])
    length_gap = np.abs(lengths[near].astype(int) - len(word))
    fewest_edits = np.maximum(np.maximum(gained, lost), length_gap)

    for edits in (1, 2) if len(word) >= _TWO_EDITS_FROM else (1,):
        candidates = near[fewest_edits <= edits]
        by_frequency = candidates[np.argsort(-counts[candidates], kind="stable")]
        for position in by_frequency[: _MAX_CANDIDATES * (3 - edits)].tolist():
            if words[position] != word and within_edits(word, words[position], edits):
                return words[position]
    return None


def within_edits(one: str, other: str, edits: int) -> bool:
    """Whether so many insertions, deletions, substitutions or swaps turn one into the other."""
    if abs(len(one) - len(other)) > edits:
        return False
    if edits == 0 or one == other:
        return one == other

    same = 0
    while one[same : same + 1] == other[same : same + 1]:
        same += 1
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[:2][::-1]:
        rests.append((one[2:], other[2:]))
    return any(within_edits(left, right, edits - 1) for left, right in rests)
