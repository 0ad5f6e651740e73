"""The exchange's inbound folder, where any student can leave anything under any name."""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect


class Collect(ExchangeCollect):
    """Takes from each student only what is theirs.

    nbgrader's own lets one hand in as another, and follows links with the instructor's rights.
    """

    def _path_to_record(self, path: str) -> dict[str, Any]:
        import pwd  # Windows has neither this nor the exchange.

        record = super()._path_to_record(path)
        owner, claimed = os.lstat(path).st_uid, record["username"]
        with suppress(KeyError):  # Not every hub gives its students accounts of their own.
            if self.check_owner and owner not in (0, os.getuid(), pwd.getpwnam(claimed).pw_uid):
                record["username"] = sender = pwd.getpwuid(owner).pw_name
                self.log.warning(f"{sender} handed in as {claimed}. It counts as {sender}'s work.")
        return record

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if self.get_size(src) > 1000 * (limit := self.coursedir.max_dir_size):
            self.log.error(f"Left out {Path(src).name!r}: it holds over {limit:,} kB.")
            return
        owner = os.lstat(src).st_uid
        with tempfile.TemporaryDirectory() as private:
            (own_files := Path(private, "files")).mkdir()
            for file in Path(src).rglob("*"):
                name = file.relative_to(src)
                if file.is_symlink() or not (file.is_dir() or _take(file, owner, own_files / name)):
                    self.log.warning(f"Left out {str(name)!r}: not a file of the student's own.")
            super().do_copy(str(own_files), dest, log)


def _take(file: Path, owner: int, copy: Path) -> bool:
    """Judges the file once it is open, as its owner could swap it for a link until then."""
    try:
        source = os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb")
    except OSError:
        return False
    with source:
        status = os.fstat(source.fileno())
        if status.st_uid != owner or not stat.S_ISREG(status.st_mode):
            return False
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    return True
