"""The cases of a part. They are made once, since a whole class is given the same ones."""

import hashlib
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from knncourse.judge.display import size
from knncourse.judge.model import Case, Part
from knncourse.worker import wire


class ReadyCase(dict[str, Any]):
    """A case, with what is worth working out only once. It must not be changed."""

    @cached_property
    def packed(self) -> bytes:
        return wire.pack(list(self.values()))

    @cached_property
    def size(self) -> int:
        return size(list(self.values()))

    @cached_property
    def accepted(self) -> set[bytes]:
        """The digests of answers that have been verified."""
        return set()


def ready(case: Case) -> ReadyCase:
    return case if isinstance(case, ReadyCase) else ReadyCase(case)


@lru_cache(maxsize=120)
def cases_of(part: Part, key: str) -> tuple[ReadyCase, ...]:
    # Hashed, so that inputs shown in feedback give away neither the seed nor other inputs.
    seed = int.from_bytes(hashlib.sha256(key.encode()).digest())
    return tuple(map(ready, part.cases(np.random.default_rng(seed))))
