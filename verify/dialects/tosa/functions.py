"""The elementwise ops that mean what the math dialect's do: the transcendental functions, and `tosa.clz`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar

from verify.dialects.core import define_each
from verify.dialects.tosa.broadcasting import Broadcast
from verify.dialects.tosa.elementwise import Elementwise
from verify.ir.ssa import Block, Value
from verify.ir.types import Type
from verify.model.attribute_builders import one_attr
from verify.model.rewriter import Rewriter, built_block, create
from verify.semantics.execution import Execution
from verify.semantics.pointwise import Pointwise
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import Bool, all_of


def _sigmoid(x: Value) -> Any:
    one = Rewriter().constant(one_attr(x.type))
    return create("arith.divf", one, create("arith.addf", create("math.exp", create("arith.negf", x)), one))


_OF_FLOATS: Mapping[str, Callable[..., Any]] = {
    **{name: partial(create, f"math.{name}") for name in ("cos", "erf", "exp", "log", "rsqrt", "sin", "tanh")},
    "pow": partial(create, "math.powf"),
    "sigmoid": _sigmoid,
}


class _Lowered(Elementwise):
    """`lowering` builds the ops that give an element, and returns the last."""

    lowering: ClassVar[Callable[..., Any]]
    renamed: ClassVar[Mapping[str, str]] = {"input": "input1"}

    def has_meaning(self) -> Bool:
        return self.type.element.is_float

    @cached_property
    def _body(self) -> Block | None:
        element = self.type.element
        if not (self.has_meaning() & all_of(value.type.element.equals(element) for value in self.inputs)):
            return None
        arguments = [Value(Type.of_element(element), f"{self.label}.arg{n}") for n in range(len(self.inputs))]
        return built_block(arguments, lambda: [type(self).lowering(*arguments).result])

    def lowerings(self) -> list[Block]:
        return [] if self._body is None else [self._body]

    def execute(self, run: Execution) -> list[Tensor]:
        self.restrict_to_arithmetic()
        read = Broadcast([run[value] for value in self.inputs], self.type)
        run.undefined_if(~read.is_legal, f"the shapes of {self.name} do not broadcast")
        if self._body is None:
            return self.without_meaning(run)
        pointwise = Pointwise(run, self._body, read.shape, read.lanes)
        pointwise.note_hazards(f"{self.name} is undefined")
        return pointwise.results()


define_each(_Lowered, "tosa", "lowering", _OF_FLOATS)


class ClzOp(_Lowered):
    """The number of zeros above the highest bit that is set."""

    name, lowering = "tosa.clz", staticmethod(partial(create, "math.ctlz"))

    def has_meaning(self) -> Bool:
        return ~self.type.element.is_float
