"""nbgrader's exchange: a folder on a shared machine.

nbgrader collects from it. A submission comes with a secret, and its feedback is a file named by
the hash of that, in a folder that students cannot list.
"""

from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from knncourse.classroom.origin import SECRET_FILE, came_through_exchange
from knncourse.storage import atomic_write


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Passes over work that came another way, where nbgrader's own would stop."""

    def copy_files(self) -> None:
        excluded = self.coursedir.student_id_exclude.split(",")
        root = Path(self.coursedir.root).resolve()
        pattern = Path(self.src_path, "*.html").resolve().relative_to(root)
        for page in sorted(root.glob(pattern.as_posix())):
            if (student := page.parent.parent.name) in excluded:
                continue
            if not came_through_exchange(page.parent):
                self.log.warning(
                    f"{student} did not use the exchange: see `knncourse class return`."
                )
                continue
            name = notebook_hash(
                secret=(page.parent / SECRET_FILE).read_text(), notebook_id=page.stem
            )
            atomic_write(released := Path(self.dest_path, f"{name}.html"), page.read_bytes())
            released.chmod(0o664 if self.coursedir.groupshared else 0o644)
            self.log.info(f"Released feedback for {student} to {released}")
