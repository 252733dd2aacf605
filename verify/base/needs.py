"""The odd things that a fault may need of its input. A team may not care about some, and assume them away."""

from __future__ import annotations

from enum import StrEnum


class Need(StrEnum):
    """As `needs` lists it, and `--assume-no` takes it. `docs/commands.md` says what each covers."""

    POISON = "poison"
    EMPTY = "empty"
    SIGNED_ZERO = "signed-zero"
    NON_FINITE = "non-finite"
    I0 = "i0"
    HUGE = "huge"
    MIXED_SHAPES = "mixed-shapes"
    ENCODING = "encoding"
    SPARSE = "sparse"
    RESOURCE = "resource"
    FOREIGN_CONSTANT = "foreign-constant"
    ALIASING = "aliasing"
    UNDEFINED_SOURCE = "undefined-source"


HUGE = 1 << 32
