"""Imports `knnlib` from one folder, always from its source, with any loans put in place."""

import sys
from collections.abc import Mapping, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple


class Loan(NamedTuple):
    """The course's version of some functions in one module, used in place of the student's."""

    source: str
    names: tuple[str, ...]
    whole: bool
    """Whether to leave out the student's file altogether, because it cannot be imported."""
    stubs: tuple[str, ...] = ()
    """The exercises that are not lent. A lent function calls the student's versions of these."""


Loans = Mapping[str, Loan]
"""Loans by module, such as `knnlib.distances`."""


def is_knnlib(module: str) -> bool:
    return module.partition(".")[0] == "knnlib"


def use_knnlib(folder: Path, loans: Loans) -> None:
    """Make `import knnlib` mean `folder`, and forget whatever it meant before."""
    sys.meta_path[:] = [
        _Finder(folder, loans),
        *(finder for finder in sys.meta_path if not isinstance(finder, _Finder)),
    ]
    for name in [name for name in sys.modules if is_knnlib(name)]:
        del sys.modules[name]


class _Finder(MetaPathFinder):
    def __init__(self, folder: Path, loans: Loans) -> None:
        self.folder, self.loans = folder, loans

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
            loader=_Loader(name, str(file), self.loans.get(name)),
            submodule_search_locations=[str(place)] if is_package else None,
        )


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, loan: Loan | None) -> None:
        super().__init__(name, path)
        self.loan = loan

    def get_code(self, name: str) -> CodeType:
        # Cached bytecode is matched by size and time to the second, so a quick edit can fool it.
        file = Path(self.path)
        source = file.read_bytes() if file.exists() else b""
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        if not (self.loan and self.loan.whole):
            super().exec_module(module)
        if self.loan:
            lent = vars(module) if self.loan.whole else dict(vars(module))
            exec(compile(self.loan.source, f"<the course's {self.name}>", "exec"), lent)
            lent |= {name: own for name, own in vars(module).items() if name in self.loan.stubs}
            vars(module).update({name: lent[name] for name in self.loan.names})
