"""Whether rules predict a fault anywhere in a function, at once or after other rewrites.

A pass does more than one rewrite of one op. It also folds the op's operands, and goes on from what it has built.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain

from attrs import evolve

from verify.asm.syntax import parse
from verify.base.context import entered
from verify.base.errors import Unsupported
from verify.base.releases import MAIN, Release, ordinal
from verify.definition.op import Op
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.frontends.rules.application import Application
from verify.frontends.rules.variant import Subject
from verify.ir.attributes import Attribute, Form
from verify.ir.schema import OpSchema, ValueSchema
from verify.ir.ssa import Block, Operation, Value, Workspace
from verify.ir.type_sets import EVERY_TYPE
from verify.prove.confirmation import ConcreteRun
from verify.reproduce.prediction import as_released
from verify.semantics.execution import Takes
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word

RulesFor = Callable[[str], Sequence[Subject]]
"""Gives the rules that match an op of some name."""

_MAX_DEPTH = 6
_MAX_REWRITES = 256
"""In all orders together. A search that stops here has predicted nothing, and the failure is shown."""


_FOREIGN_CONSTANTS = ("emitc.constant", "llvm.mlir.undef")
"""What the printer writes for an attribute of another dialect."""


class _ForeignConstant(Op):
    """No rule can read its attribute, so any value will do."""

    name, takes, ignored = _FOREIGN_CONSTANTS[0], Takes.ELEMENTS, ("value",)

    def constant_result(self) -> Attribute:
        return Attribute(self.type, integer(Form.FOREIGN), lambda _: Word.of(self.type.element.width, 0))


_ForeignConstant.define({MAIN: OpSchema(_ForeignConstant.name, "", (), (ValueSchema("result", EVERY_TYPE),))})


def _live(body: Block) -> tuple[list[Operation], list[Value]]:
    """The ops that have no results or that the results depend on, and the values that those have."""
    ops: dict[int, Operation] = {}
    values = list(body.yielded)

    def add(op: Operation) -> None:
        ops[id(op)] = op
        uses = chain(op.uses(), *(block.uses() for block in op.blocks()))
        values.extend([*op.results, *(operand for _, operand in uses)])

    for each in (own for own in body.ops if not own.results):
        add(each)
    for value in values:
        if (op := value.resolved().producer) is not None and id(op) not in ops:
            add(op)
    return list(ops.values()), [*values, *(value.resolved() for value in values)]


@contextmanager
def _replaced(op: Operation, replacements: Sequence[Value]) -> Iterator[None]:
    for result, replacement in zip(op.results, replacements, strict=True):
        result.replacement = replacement
    try:
        yield
    finally:
        for result in op.results:
            result.replacement = None


class _Cascade:
    def __init__(self, body: Block, rules_for: RulesFor, release: Release) -> None:
        self._body, self._rules_for, self._release = body, rules_for, release
        self._rewrites = 0

    def _run_on(
        self, subject: Subject, op: Operation, around: Sequence[Value], dropped: frozenset[str]
    ) -> ConcreteRun[Application]:
        return ConcreteRun(
            evolve(subject.variant(dropped), root=op, around=around), Model(), self._release, compares=False
        )

    def reaches_fault(self, depth: int = 0) -> bool:
        """In any order of the rewrites, since no rule says which comes first."""
        rewrites = []
        ops, values = _live(self._body)
        for op in ops:
            for subject in self._rules_for(op.name):
                run = as_released(subject, self._release, partial(self._run_on, subject, op, values))
                if run.violation:
                    return True
                if run.trial.fired and (replacements := run.trial.statement.replacements):
                    rewrites.append((op, replacements))
        for op, replacements in rewrites if depth < _MAX_DEPTH else ():
            self._rewrites += 1
            with _replaced(op, replacements):
                if self._rewrites <= _MAX_REWRITES and self.reaches_fault(depth + 1):
                    return True
        return False


def leads_to_fault(generic: str, ops: Mapping[str, type[Operation]], rules_for: RulesFor, release: Release) -> bool:
    """Of one function in generic form. Nothing is predicted of one that the model cannot read."""
    program = Program(parse(generic), "")
    known = {**ops, **dict.fromkeys(_FOREIGN_CONSTANTS, _ForeignConstant)}

    def search() -> bool:
        with entered(Workspace(registry=ops, release=ordinal(release))), suppress(Unsupported):
            reader = FunctionReader(program, program.definitions[0], known, ())
            body = reader.read()
            return not reader.unmodelled and _Cascade(body.block, rules_for, release).reaches_fault()
        return False

    return run_concretely(search, Model()).result
