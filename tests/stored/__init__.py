"""What users stored with release 0.1.0, made by its own commands.

| In the archive | Is |
| --- | --- |
| `workspace/` | Self-study: two exercises done, `my_helper`, one answer, a hint, a submission zip |
| `01_distances/` | The assignment as s002 left it: two exercises done, one answer |
| `knn101/` | A course folder for lesson 1, graded, with a cell of the instructor's added |

In the course, s001 has 31 of 31 and s002 has 11, each with a manual mark on `units_question`. s002
is a day late with two days' extension, and has a comment. `minkowski` is dropped, and s002's manual
mark on it waits in `dropped/`. The upload of s003 is unplaced.

To keep the archive small, the cover pictures of the workspace's lessons 2 to 8 were taken out.
"""

import tarfile
from pathlib import Path


def stored_by_0_1_0(name, into):
    """Unpack one of the three folders, and return where it is."""
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        members = [member for member in archive if member.name.split("/")[0] == name]
        archive.extractall(into, members, filter="data")
    return into.resolve() / name
