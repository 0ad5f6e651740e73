import errno
import os
import sys

import pytest

from knncourse.storage import atomic_write


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "old").write_text("kept")
    monkeypatch.setattr(os, "fsync", full)
    for name in ("old", "new"):
        with pytest.raises(OSError, match=f"No space left on device.*{name}"):
            atomic_write(tmp_path / name, "lost")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"old": "kept"}


def test_only_the_draft_of_a_process_that_has_ended_is_cleared_away(tmp_path):
    live = f".draft-{os.getpid()}-0"
    for name in (live, ".draft-99999999-0"):
        (tmp_path / name).touch()
    atomic_write(tmp_path / "file", "")
    assert {file.name for file in tmp_path.iterdir()} == {live, "file"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_private_file_stays_private(tmp_path):
    atomic_write(tmp_path / "seed", "1", private=True)
    atomic_write(tmp_path / "seed", "2")
    assert (tmp_path / "seed").stat().st_mode & 0o777 == 0o600
