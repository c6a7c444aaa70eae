import signal
import subprocess
import sys

import pytest

from lda.checkpoint import Checkpoint
from tests.lda.corpora import MODELS, assert_same_bits, fit, lda_corpus

COUNTS = lda_corpus(60, 30)[0]
SETTINGS = {"n_topics": 5, "n_sweeps": 30}


@pytest.fixture
def interrupt(monkeypatch, tmp_path):
    """Fit until a sweep, leaving a checkpoint of it."""

    def run(name, at):
        done = []

        def progress(sweep, _):
            done.append(sweep)
            if sweep == at:
                raise InterruptedError

        with monkeypatch.context() as patch:
            patch.setattr(Checkpoint, "is_due", lambda _: len(done) == at - 1)
            with pytest.raises(InterruptedError):
                fit(name, COUNTS, progress=progress, checkpoint=tmp_path, **SETTINGS)

    return run


def resume(name, folder, counts=COUNTS, **changes):
    """The model, and the first sweep that it had to run."""
    done = []
    options = {"progress": lambda sweep, _: done.append(sweep), "checkpoint": folder}
    return fit(name, counts, **options, **SETTINGS | changes), min(done, default=None)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("at", [7, 10, 15, 16, 27, 30])
def test_a_resumed_fit_ends_with_the_same_bits(name, at, interrupt, tmp_path):
    """Spare topics merge after sweep 10, the warm-up ends at 15, and samples start at 25."""
    interrupt(name, at)

    model, first = resume(name, tmp_path, n_threads=3)

    assert first == (at + 1 if at < 30 else None)
    assert_same_bits(fit(name, COUNTS, **SETTINGS), model)
    assert not list(tmp_path.iterdir())


def test_a_kill_while_saving_leaves_the_last_checkpoint_whole(tmp_path):
    script = f"""
import os, signal
from lda.checkpoint import Checkpoint
from tests.lda.corpora import fit, lda_corpus

def progress(done, total):
    if done == 12:
        os.fsync = lambda file: (os.ftruncate(file, 99), os.kill(os.getpid(), signal.SIGKILL))

Checkpoint.is_due = lambda _: True
fit("LDA", lda_corpus(60, 30)[0], progress=progress, checkpoint={str(tmp_path)!r}, **{SETTINGS})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL

    model, first = resume("LDA", tmp_path)

    assert first == 13
    assert_same_bits(fit("LDA", COUNTS, **SETTINGS), model)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "change",
    [
        {"counts": COUNTS[::-1]},
        {"random_state": 5},
        {"n_sweeps": 31},
        {"beta": 0.02},
        {"n_super_topics": 3},
    ],
)
def test_a_checkpoint_of_another_fit_is_ignored_and_kept(change, interrupt, tmp_path):
    interrupt("PAM", 20)

    assert resume("PAM", tmp_path, **change)[1] == 1
    assert resume("LDA", tmp_path)[1] == 1
    assert resume("PAM", tmp_path)[1] == 21


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:900], lambda data: data[:900] + b"????" + data[904:]],
)
def test_a_damaged_checkpoint_costs_only_time(damage, interrupt, tmp_path):
    interrupt("LDA", 20)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))

    model, first = resume("LDA", tmp_path)

    assert first == 1
    assert_same_bits(fit("LDA", COUNTS, **SETTINGS), model)
