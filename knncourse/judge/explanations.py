"""Words for the ways in which a call can end without an answer."""

from knncourse.judge.course import Course
from knncourse.judge.model import Exercise, Lesson
from knncourse.judge.reply import Place, Reply
from knncourse.judge.result import Slip
from knncourse.judge.trial import Failure
from knncourse.worker.verdicts import Verdict

Description = tuple[str, str, str]
"""What happened, the name of the mistake, and advice."""

_ENDINGS: dict[Verdict, Description] = {
    Verdict.TIME: (
        "{subject} was still running after far longer than it should need, so it was stopped.",
        "endless loop",
        "Look for a loop whose condition never becomes false, or work that is repeated many "
        "times over. Does every pass change what the condition tests?",
    ),
    Verdict.WAITING: (
        "{subject} was waiting for something that never came, so it was stopped.",
        "endless wait",
        "Remove anything that sleeps or waits: an exercise only computes and returns.",
    ),
    Verdict.MEMORY: (
        "{subject} asked for more memory than a check allows, so it was stopped.",
        "runaway memory",
        "Look for a list that grows in a loop that never ends, or an array far larger than the "
        "input.",
    ),
    Verdict.FLOOD: (
        "{subject} went on printing, so it was stopped.",
        "flood of output",
        "Remove the `print`, or check that the loop around it ends.",
    ),
    Verdict.EXIT: (
        "{subject} called `{detail}`, which ends Python.",
        "exits instead of returning",
        "To leave a function, use `return`.",
    ),
    Verdict.INPUT: (
        "{subject} called `{detail}`, and nobody is there to type.",
        "waits for the keyboard",
        "Remove that call. Everything that the function needs is in its arguments.",
    ),
    Verdict.OUTSOURCED: (
        "{subject} handed the work to `{detail}`.",
        "uses another library",
        "The exercise is to write this yourself. You may call that to compare with your own "
        "answer, in a `print` or an `assert`.",
    ),
    Verdict.PROCESSES: (
        "{subject} used `{detail}`, and a check does not allow a pool of processes.",
        "starts other processes",
        "Use an ordinary loop, whole arrays, or threads.",
    ),
    Verdict.MISPLACED: (
        "{subject} imports `{detail}`, but that file is inside `knnlib`.",
        "import without knnlib",
        "Write `from knnlib.{detail} import ...`, or `from knnlib import {detail}`.",
    ),
    Verdict.NOT_INSTALLED: (
        "{subject} imports `{detail}`, which is neither installed nor in `knnlib`.",
        "module not found",
        "If it is a file of yours, move it into `knnlib`, the only folder that is checked and "
        "handed in, and write `from knnlib.{detail} import ...`.",
    ),
    Verdict.DISK: (
        "{subject} wrote more to disk than a check allows, so it was stopped.",
        "fills the disk",
        "Look for a loop that writes a file on every pass.",
    ),
    Verdict.MISSING: (
        "`{file}` has no function called `{name}`.",
        "function is missing",
        "Keep the name and the arguments of the stub, and keep it in that file: a function in a "
        "notebook cell is not checked. `knncourse reset` brings back the stub.",
    ),
    Verdict.METER: (
        "{subject} switched off the meter that counts its work.",
        "meter stopped",
        "Remove any use of `sys.settrace` or `tracemalloc`.",
    ),
    Verdict.UNREADABLE: (
        "{subject} gave back something too large or too tangled to read.",
        "unreadable result",
        "Return plain numbers, lists, tuples or arrays, of the size that the docstring gives.",
    ),
    Verdict.CRASH: (
        "{subject} made Python itself stop, with exit code {detail}.",
        "Python crashed",
        "In compiled code, this usually means an index past the end of an array.",
    ),
}
_NOT_UTF8 = "not saved as UTF-8"
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


def describe_ending(lesson: Lesson, exercise: Exercise, failure: Failure) -> Description:
    reply = failure.reply
    if failure.stub == exercise.name:
        return (
            f"`{exercise.name}` still raises `NotImplementedError`. Replace that line in "
            f"`{lesson.file}` with your code, and save the file.",
            "",
            "",
        )
    if failure.stub:
        return f"It calls `{failure.stub}`, which is not written yet.", "", ""
    if reply.error in _SYNTAX_ERRORS:
        return _describe_syntax_error(reply.detail)
    if failure.verdict is Verdict.ERROR and reply.on_import:
        return (
            "It needs something that failed when the file was imported.",
            "error on import",
            "Code outside any function runs on import. Try things out in the notebook instead.",
        )
    if failure.verdict is Verdict.ERROR:
        return "The call raised an exception.", "", ""
    subject = "A line that it needs" if reply.on_import else "The call"
    return _filled(failure.verdict, reply, subject=subject, file=lesson.file, name=exercise.name)


def describe_slip(course: Course, place: Place, reply: Reply, is_shown: bool) -> Slip:
    """`is_shown` says that the diagnosis has already quoted this error."""
    file, line = place
    if reply.verdict is Verdict.ERROR:
        _, name, advice = _describe_syntax_error(reply.detail)
        cause = advice if name == _NOT_UTF8 else f"`{reply.detail.replace('`', '')}`."
        if reply.error in _SYNTAX_ERRORS and reply.trail:
            line = reply.trail[-1][1]
    else:
        reason, _, advice = _filled(reply.verdict, reply, subject="It", file=file, name="")
        cause = f"{reason} {advice}"
    text = f"Line {line} of `{file}` cannot be run, so its statement was left out."
    text += "" if is_shown and reply.frames else f" {cause}"
    if file in course.library and all(file != lesson.file for lesson in course.lessons):
        text += f" That file is given, and `knncourse reset {file}` restores it."
    return Slip(file, line, text)


def _filled(verdict: Verdict | None, reply: Reply, **facts: str) -> Description:
    reason, name, advice = _ENDINGS.get(verdict or Verdict.CRASH, _ENDINGS[Verdict.UNREADABLE])
    facts["detail"] = reply.detail[:80]
    return reason.format(**facts), name, advice.format(**facts)


def _describe_syntax_error(detail: str) -> Description:
    if "null bytes" in detail:
        return (
            "Python cannot read the file's text.",
            _NOT_UTF8,
            "In your editor, choose Save As and set the encoding to UTF-8.",
        )
    return (
        "Python cannot read this code.",
        "syntax error",
        "Look at the line shown, and at the one before it.",
    )
