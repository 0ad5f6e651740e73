import sys

from knncourse.course import built_in
from knncourse.judge.judge import Judge

MANHATTAN = "return np.abs(np.asarray(a, dtype=float) - b).sum()"
CONFINED = sys.platform == "linux"


def check(workspace, name, **options):
    return Judge(built_in(), workspace.knnlib, **options).check(built_in().exercise(name))


def check_lesson(workspace, lesson="1", **options):
    with Judge(built_in(), workspace.knnlib, **options) as judge:
        return {each.name: judge.check(each) for each in built_in().select(lesson)}


def failing(results):
    return {name for name, result in results.items() if not result.passed}


def edit(workspace, change, file="distances.py"):
    path = workspace.knnlib / file
    path.write_bytes(change(path.read_bytes()))
