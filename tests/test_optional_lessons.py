"""An optional lesson comes after the others, and counts only once it is started."""

from knncourse import reference
from knncourse.course import built_in
from knncourse.student import progress
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace
from tests.catalogue import write_stubs


def undertaken(root, lessons=None):
    workspace = Workspace(root)
    lessons = lessons or workspace.lessons
    found = [progress.of(workspace, lesson, Fingerprints(workspace)) for lesson in lessons]
    return [each.lesson.number for each in progress.undertaken(found)]


def test_it_counts_once_it_is_started(tmp_path):
    knnlib = write_stubs(tmp_path)
    (knnlib / "records.py").unlink()  # As in a workspace that is older than the lesson.
    assert undertaken(tmp_path) == [*range(1, 9)]
    started = reference.stubbed("knnlib/approximate.py", keep=["recall_at_k"])
    (knnlib / "approximate.py").write_text(started, encoding="utf-8")
    assert undertaken(tmp_path) == [*range(1, 9), 10]


def test_as_an_assignment_it_always_counts(tmp_path):
    write_stubs(tmp_path)
    assert undertaken(tmp_path, [built_in().lesson("10")]) == [10]


def test_no_required_lesson_needs_an_optional_one():
    optional = [lesson for lesson in built_in().lessons if lesson.optional]
    others = built_in().library.keys() - {lesson.file for lesson in optional}
    others |= {f"lessons/{each.name}.md" for each in built_in().lessons if not each.optional}
    for lesson in optional:
        assert [file for file in others if lesson.module in reference.read(file)] == []
