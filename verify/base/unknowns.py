"""The kinds of unknown that more than their maker must recognise."""

from __future__ import annotations

from enum import StrEnum

from verify.smt.terms.symbols import Key


class Unknown(StrEnum):
    """The `kind` of a `Key`."""

    OWN = ""
    """An element of the value at its path, or the attribute there."""
    RELEASE = "release"

    CONTAINER = "container"
    RANK = "rank"
    SIZE = "size"
    DYNAMIC = "dynamic"
    SCALABLE = "scalable"
    ENCODING = "encoding"
    FAMILY = "family"
    WIDTH = "width"
    FORM = "form"

    PRODUCER = "comes_from"
    """Its argument is the name of an op."""
    SAME = "same_value"
    """Its argument is the path of another value."""
    WIRING = "wiring"
    """Any other fact about how ops are connected or written."""
    UNUSUAL = "unusual"

    POISON = "poison"
    RUNTIME_RANK = "runtime_rank"
    RUNTIME_SIZE = "runtime_size"
    VSCALE = "vscale"
    ALIASING = "aliasing"
    ADDRESS = "address"
    OFFSET = "offset"
    STRIDE = "stride"
    SLACK = "slack"
    """How far an allocation goes on past the last element of its memref."""
    NEVER_RETURNS = "never_returns"
    CHOICE = "choice"
    """What an op of the target chooses, and an op of the source that mirrors it."""
    SOURCE_CHOICE = "source_choice"


def key_of(path: str) -> Key:
    return Key(Unknown.OWN, path)
