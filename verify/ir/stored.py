"""How MLIR holds an attribute of an op, where the name and the type of its field do not say."""

from __future__ import annotations

from attrs import frozen


@frozen
class Stored:
    field: str
    name: str
    """As in the generic form."""
    storage: str
    """Its C++ class, without namespaces."""
    is_optional: bool = False
    presence: str | None = None
    """The field that says whether the op has it."""
