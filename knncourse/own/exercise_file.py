"""An instructor's file as an answer key: fresh cases from any seed, and the solution's answers."""

import ast
import doctest
import importlib
import inspect
import io
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property, lru_cache
from importlib.util import decode_source
from itertools import islice
from typing import Any

import numpy as np

from knncourse import reference
from knncourse.errors import CourseError
from knncourse.judge import Case, Wrong
from knncourse.judge.definition import Definition
from knncourse.judge.display import show
from knncourse.judge.runner import Runner
from knncourse.judge.trial import Trial
from knncourse.own import values
from knncourse.own.answer_key import Description, Outcome, as_exercise
from knncourse.own.smaller_cases import SmallerCases, rounded_cases
from knncourse.own.stub import stub_of
from knncourse.worker import wire

ENOUGH_CASES, MAX_CASES, MAX_DRAWS = 40, 200, 20


@lru_cache(maxsize=64)
def read_exercise(label: str, content: bytes, module: str) -> "ExerciseFile":
    """`label` names the file in messages, and `module` is where the stub will go."""
    return ExerciseFile(label, content, module)


class ExerciseFile:
    def __init__(self, label: str, content: bytes, module: str) -> None:
        self.label = label
        with self.naming_faults():
            source = decode_source(content)
            tree = ast.parse(source, label)
            self.text = ast.get_docstring(tree) or ""
            if "knnlib" in source:
                _import_the_finished_library()
            self._namespace: dict[str, Any] = {"__name__": __name__}
            exec(compile(tree, label, "exec", dont_inherit=True), self._namespace)
            self.definition = _the_definition(self._namespace)
            self.name = self.definition.solution.__name__
            self.description = Description(
                name=self.name,
                points=self.definition.points,
                stub=stub_of(source, self.name, module),
                hints=list(self.definition.hints),
                advice={name: " ".join(f.__doc__.split()) for name, f in self._mistakes.items()},
                seconds=float(self.definition.seconds),
            )
        self.exercise = as_exercise(self)

    @contextmanager
    def naming_faults(self, doing: str = "") -> Iterator[None]:
        """Whatever goes wrong in the instructor's code becomes a message that gives the line."""
        try:
            yield
        except CourseError as error:
            raise CourseError(
                f"{self.label}: {str(error).removeprefix(self.label + ': ')}"
            ) from None
        except SyntaxError as error:
            raise CourseError(f"{self.label}: line {error.lineno or 1}: {error.msg}.") from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == self.label]
            what = f"{''.join(lines[-1:])}{type(error).__name__}: {error}"
            raise CourseError(f"{self.label}: {what}{doing and ', ' + doing}.") from None

    def cases(self, rng: np.random.Generator) -> list[Case]:
        """The docstring's examples, then the rest by size. A few could be passed by luck, so
        `cases` is asked again until there are enough."""
        found: dict[bytes, Case] = {}
        with self.naming_faults("in making the cases"):
            for _ in range(MAX_DRAWS):
                made = self.definition.cases(rng)
                if made is None or isinstance(made, dict):
                    raise CourseError("`cases` must `yield` each case.")
                for case in map(self._bound, islice(made, MAX_CASES)):
                    found[wire.pack(case)] = case
                if len(found) >= ENOUGH_CASES:
                    break
            if not found:
                raise CourseError("`cases` yields no case.")
        return [*self.examples, *sorted(found.values(), key=values.complexity)]

    def cases_for(self, seed: str) -> list[Case]:
        """The very cases that the judge uses."""
        return list(Trial(self.exercise, Runner(), seed).cases(self.exercise.gate))

    def solve(self, case: Case) -> Any:
        try:
            return self._solve(case)
        except Exception:
            with self.naming_faults(f"when the solution was given {show(case)}"):
                raise

    def verify(self, case: Case, value: Any) -> None:
        if self.definition.verify:
            self._apply_the_instructors_test(case, value)
        elif isinstance(expected := self.solve(case), set):
            values.require_same_set(value, expected)
        else:
            values.require_same(value, expected, case)

    def accepts(self, case: Case, value: Any) -> bool:
        try:
            self.verify(case, value)
        except Wrong:
            return False
        return True

    def smaller(self, case: Case) -> Iterator[Case]:
        return filter(self._is_valid, self._smaller_cases(case))

    def with_fewer_digits(self, case: Case) -> Case:
        return next(filter(self._is_valid, rounded_cases(case)), case)

    def mistaken(self, mistake: str, case: Case) -> Outcome:
        try:
            with warnings.catch_warnings(action="ignore"):
                return Outcome(values.as_sent(_call(self._mistakes[mistake], case)))
        except Exception as error:
            return Outcome(None, type(error).__name__)

    @cached_property
    def examples(self) -> list[Case]:
        """The calls in the docstring, each of which must give what the docstring says."""
        calls: list[Case] = []
        signature = inspect.signature(self.definition.solution)

        def run(convert: Any) -> str:
            def recorded(*arguments: Any, **named: Any) -> Any:
                calls.append(self._bound(signature.bind(*arguments, **named).arguments))
                return convert(self.definition(*arguments, **named))

            calls.clear()
            names = {"np": np} | self._namespace | {self.name: recorded}
            docstring = self.definition.solution.__doc__ or ""
            test = doctest.DocTestParser().get_doctest(docstring, names, self.name, None, None)
            report = io.StringIO()
            flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS | doctest.FAIL_FAST
            doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=report.write)
            failure = report.getvalue().partition("Failed example:")[2].rstrip()
            return re.sub(r"(?s)    Traceback .*\n", "", failure)  # Its frames are the course's.

        with self.naming_faults():
            # An instructor may write either 0.5 or np.float64(0.5).
            if run(lambda value: value) and (failure := run(values.as_sent)):
                raise CourseError(f"The docstring's example fails:{failure}")
        return calls

    @cached_property
    def _mistakes(self) -> dict[str, Any]:
        return {each.__name__.replace("_", " ").strip(): each for each in self.definition.mistakes}

    @cached_property
    def _smaller_cases(self) -> SmallerCases:
        return SmallerCases(self.cases(np.random.default_rng(0))[len(self.examples) :])

    def _bound(self, case: Any) -> Case:
        """A case as the student's function will get it: every argument, in order."""
        if not isinstance(case, dict):
            raise CourseError(f"Each case must be a dict of arguments by name, not {show(case)}.")
        try:
            bound = inspect.signature(self.definition.solution).bind(**case)
        except TypeError as error:
            raise CourseError(f"A case does not fit `{self.name}`: {error}.") from None
        bound.apply_defaults()
        if any(isinstance(each, set | frozenset) for each in values.pieces(dict(bound.arguments))):
            raise CourseError("A case holds a set, which students would get as a list. Use a list.")
        return dict(_plain(dict(bound.arguments), "A case"))

    def _solve(self, case: Case) -> Any:
        with warnings.catch_warnings(action="ignore"):
            answer = _call(self.definition.solution, case)
        if isinstance(answer, set | frozenset):
            return set(_plain(answer, "The answer"))
        if any(isinstance(leaf, set | frozenset) for leaf in values.pieces(answer)):
            raise CourseError("The answer holds a set, whose order is unknown. Use a sorted list.")
        answer = _plain(answer, "The answer")
        is_nan = any(leaf != leaf for leaf in values.leaves(answer))
        if is_nan and "nan" not in (self.definition.solution.__doc__ or "").lower():
            raise CourseError(f"The solution gives NaN for {show(case)}, and does not say it may.")
        return answer

    def _is_valid(self, case: Case) -> bool:
        """A smaller case is one that the solution answers without complaint."""
        try:
            with warnings.catch_warnings(action="error"):
                _call(self.definition.solution, case)
            answer = values.as_sent(self._solve(case))
            return not self.definition.verify or self.accepts(case, answer)
        except Exception:
            return False

    def _apply_the_instructors_test(self, case: Case, value: Any) -> None:
        assert self.definition.verify
        reason = "This is not one of the right answers."
        try:
            with warnings.catch_warnings(action="ignore"):
                verdict = self.definition.verify(values.as_sent(case), value)
            if verdict is None or verdict:
                return
        except Wrong:
            raise
        except AssertionError as error:
            reason = str(error) or reason
        except Exception:  # A student's answer can be any plain data, and a test expects less.
            reason = "The result does not have the form that the docstring gives."
        raise Wrong(reason)


