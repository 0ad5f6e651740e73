"""Words for the ways in which a call can end without an answer."""

from knncourse.judge.model import Exercise, Lesson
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
        "{subject} called `{detail}`.",
        "uses another library",
        "The exercise is to write this yourself. You may use the standard library, NumPy and "
        "`knnlib`.",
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
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


def describe_ending(lesson: Lesson, exercise: Exercise, failure: Failure) -> Description:
    reply = failure.reply
    subject = f"While `{lesson.file}` was being imported, it" if reply.on_import else "The call"
    if failure.stub == exercise.name and not reply.on_import:
        return (
            f"`{exercise.name}` still raises `NotImplementedError`. Replace that line in "
            f"`{lesson.file}` with your code, and save the file.",
            "",
            "",
        )
    if failure.stub and not reply.on_import:
        return f"It calls `{failure.stub}`, which is not written yet.", "", ""
    if reply.error in _SYNTAX_ERRORS:
        return _describe_syntax_error(reply.detail)
    if failure.verdict is Verdict.ERROR and reply.on_import:
        return (
            f"Importing `{lesson.file}` raised an exception, so none of it can be checked.",
            "error on import",
            "Code outside any function runs on import. Try things out in the notebook instead.",
        )
    if failure.verdict is Verdict.ERROR:
        return "The call raised an exception.", "", ""
    reason, name, advice = _ENDINGS.get(failure.verdict, _ENDINGS[Verdict.UNREADABLE])
    facts = {"subject": subject, "detail": reply.detail[:80], "name": exercise.name}
    return reason.format(file=lesson.file, **facts), name, advice


def _describe_syntax_error(detail: str) -> Description:
    if "null bytes" in detail or "codec can't decode" in detail:
        return (
            "Python cannot read the file's text.",
            "not saved as UTF-8",
            "In your editor, choose Save As and set the encoding to UTF-8.",
        )
    return (
        "Python cannot read the file, so none of it can be checked.",
        "syntax error",
        "Look at the line shown, and at the one before it.",
    )
