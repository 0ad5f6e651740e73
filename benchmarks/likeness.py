"""How often honest classes are flagged, and how often a copy planted in one is found."""

import argparse
import ast
import random
import re
import tomllib
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from textwrap import dedent, indent

from knncourse import reference
from knncourse.build.notebooks import model_answers, student_notebook
from knncourse.cells import graded_cells, is_question
from knncourse.classroom.likeness.comparison import Paper, Setting, compare
from knncourse.course import built_in
from tests.catalogue import answers

CLASSES = {8: 40, 30: 24, 200: 8}
"""How many of each size."""
WAYS = tomllib.loads(Path(__file__).with_name("honest_work.toml").read_text("utf-8"))


@cache
def assignment(lesson):
    notebook = student_notebook(lesson).cells
    questions = {
        name: notebook[notebook.index(cell) - 1].source
        for name, cell in graded_cells(notebook)
        if is_question(cell)
    }
    models = {name: model_answers()[name].partition("**Rubric")[0] for name in questions}
    setting = Setting.of(lesson, reference.stubbed(lesson.file), notebook, questions)
    return setting, Paper((), reference.unmarked(lesson.file), models)


def module(bodies):
    return "".join(f"def {name}():\n{indent(body, '    ')}\n" for name, body in bodies.items())


def varied(lesson, rng, name):
    """Made of small independent choices."""

    def pick(choices):
        return rng.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])[0]

    def written(item):
        return re.sub(r"(?s)<<(.*?)>>", lambda m: pick(re.split(r" ?\| ?", m[1])), pick(WAYS[item]))

    setting = assignment(lesson)[0]
    bodies = {exercise: written(exercise) for exercise in setting.exercises}
    return Paper((name,), module(bodies), {each: written(each) for each in setting.questions})


@cache
def right_answers(exercise):
    return [each for each in answers() if each.exercise == exercise and not each.mistake]


def catalogued(lesson, rng, name):
    """Each function is one of the few right answers in the catalogue, so matches abound."""
    chosen = [rng.choice(found) for e in lesson.exercises if (found := right_answers(e.name))]
    above = "".join(f"{dedent(each.above)}\n" for each in chosen)
    return Paper((name,), above + module({each.exercise: dedent(each.body) for each in chosen}))


def disguised(paper, name):
    """Every variable has another name, and the comments and the layout are gone."""
    tree = ast.parse(paper.module)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in names:
        node.id += "_2" * (node.id in assigned)
    return replace(paper, authors=(name,), module=ast.unparse(tree))


def trial(lesson, make, size, seed):
    rng = random.Random(f"{lesson.name} {size} {seed}")
    setting, published = assignment(lesson)
    honest = [make(lesson, rng, f"s{number:03}") for number in range(size)]
    found = compare(setting, published, honest)
    counts = Counter(classes=1, students=size, alarmed=bool(found))
    counts["flagged"] = len({name for each in found for name in each.left + each.right})
    copies = {
        "solution": disguised(replace(published, answers={}), "copy"),
        "model answer": replace(make(lesson, rng, "copy"), answers=published.answers),
        "classmate": disguised(honest[0], "copy"),
    }
    for kind, copy in copies.items():
        found = compare(setting, published, [*honest, copy])
        counts[kind] = any("copy" in each.left + each.right for each in found)
    return counts


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    course = built_in()
    print("| Class | Size | Classes with a false alarm | Honest students flagged ", end="")
    print("| Solution found | Model answer found | Classmate's copy found |")
    print("| --- " * 7 + "|")
    for make, lessons in ((varied, map(course.lesson, "15")), (catalogued, course.lessons[:8])):
        lessons = list(lessons)
        for size, count in CLASSES.items():
            seeds = range(count // len(lessons))
            n = sum((trial(each, make, size, s) for each in lessons for s in seeds), Counter())
            shares = [
                f"{n[kind]} of {n['classes']}" for kind in ("solution", "model answer", "classmate")
            ]
            row = [make.__name__, size, f"{n['alarmed']} of {n['classes']}"]
            row += [f"{n['flagged']} of {n['students']}", *shares]
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
