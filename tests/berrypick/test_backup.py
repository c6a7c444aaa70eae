import json
import zipfile

import pytest

from tests.fixtures.installation import Installation, exported


@pytest.fixture
def backup(berrypick, tmp_path):
    berrypick("researcher", "rosa")
    berrypick("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_backup_gives_the_same_export_and_search(berrypick_with_sample, tmp_path):
    original, restored = berrypick_with_sample, Installation(tmp_path / "restored")
    (tmp_path / "study.yaml").write_text(original("study", "example"))
    original("study", "load", tmp_path / "study.yaml")
    original("simulate", "example", "--participants", 2)

    original("backup", tmp_path / "backup.zip")
    restored("restore", tmp_path / "backup.zip")

    assert exported(restored, "example", "--simulated") == exported(
        original, "example", "--simulated"
    )
    assert restored("search", "sample", "clusters") == original("search", "sample", "clusters")
    assert (restored.home / "secret-key").read_text() == (original.home / "secret-key").read_text()


def test_nothing_is_overwritten(berrypick, backup):
    assert "exists already" in berrypick.error("backup", backup)
    assert "already holds data" in berrypick.error("restore", backup)


def test_a_damaged_or_newer_backup_is_refused(backup, tmp_path):
    cut, newer = tmp_path / "cut.zip", tmp_path / "newer.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(newer, "w") as target:
        manifest = json.loads(source.read("manifest.json"))
        manifest["migrations"].append(["studies", "0099_later"])
        target.writestr("manifest.json", json.dumps(manifest))

    empty = Installation(tmp_path / "empty")
    assert "damaged" in empty.error("restore", cut)
    assert "newer release" in empty.error("restore", newer)
