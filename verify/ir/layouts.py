"""Where the elements of a memref lie, as far as its type says."""

from __future__ import annotations

from attrs import frozen

from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector


@frozen(eq=False)
class Layout:
    """`strided<[strides], offset: offset>`. Any of its numbers may be dynamic."""

    offset: Int64
    strides: SmallVector[Int64]
