from collections import Counter
from itertools import pairwise, permutations, product

import pytest

from studies.designs import build_sequences

SIZES = range(2, 7)


def names(letter, count):
    return tuple(f"{letter}{number}" for number in range(count))


def is_even_over(found, expected):
    counts = Counter(found)
    return set(counts) == set(expected) and len(set(counts.values())) == 1


def check_crossing(sequences, systems, tasks):
    cells = [(p, *pair) for sequence in sequences for p, pair in enumerate(sequence.periods)]
    assert is_even_over(cells, product(range(len(tasks)), systems, tasks))
    assert all(sorted(sequence.tasks) == sorted(tasks) for sequence in sequences)
    assert len({(s.systems, s.tasks) for s in sequences}) == len(sequences)
    assert [s.number for s in sequences] == list(range(1, len(sequences) + 1))


@pytest.mark.parametrize("size", SIZES)
def test_within_subjects_balances_period_task_and_carry_over(size):
    systems, tasks = names("s", size), names("t", size)
    sequences = build_sequences("within", systems, tasks)

    check_crossing(sequences, systems, tasks)
    assert all(sorted(sequence.systems) == sorted(systems) for sequence in sequences)
    successions = [pair for sequence in sequences for pair in pairwise(sequence.systems)]
    assert is_even_over(successions, permutations(systems, 2))
    assert len(sequences) == {2: 4, 3: 18, 4: 16, 5: 50, 6: 36}[size]


@pytest.mark.parametrize(("n_systems", "n_tasks"), list(product(SIZES, range(1, 7))))
def test_between_subjects_gives_one_system_and_balances_the_tasks(n_systems, n_tasks):
    systems, tasks = names("s", n_systems), names("t", n_tasks)
    sequences = build_sequences("between", systems, tasks)

    check_crossing(sequences, systems, tasks)
    assert all(len(set(sequence.systems)) == 1 for sequence in sequences)
    if n_tasks > 1:
        successions = [pair for sequence in sequences for pair in pairwise(sequence.tasks)]
        assert is_even_over(successions, permutations(tasks, 2))
