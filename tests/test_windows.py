"""The installed commands on Windows, from a student's first check to an exported grade."""

import csv
import json
import shutil
import subprocess
import sys

import pytest

from knncourse import reference
from tests.catalogue import wrong

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="`.ci/windows` runs it under Wine")


def run(*command, cwd, expect=0):
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == expect, printed
    return printed


def test_a_small_class(tmp_path):
    course, home = tmp_path / "cours d'été", tmp_path / "Année 1 课程"
    run("knncourse", "class", "init", course, "--lesson", "1", cwd=tmp_path)
    run(
        "knncourse", "class", "due", "1", "2099-02-01 17:00", "--timezone", "Asia/Tokyo", cwd=course
    )
    shutil.unpack_archive(course / "zips/01_distances.zip", home)
    work = home / "01_distances"

    assert "Hint 1 of 3" in run("knncourse", "hint", "euclidean", cwd=work)
    shutil.copyfile(reference.SOLUTIONS / "knnlib/distances.py", work / "knnlib/distances.py")
    run("pytest", "--nbval-lax", "-q", "01_distances.ipynb", cwd=work)
    run("knncourse", "reset", "manhattan", cwd=work)
    body = "return np.abs(np.asarray(a, float) - b).mean()  # 距离"
    wrong("manhattan", "", body).write_into(work)
    report = json.loads(run("knncourse", "check", "--json", cwd=work, expect=1))["exercises"]
    assert [bool(each["lines"]) for each in report] == [False, True, False, False, False]
    assert "31 of 36" in run("knncourse", "submit", cwd=work)

    (uploads := tmp_path / "uploads").mkdir()
    for student in ("s001", "s002"):
        shutil.copyfile(work / "01_distances-submission.zip", uploads / f"{student}.zip")
    run("knncourse", "class", "collect", "1", uploads, cwd=course)
    assert "--no-sandbox" in run("knncourse", "class", "grade", cwd=course, expect=2)
    run("knncourse", "class", "grade", "--no-sandbox", cwd=course)
    run("knncourse", "class", "export", cwd=course)
    with (course / "grades.csv").open(encoding="utf-8-sig") as grades:
        assert [row["score"] for row in csv.DictReader(grades)] == ["31", "31"]
    assert "距离" in (course / "feedback/s001/01_distances/01_distances.html").read_text("utf-8")
