"""What C++ has beside the API's own objects. A null handle or pointer is `None`, and a `LogicalResult` a `Bool`."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum
from typing import Any

from attrs import define, frozen

from verify.base.faults import require
from verify.ir.attributes import Attribute
from verify.ir.schema import AttributeType
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.model.apfloat import APFloat
from verify.smt.terms.values import Int


class Opaque(Enum):
    """Things of which there is one, as far as a verdict goes."""

    CONTEXT = "context"
    LOCATION = "location"
    UNIT_ATTRIBUTE = "unit"


class BoolAttribute(Attribute):
    """A constant whose static type is `BoolAttr`, so that `getValue` gives a `bool`."""


class ShapedInterface(Type):
    """A type whose static class is `ShapedType`. Only there is the shape of an unranked type empty, and no crash."""


@frozen(eq=False)
class Double:
    """A `double` that depends on the input. One that does not is a `float`."""

    number: APFloat


@frozen(eq=False)
class Encoding:
    """That of a tensor type. Null is 0."""

    number: Int


@frozen(eq=False)
class Maybe:
    """`std::optional` or `FailureOr`."""

    held: Any = None
    declared: str | None = None
    """The type that it holds, unless it comes from a native."""

    def read(self) -> Any:
        require(self.held is not None, "an empty optional or FailureOr must not be read", latent=True)
        return self.held


@define(eq=False)
class Variable:
    """Also the pointer to it."""

    value: Any
    declared: str = "auto"
    is_writable: bool = True


@frozen(eq=False)
class Producer:
    """`value.getDefiningOp()`, before anything has asked which op that is."""

    value: Value
    may_be_null: bool = True


@frozen(eq=False)
class Function:
    """A lambda, or a function that is passed by its name."""

    call: Callable[..., Any]


def not_null(handle: Any) -> Any:
    require(handle is not None, "a null handle must not be used")
    return handle


def unqualified(name: str) -> str:
    """Without the namespaces whose contents are modelled. Any other stays, so that a namesake there has no model."""
    return re.sub(r"^(?:::)?(?:(?:mlir|llvm|std|arith|index|ub)::)*", "", name)


@frozen(eq=False)
class Stored:
    """An attribute that is an array, an affine map or some text."""

    type: AttributeType
    held: Any
    """As a rule in Python sees it."""
