"""The course's own answers to an exercise, right and wrong, run in the place of a student's."""

from contextlib import suppress
from functools import cached_property
from textwrap import dedent, indent

from knncourse.judge.evidence import same
from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.model import Mistake
from knncourse.judge.repair.code import Unit, unit_of
from knncourse.judge.trial import Failure
from knncourse.source import function_source, with_stubs


class Examples:
    def __init__(self, experiments: Experiments, module: str) -> None:
        """`module` is the course's finished one."""
        self.experiments, self.exercise, self.module = experiments, experiments.exercise, module

    @cached_property
    def units(self) -> list[Unit]:
        """The solution and each mistake's example, unless they are an instructor's secret."""
        if self.exercise.stub:
            return []
        solution = function_source(self.module, self.exercise.name)
        return [unit_of(1, text) for text in (solution, *map(self._text, self.exercise.mistakes))]

    def rules_out(self, mistake: Mistake, failure: Failure) -> bool:
        """A mistake whose own example passes the case cannot be why the student's code fails it."""
        has_example = mistake.example and mistake in self.exercise.mistakes
        return bool(has_example) and not self._try(mistake, failure).failure

    def answers_alike(self, mistake: Mistake, failure: Failure) -> bool:
        if not mistake.example:
            return False
        answers = (failure.reply.value, self._try(mistake, failure).reply.value)
        with suppress(ValueError, TypeError):  # They are of forms that cannot be compared.
            return same(*map(self.exercise.answer_in, answers))
        return False

    def _try(self, mistake: Mistake, failure: Failure) -> Sample:
        runner = self.experiments.runner
        runner.restart()
        example = self.experiments.running([(1, self._text(mistake))])
        sample = example.sample(failure.part, failure.case)
        runner.holds_secrets = True
        runner.restart()
        return sample

    def _text(self, mistake: Mistake) -> str:
        stub = function_source(with_stubs(self.module), self.exercise.name)
        heading = stub[: stub.rindex("    raise NotImplementedError")]
        return heading + indent(dedent(mistake.example), "    ")
