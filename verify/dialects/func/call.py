"""`func.call`."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts, Unmodelled
from verify.dialects.core import CoreOp
from verify.ir.elements import Element
from verify.ir.ssa import workspace
from verify.semantics.accesses import run_with_own_stack
from verify.semantics.calls import call
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Lane, Position, Tensor
from verify.semantics.unknown_values import arbitrary
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import all_of, ite


class ProvedCallee(str):
    """The name of a function that is not read, since it has a proof of its own. That takes all NaNs as equal."""


def _with_any_nan(tensor: Tensor, other: Tensor, element: Element) -> Tensor:
    """Where both have a NaN, it has that of `other`."""

    def at(position: Position) -> Lane:
        own, bits = tensor.at(position), other.at(position).bits
        return Lane(ite(element.holds_alike(own.bits, bits), bits, own.bits), own.poison)

    return evolve(tensor, at=at)


class _Callee(Field):
    """A copy of the function's body, or its name if it is only declared."""

    holds = "text"

    def unknown(self, draft: Draft) -> Any:
        if draft.fresh.prefix:
            raise Unsupported("a call that defines an operand is not followed, since its effects would stay")
        ir_context().note_bound("callee", "one that is only declared")
        return "callee"

    def read(self, parts: Parts) -> Any:
        expect("callee" in parts.attributes, "func.call needs a callee that is not null")
        callee = parts.attributes["callee"]
        return callee.removeprefix("@") if type(callee) is str else callee


class CallOp(CoreOp):
    """A call of a function by its name."""

    name = "func.call"
    takes, bounds_lists, ignored = Takes.ANYTHING, True, ("no_inline",)
    callee = _Callee("callee")
    arg_attrs, res_attrs = Unmodelled("arg_attrs"), Unmodelled("res_attrs")

    @property
    def effects(self) -> Effects:
        return Effects.ORDERED if isinstance(self.callee, str) else Effects.NONE

    @property
    def reveals_nan_bits(self) -> bool:
        return isinstance(self.callee, str)

    def verify(self) -> None:
        declared = workspace().root
        if not isinstance(declared, CallOp) or declared.callee != self.callee:
            raise Unsupported(f"a new call of @{self.callee}, whose declaration is not known")
        for own, theirs in ((list(self.operands), list(declared.operands)), (self.results, declared.results)):
            same = len(own) == len(theirs) and all_of(a.type == b.type for a, b in zip(own, theirs, strict=True))
            self.expect(same, "needs the types of its callee")

    def execute(self, run: Execution) -> list[Tensor]:
        if not isinstance(self.callee, str):
            return run_with_own_stack(run, self.callee, [run[value] for value in self.operands])
        types = [value.type for value in self.results]
        results = call(run, self.callee, list(self.operands), types)
        for place, type_ in enumerate(types if isinstance(self.callee, ProvedCallee) and not run.is_source else ()):
            if type_.element.is_float | type_.element.is_complex_float:
                key = Key("NaN of", self.callee, str(place))
                other = arbitrary(key, type_, [run.state.calls], 0, results[place].shape)
                results[place] = _with_any_nan(results[place], other, type_.element)
        return results

    def print(self, printer: Printer) -> str:
        type_ = f"({types_of(self.operands)}) -> ({types_of(self.results)})"
        printer.declarations.setdefault(self.callee, type_)
        return f"{self.name} @{self.callee}({printer.names(self.operands)}) : {type_}"
