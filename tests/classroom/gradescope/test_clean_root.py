"""Builds the Dockerfile's image, and Gradescope's from a zip that it wrote, without Docker."""

import errno
import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from knncourse.course import built_in
from tests.catalogue import right, write_solved
from tests.classroom.gradescope.test_autograder import OWN_ANSWER, OWN_EXERCISE

pytestmark = pytest.mark.system

CLONE = Path(__file__).parents[3]
DOCKERFILE = dict(re.findall(r"^([A-Z]+) (.*)", (CLONE / "Dockerfile").read_text(), re.M))
MEMORY, PROCESSOR_SECONDS = 768 * 2**20, 300  # Gradescope's: half a processor for ten minutes.
# Right only if it is another user, and is refused each thing that it must not have.
GUARDED = """
    import os, socket, sysconfig
    package = sysconfig.get_path("purelib") + "/knncourse"
    files = [
        f"{package}/solutions/knnlib/distances.py",
        "/autograder/source/knncourse/solutions/knnlib/distances.py",
        "/autograder/source/course/class.json",
    ]
    actions = [socket.socket, lambda: open("/autograder/results/results.json", "w")]
    for action in actions + [lambda file=file: open(file) for file in files]:
        try:
            action()
        except PermissionError:
            continue
        return -1.0
    if os.getuid() == 0 or "A_TOKEN" in os.environ:
        return -1.0
    return float(np.abs(np.subtract(a, b, dtype=float)).sum())
"""


def without_landlock():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.set_attr(pyseccomp.Attr.CTL_NNP, 0)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
    rules.load()


def run_in(root, script, sampled_every=5):
    """As root, without Landlock. Returns its peak memory and processor time, as sampled."""
    apart = ["unshare", "--mount", "--pid", "--kill-child", f"--mount-proc={root}/proc"]
    command = [*apart, "chroot", root, "bash", "-ec", script]
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "A_TOKEN": "secret"}
    peak, seconds = 0, {}
    process = subprocess.Popen(command, env=environment, preexec_fn=without_landlock)
    while process.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            inside = psutil.Process(process.pid).children(recursive=True)
            peak = max(peak, sum(each.memory_full_info().pss for each in inside))
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in inside}
            process.wait(sampled_every)
    assert process.returncode == 0
    return peak, sum(seconds.values())


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roots")
    docker, gradescope = folder / "docker", folder / "gradescope"
    subprocess.run(["debootstrap", "--variant=minbase", "bookworm", docker], check=True)
    # They reach the package indexes in the way that this machine does.
    shutil.copy("/etc/hosts", docker / "etc")
    if (trusted := Path("/usr/local/share/ca-certificates")).is_dir():
        shutil.copytree(trusted, docker / trusted.relative_to("/"), dirs_exist_ok=True)
    subprocess.run(["cp", "-a", docker, gradescope], check=True)
    yield docker, gradescope
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def in_docker(roots):
    root = roots[0]
    (source := root / DOCKERFILE["COPY"].split()[1][1:]).mkdir()
    for name in re.findall(r"^!(.*)", (CLONE / ".dockerignore").read_text(), re.M):
        subprocess.run(["cp", "-r", CLONE / name, source], check=True)
    run_in(root, DOCKERFILE["RUN"])
    (course := root / DOCKERFILE["WORKDIR"][1:]).mkdir()

    def run(*commands):
        start = [f"export {DOCKERFILE['ENV']}", f"cd {DOCKERFILE['WORKDIR']}"]
        run_in(root, "; ".join([*start, *commands]))
        return course

    run("knncourse class init . --lesson 1 --lesson 8")
    return run


@pytest.fixture(scope="module")
def in_gradescope(roots, in_docker):
    """The zips are written by an installed course, which has no clone beside it."""
    (roots[0] / "root/hits.py").write_text(OWN_EXERCISE)
    course = in_docker(
        "knncourse class add 1 /root/hits.py",
        "knncourse class weigh 1 minkowski 12",
        "knncourse class gradescope 1",
        "knncourse class gradescope 8",
    )
    home = roots[1] / "autograder"

    def upload(lesson):
        shutil.rmtree(home, ignore_errors=True)
        with ZipFile(course / "gradescope" / f"{lesson.name}.zip") as archive:
            archive.extractall(home / "source")
        shutil.copy(home / "source/run_autograder", home)
        (home / "run_autograder").chmod(0o755)
        (home / "results").mkdir()

    def submit(lesson, work):
        upload(lesson)
        shutil.copytree(work, home / "submission")
        memory, seconds = run_in(roots[1], "cd /autograder; ./run_autograder", 0.1)
        print(f"{lesson.name}: {memory / 2**20:.0f} MB, {seconds:.1f} processor seconds")
        assert 0 < memory < MEMORY
        assert 0 < seconds < PROCESSOR_SECONDS
        results = json.loads((home / "results/results.json").read_text())
        return {test["name"]: test for test in results["tests"] if "score" in test}

    upload(built_in().lesson("1"))
    run_in(roots[1], "bash /autograder/source/setup.sh")
    return submit


def test_the_dockerfiles_image_grades_confined(in_docker):
    work = in_docker("true") / "submitted/s001/01_distances"
    write_solved(work, right("manhattan", "", GUARDED.replace("/autograder/", "/root/")))
    course = in_docker("knncourse class grade 1", "knncourse class export 1")
    header, row = (line.split(",") for line in (course / "grades.csv").read_text().splitlines())
    assert float(row[header.index("manhattan")]) == built_in().exercise("manhattan").points


def test_gradescope_grades_the_classs_own_assignment_as_another_user(in_gradescope, tmp_path):
    knnlib = write_solved(tmp_path, right("manhattan", "", GUARDED))
    with (knnlib / "distances.py").open("a") as file:
        file.write(OWN_ANSWER)
    tests = in_gradescope(built_in().lesson("1"), tmp_path)
    assert {name: test["status"] for name, test in tests.items()} == dict.fromkeys(tests, "passed")
    assert (tests["hits"]["score"], tests["minkowski"]["score"]) == (6, 12)


def test_the_lesson_that_compiles_fits_gradescopes_limits(in_gradescope, tmp_path):
    write_solved(tmp_path)
    tests = in_gradescope(built_in().lesson("8"), tmp_path)
    assert [test["status"] for test in tests.values()] == ["passed"] * 4
