"""Imports `knnlib` from one folder, always from its source, with any loans put in place.

A module is run a statement at a time. One that cannot be read, or that raises, is skipped, so a
slip costs only what depends on it.
"""

import __future__

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

from knncourse.worker.statements import Unreadable, read_statements


class Loan(NamedTuple):
    """The course's version of some functions in one module, used in place of the student's."""

    source: str
    """It also supplies whatever the student's module has lost."""
    names: tuple[str, ...]
    stubs: tuple[str, ...] = ()
    """The exercises that are not lent. A lent function calls the student's versions of these."""


Loans = Mapping[str, Loan]
"""Loans by module, such as `knnlib.distances`."""


@dataclass(frozen=True)
class Statement:
    """One at the top level of a module."""

    file: str
    """Within the workspace, such as `knnlib/scan.py`."""
    line: int
    code: CodeType | SyntaxError
    names: tuple[str, ...]
    """What it is meant to define."""
    is_definition: bool


skipped: list[tuple[Statement, BaseException]] = []
"""What has been left out since `use_knnlib`, and why."""


def cause_of(error: BaseException) -> BaseException | None:
    """What a skipped statement raised, if this error comes of its being skipped."""
    name = error.name if isinstance(error, NameError | AttributeError) else None
    causes = (why for statement, why in skipped if why is error or name in statement.names)
    return next(causes, None)


def is_knnlib(module: str) -> bool:
    return module.partition(".")[0] == "knnlib"


def use_knnlib(
    folder: Path, loans: Loans, before: Callable[[Statement], None] = lambda _: None
) -> None:
    """Make `import knnlib` mean `folder`, and forget whatever it meant before."""
    sys.meta_path[:] = [
        _Finder(folder, loans, before),
        *(finder for finder in sys.meta_path if not isinstance(finder, _Finder)),
    ]
    for name in [name for name in sys.modules if is_knnlib(name)]:
        del sys.modules[name]
    skipped.clear()


@dataclass
class _Finder(MetaPathFinder):
    folder: Path
    loans: Loans
    before: Callable[[Statement], None]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not is_knnlib(name):
            return None
        place = self.folder.joinpath(*name.split(".")[1:])
        is_package = place.is_dir()
        file = place / "__init__.py" if is_package else place.with_suffix(".py")
        if not (is_package or file.is_file() or name in self.loans):
            # Returning None would let Python go on to some other copy of knnlib.
            raise ModuleNotFoundError(f"there is no file {name.replace('.', '/')}.py", name=name)
        return spec_from_file_location(
            name,
            file,
            loader=_Loader(name, str(file), self),
            submodule_search_locations=[str(place)] if is_package else None,
        )


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, finder: _Finder) -> None:
        super().__init__(name, path)
        self.finder = finder

    def exec_module(self, module: ModuleType) -> None:
        # Cached bytecode is matched by size and time to the second, so a quick edit can fool it.
        path, scope = Path(self.path), vars(module)
        source = path.read_bytes() if path.exists() else b""
        file = f"knnlib/{path.relative_to(self.finder.folder).as_posix()}"
        for statement in _compiled(source, self.path, file):
            try:
                self.finder.before(statement)
                if isinstance(statement.code, SyntaxError):
                    raise statement.code.with_traceback(None)
                exec(statement.code, scope)
            except (Exception, SystemExit) as error:
                skipped.append((statement, error))
                if statement.is_definition:
                    scope[statement.names[0]] = _raising(error)
        if loan := self.finder.loans.get(self.name):
            lent = dict(scope)
            exec(compile(loan.source, f"<the course's {self.name}>", "exec"), lent)
            lent |= {name: own for name, own in scope.items() if name in loan.stubs}
            lost = {name for each, _ in skipped if each.file == file for name in each.names}
            scope |= {name: lent[name] for name in (*loan.names, *lost) if name in lent}
            scope |= {name: value for name, value in lent.items() if name not in scope}


def _raising(error: BaseException) -> Callable[..., NoReturn]:
    """Stands for a function that could not be defined, so that the rest can still import it."""
    frames = error.__traceback__

    def undefined(*args: Any, **kwargs: Any) -> NoReturn:
        raise error.with_traceback(frames)

    return undefined


@lru_cache(maxsize=64)
def _compiled(source: bytes, path: str, file: str) -> list[Statement]:
    statements, flags = [], 0
    for node in _one_import_each(read_statements(source, path)):
        code: CodeType | SyntaxError
        if isinstance(node, Unreadable):
            code, defined = node.error, node.name
        else:
            defined = node.name if isinstance(node, ast.FunctionDef | ast.ClassDef) else None
            try:
                code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
            except SyntaxError as error:
                code = error
        names = (defined,) if defined else tuple(_names_bound(node))
        statements.append(Statement(file, node.lineno, code, names, bool(defined)))
    return statements


def _one_import_each(nodes: list[ast.stmt | Unreadable]) -> Iterator[ast.stmt | Unreadable]:
    """So that one name that cannot be imported does not take the others with it."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield single
        else:
            yield node


def _names_bound(statement: ast.stmt | Unreadable) -> Iterator[str]:
    for node in () if isinstance(statement, Unreadable) else ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
