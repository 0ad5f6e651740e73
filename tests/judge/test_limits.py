"""Limits count what the code does, and never the time on a clock."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import wraps
from pathlib import Path

import psutil
import pytest

from knncourse.feedback.text import message
from knncourse.judge import processes, watchdog
from tests.catalogue import right, wrong
from tests.judge import CONFINED, MANHATTAN, check, check_lesson, failing

needs_linux = pytest.mark.skipif(not CONFINED, reason="confinement needs Linux")


def test_a_clock_that_leaps_changes_no_mark(solved, monkeypatch):
    """To a program, a pause or a laptop's sleep is a leap in the time."""
    hours = iter(range(10**9))
    for clock in ("monotonic", "time", "perf_counter"):
        monkeypatch.setattr(time, clock, lambda: 3600.0 * next(hours))
    right("manhattan", "", MANHATTAN, "import time; time.sleep(0.2)").write_into(solved.root)
    assert failing(check_lesson(solved)) == set()


def test_time_that_a_process_reports_when_first_seen_is_not_charged(solved, monkeypatch):
    """Wine gives every process the age of the one that asks."""
    aged = wraps(psutil.Process.cpu_times)(lambda _: (500.0, 0.0))
    monkeypatch.setattr(psutil.Process, "cpu_times", aged)
    helper = [sys.executable, "-S", "-c", "import time; time.sleep(0.3)"]
    start = f"import subprocess, time\n_ = time.sleep(0.2), subprocess.run({helper})"
    right("manhattan", "", MANHATTAN, above=start).write_into(solved.root)
    assert message(check(solved, "manhattan")) == ""


@needs_linux
@pytest.mark.parametrize("signal", ["SIGSTOP", "SIGKILL"])
def test_a_worker_that_the_system_stops_or_kills_once_loses_nothing(solved, tmp_path, signal):
    body = f"""
        if not os.path.exists({str(tmp_path / "done")!r}):
            os.mkdir({str(tmp_path / "done")!r})
            os.kill(os.getpid(), signal.{signal})
        {MANHATTAN}
    """
    right("manhattan", "", body, "import os, signal").write_into(solved.root)
    assert check(solved, "manhattan").passed


@pytest.mark.parametrize(
    "body",
    [
        "import time\nwhile True: time.sleep(0.01)",
        "import threading\nthreading.Timer(600, print).start()\nthreading.Event().wait()",
    ],
)
def test_waiting_is_stopped(solved, monkeypatch, body):
    monkeypatch.setattr(watchdog, "WAITING_SECONDS", -0.7)
    wrong("manhattan", "", body).write_into(solved.root)
    assert check(solved, "manhattan").diagnosis.mistake == "endless wait"


@pytest.mark.parametrize("content", ["b''", "bytes(10**7)"])
def test_code_cannot_fill_the_disk(solved, tmp_path, monkeypatch, content):
    monkeypatch.setattr(watchdog, "SCRATCH_BYTES", 20_000_000)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    body = f"for n in range(10**9): open(str(n), 'wb').write({content})"
    wrong("manhattan", "", body).write_into(solved.root)
    assert check(solved, "manhattan", confined=CONFINED).diagnosis.mistake == "fills the disk"
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("can_fork", {False, processes.CAN_FORK})
def test_an_orphan_does_not_outlive_the_check(solved, tmp_path, monkeypatch, can_fork):
    monkeypatch.setattr(processes, "CAN_FORK", can_fork)
    record = tmp_path / "pid"
    orphan = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    parent = f"import subprocess as s; open({str(record)!r}, 'w').write(str(s.Popen({orphan}).pid))"
    start = f"import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', {parent!r}])"
    right("manhattan", "", MANHATTAN, above=start).write_into(solved.root)
    assert message(check(solved, "manhattan")) == ""
    with suppress(psutil.NoSuchProcess):
        child, deadline = psutil.Process(int(record.read_text())), time.monotonic() + 30
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline


def test_a_lesson_starts_one_worker(solved, monkeypatch):
    started = []
    monkeypatch.setattr(processes, "CAN_FORK", False)
    monkeypatch.setattr(
        processes, "_spawn", lambda *a, real=processes._spawn: started.append(a) or real(*a)
    )
    processes.warm_up()
    started.clear()
    assert failing(check_lesson(solved, "6")) == set()
    assert len(started) == 1


WITHOUT_LANDLOCK = """
import errno, sys, pyseccomp
from pathlib import Path
from knncourse.course import built_in
from knncourse.feedback.text import message
from knncourse.judge.judge import Judge

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
rules.load()
judge = Judge(built_in(), Path(sys.argv[1]), confined=True)
print(message(judge.check(built_in().exercise("manhattan"))))
"""


@pytest.mark.skipif(not CONFINED or os.geteuid(), reason="only root can become another user")
def test_root_without_landlock_runs_code_as_another_user(solved, tmp_path):
    (secret := Path(tmp_path, "secret")).touch(0o600)
    body = f"""
        import os, socket
        for action in (socket.socket, lambda: open({str(secret)!r}), lambda: os.setuid(0)):
            try:
                action()
            except PermissionError:
                continue
            return 0
        open(__file__ + ".log", "w").close()
        {MANHATTAN}
    """
    right("manhattan", "", body).write_into(solved.root)
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, solved.knnlib]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "\n"
