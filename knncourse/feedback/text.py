"""A result in plain words. The other renderings share these."""

from textwrap import indent

from knncourse.judge.result import Diagnosis, Result


def loan_note(result: Result) -> str:
    if not result.fix_first:
        return ""
    names = [f"`{name}`" for name in result.fix_first]
    if result.diagnosis:
        return (
            f"The cause is not in {' or '.join(names)}: the check used the course's version, "
            "because yours does not pass yet."
        )
    return (
        f"Your {' and '.join(names)} did not pass, so this check used the course's version. "
        "These points stand, because one mistake costs only once."
    )


def exhibits(diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """The labelled pieces of code and output that a failure has."""
    labelled = [
        ("Call", diagnosis.call),
        ("Returned", diagnosis.got),
        ("Expected", diagnosis.expected),
        ("Where", diagnosis.frames),
        ("Printed", diagnosis.printed),
    ]
    return [(label, text.rstrip()) for label, text in labelled if text.strip()]


def message(result: Result) -> str:
    lines = []
    if diagnosis := result.diagnosis:
        lines.append(f"Failed part: {diagnosis.claim}." if diagnosis.claim else "")
        lines.append(diagnosis.reason)
        lines += [
            f"  {label + ':':<10}{indent(text, ' ' * 12)[12:]}"
            for label, text in exhibits(diagnosis)
        ]
        lines.append(diagnosis.pattern)
        if diagnosis.pointer:
            lines += [diagnosis.pointer, indent(diagnosis.quoted, "  ")]
        if diagnosis.mistake:
            lines.append(f"Likely mistake: {diagnosis.mistake}. {diagnosis.advice}")
    lines += [slip.text for slip in result.slips]
    return "\n".join(filter(None, [*lines, loan_note(result)]))


def as_json(result: Result) -> dict[str, object]:
    return {
        "name": result.exercise.name,
        "lesson": result.lesson.name,
        "points": result.points,
        "score": result.score,
        "message": message(result),
        "mistake": (result.diagnosis and result.diagnosis.mistake) or None,
        "lines": list(result.diagnosis.lines) if result.diagnosis else [],
    }