def _the_definition(namespace: dict[str, Any]) -> Definition:
    found = {id(each): each for each in namespace.values() if isinstance(each, Definition)}
    if len(found) != 1:
        raise CourseError(
            "Put `@exercise(points=..., cases=...)` above exactly one function. "
            f"This file has {len(found)}."
        )
    (said,) = found.values()
    parameters = inspect.signature(said.solution).parameters.values()
    demands = {
        "`points` must be a whole number from 1 to 1000": (
            type(said.points) is int and 1 <= said.points <= 1000
        ),
        "`cases` must be a function, such as `def cases(rng)`, not called": callable(said.cases),
        "`hints` must be a list of strings": (
            isinstance(said.hints, list | tuple) and all(isinstance(h, str) for h in said.hints)
        ),
        "`verify` must be a function": said.verify is None or callable(said.verify),
        "`mistakes` must be a list of functions, each with its advice as a docstring": (
            isinstance(said.mistakes, list | tuple)
            and all(inspect.isfunction(each) and each.__doc__ for each in said.mistakes)
        ),
        "`seconds` must be between 0.1 and 20": (
            isinstance(said.seconds, int | float) and 0.1 <= said.seconds <= 20
        ),
        "The function may have only ordinary arguments, with no `*` or `/`": all(
            each.kind is each.POSITIONAL_OR_KEYWORD for each in parameters
        ),
    }
    for demand, is_met in demands.items():
        if not is_met:
            raise CourseError(f"{demand}.")
    return said


def _call(function: Any, case: Case) -> Any:
    with redirect_stdout(io.StringIO()):
        return function(*values.as_sent(case).values())


def _plain(value: Any, what: str) -> Any:
    sent = values.as_sent(value)
    if kinds := [leaf.kind for leaf in values.pieces(sent) if isinstance(leaf, wire.Opaque)]:
        raise CourseError(
            f"{what} holds a `{kinds[0]}`. Only numbers, strings, lists, tuples, dicts and arrays "
            "can pass to and from a student's code."
        )
    return sent


def _import_the_finished_library() -> None:
    """So that `from knnlib.distances import euclidean` means the course's, and nobody's stubs."""
    sys.path.insert(0, str(reference.SOLUTIONS))
    try:
        importlib.import_module("knnlib")
    finally:
        sys.path.remove(str(reference.SOLUTIONS))
