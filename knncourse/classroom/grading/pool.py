"""Assesses submissions on all cores. The processes here never import nbgrader, which is slow."""

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

from knncourse.classroom.grading.assessor import assess
from knncourse.classroom.grading.submission import Assessment, Submission
from knncourse.errors import CourseError
from knncourse.storage import atomic_write


def assess_all(
    submissions: Sequence[Submission], confined: bool, force: bool, jobs: int | None
) -> Iterator[tuple[Submission, Assessment | None]]:
    """Each submission as it is finished, with None if its assessment was already up to date."""
    if 1 in (jobs, len(submissions)):
        yield from ((each, _assess(each, confined, force)) for each in submissions)
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    pool = ProcessPoolExecutor(jobs or cores, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        tasks = {pool.submit(_assess, each, confined, force): each for each in submissions}
        for task in as_completed(tasks):
            yield tasks.pop(task), task.result()
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Nothing is lost: run this again."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _assess(submission: Submission, confined: bool, force: bool) -> Assessment | None:
    before = Assessment.load(submission.autograded)
    if not force and before and submission.notebook.exists() and submission.is_current(before):
        return None
    assessment, notebook = assess(submission, confined)
    atomic_write(submission.notebook, json.dumps(notebook))
    return assessment


def _follow_parent() -> None:
    """End with the grader, however it ends."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
