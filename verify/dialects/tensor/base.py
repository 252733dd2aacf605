"""What the ops of the tensor dialect share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.dialects.core import CoreOp
from verify.semantics.execution import Takes


class TensorOp(CoreOp):
    """It only moves elements, and its lists are as long as some rank."""

    takes = Takes.ELEMENTS
    has_low_ranks = lists_hold_scalars = True
    renamed: ClassVar[Mapping[str, str]] = {"src": "source", "region": "body", "dynamicExtents": "dynamic_sizes"}
