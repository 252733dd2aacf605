"""linalg's ops also take memrefs, which they write to. That needs a model of memory, and there is none."""

from __future__ import annotations

from verify.base.context import ir_context
from verify.symbolic.source import Fresh


def note_no_memrefs(fresh: Fresh) -> None:
    """An op below the root has a result, and so takes no memref anyway."""
    if not fresh.prefix:
        ir_context().note_bound("containers", "no memrefs")
