"""The odd things that a fault may need of its input. A team may not care about some, and assume them away."""

from __future__ import annotations

from enum import StrEnum


class Need(StrEnum):
    """As `needs` lists it, and `--assume-no` takes it. Each docstring is a row of the manual."""

    POISON = "poison"
    """A poison constant, or a poison element."""
    EMPTY = "empty"
    """A size of 0."""
    SIGNED_ZERO = "signed-zero"
    """A negative zero, or results that differ only in the sign of a zero."""
    NON_FINITE = "non-finite"
    """A NaN or an infinity, or values from which the source computes one."""
    I0 = "i0"
    """The integer type of zero bits."""
    HUGE = "huge"
    """A size or an index past 2^32: in a type, a value, or an attribute such as a static offset."""
    MIXED_SHAPES = "mixed-shapes"
    """An op whose types need only be compatible, and do differ in shape, as `tensor<?xi8>` and `tensor<2xi8>` do."""
    ENCODING = "encoding"
    """A tensor with an encoding."""
    SPARSE = "sparse"
    """A sparse constant."""
    RESOURCE = "resource"
    """A `dense_resource` constant."""
    FOREIGN_CONSTANT = "foreign-constant"
    """A constant whose attribute belongs to another dialect, such as `#llvm.undef`."""
    ALIASING = "aliasing"
    """Memref arguments or globals that overlap."""
    UNDEFINED_SOURCE = "undefined-source"
    """A source that has undefined behaviour when it is run. A crash or invalid IR is still a fault there."""


HUGE = 1 << 32
