"""Assesses submissions on all cores. The processes here never import nbgrader, which is slow."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace

from knncourse.classroom.assessments.record import Assessment
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.grading.assessor import assess
from knncourse.errors import CourseError


@contextmanager
def assessing(
    submissions: Sequence[Submission], confined: bool, force: bool, jobs: int | None
) -> Iterator[Iterator[tuple[Submission, Assessment]]]:
    """Starts the work, and gives each submission as it is finished."""
    if 1 in (jobs, len(submissions)):
        yield ((each, _assess(replace(each), confined, force)) for each in submissions)
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    pool = ProcessPoolExecutor(jobs or cores, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        # A copy is sent, without the lesson and the files that this one may have read.
        tasks = {pool.submit(_assess, replace(each), confined, force): each for each in submissions}
        yield ((tasks.pop(task), task.result()) for task in as_completed(tasks))
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Nothing is lost: run this again."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _assess(submission: Submission, confined: bool, force: bool) -> Assessment:
    before = None if force else submission.assessment()
    return before if before and submission.is_current(before) else assess(submission, confined)


def _follow_parent() -> None:
    """End with the grader, however it ends."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
