"""Whether rules predict a fault anywhere in a function, at once or after other rewrites.

A pass does more than one rewrite of one op. It also folds the op's operands, and goes on from what it has built.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Self

from verify.asm.syntax import parse
from verify.base.context import Context, entered
from verify.base.errors import Unsupported
from verify.base.releases import Release, ordinal
from verify.dialects import readers
from verify.dialects.arith.constant import ConstantOp
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.frontends.rules.application import Application
from verify.frontends.rules.trial import Subject, Trial
from verify.ir.attributes import Attribute, Form
from verify.ir.blocks import Block
from verify.ir.operation import Operation
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.prove.concrete import ConcreteRun
from verify.reproduce.prediction import RewriteOnly, as_released
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.symbols import Model
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word

RulesFor = Callable[[str], Sequence[Subject]]
"""Gives the rules that match an op of some name."""

_MAX_DEPTH = 6
_MAX_REWRITES = 256
"""In all orders together. A search that stops here has predicted nothing, and the failure is shown."""


class _ForeignConstant(ConstantOp):
    """What the printer writes for an attribute of another dialect. No rule can read one, so any value will do."""

    names = ("emitc.constant", "llvm.mlir.undef")

    @classmethod
    def read(cls, op: Reading) -> Self:
        op.ignore("value")
        [type_] = op.result_types
        return cls([type_], value=Attribute(type_, integer(Form.FOREIGN), lambda _: Word.of(type_.element.width, 0)))


def _live(body: Block) -> tuple[list[Operation], list[Value]]:
    """The ops that the results depend on, and the values that those have."""
    ops: dict[int, Operation] = {}
    values = list(body.yielded)
    for value in values:
        if (op := value.resolved().producer) is not None and id(op) not in ops:
            ops[id(op)] = op
            uses = chain(op.uses(), *(block.uses() for block in op.blocks()))
            values += [*op.results, *(operand for _, operand in uses)]
    return list(ops.values()), [*values, *(value.resolved() for value in values)]


class _RunOn(ConcreteRun):
    def __init__(
        self, subject: Subject, dropped: frozenset[str], release: Release, op: Operation, values: Sequence[Value]
    ) -> None:
        self._application = Application(subject.rule, op, values)
        super().__init__(subject, dropped, Model(), release)

    def _trial(self, subject: Subject, dropped: frozenset[str]) -> Trial:
        trial = RewriteOnly(subject, dropped)
        trial.application = self._application
        return trial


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

    def reaches_fault(self, depth: int = 0) -> bool:
        """In any order of the rewrites, since no rule says which comes first."""
        rewrites = []
        ops, values = _live(self._body)
        for op in ops:
            for subject in self._rules_for(op.name):
                run = as_released(subject, self._release, lambda off: _RunOn(subject, off, self._release, op, values))
                if run.violation:
                    return True
                if run.trial.fired and (replacements := run.trial.application.replacements):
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
    known = {**ops, **readers(), **dict.fromkeys(_ForeignConstant.names, _ForeignConstant)}

    def search() -> bool:
        with entered(Context(ops, release=ordinal(release))), suppress(Unsupported):
            body = FunctionReader(program, program.definitions[0], known, ()).read()
            return _Cascade(body.block, rules_for, release).reaches_fault()
        return False

    return run_concretely(search, Model()).result
