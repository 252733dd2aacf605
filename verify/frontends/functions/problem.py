"""The problem that two functions with one signature pose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from attrs import define, evolve, field, frozen

from verify.base.context import entered
from verify.base.releases import ordinal
from verify.frontends.functions.blame import blamed
from verify.frontends.functions.reader import Read
from verify.frontends.functions.results import Witness
from verify.frontends.functions.witness import witness_of
from verify.ir.attributes import static_count
from verify.ir.elements import Family
from verify.ir.ssa import Workspace
from verify.ir.types import Type
from verify.prove.budgets import FULL, Budget
from verify.prove.known_types import ModeSearch
from verify.prove.problem import Problem, Sides, Statement
from verify.prove.results import Outcome
from verify.semantics.index_width import allow_narrow_index, choose_index_width
from verify.semantics.listings import Node
from verify.semantics.pairing import Pairing
from verify.smt.terms.paths import Run, resumed

_PASS_INDICES_ON = ("arith.constant", "arith.select", "ub.poison", "scf.if", "func.call")
_ENUMERATED, _MAX_ENUMERATED = 64, 1 << 16


def _is_index(type_: Type) -> bool:
    return bool(type_.element.has_family(Family.INDEX))


@frozen
class BothFunctions(Statement):
    """They are read once, and every run has the same."""

    pairing: Pairing
    has_narrow_index: bool

    def sides(self) -> Sides:
        if self.has_narrow_index:
            allow_narrow_index()
            choose_index_width()
        return Sides(self.pairing.source.body.block, self.pairing.target.body.block, self.pairing)


@define(kw_only=True, eq=False)
class FunctionProblem(Problem[BothFunctions]):
    """Only an unknown rank or the width of an index gives it more than one path."""

    has_open_types: ClassVar[bool] = False

    budget: Budget = FULL
    trusts_callees: bool = False
    """Then it can only be proved, since its callees are not what they really are."""
    _both: BothFunctions = field(init=False)
    _longest_constant: int = field(init=False)

    def workspace(self) -> Workspace:
        state = super().workspace()
        state.release = ordinal(self.releases[0])
        return state

    def statement(self) -> BothFunctions:
        return self._both

    @property
    def enumerated_elements(self) -> int:
        return min(max(self._longest_constant, _ENUMERATED), _MAX_ENUMERATED)

    def settle(
        self, read: Callable[[], tuple[Read, Read]], on_fault: Callable[[Outcome[Witness]], None] = lambda _: None
    ) -> Outcome[Witness]:
        """`read` gives the source and the target. Types can be looked at only within a run, so it is called here."""
        with resumed(Run()), entered(self.workspace()):
            source, target = read()
            pairing, unmodelled = Pairing(source.body, target.body), [*source.unmodelled, *target.unmodelled]
            nodes = [*pairing.source.nodes.values(), *pairing.target.nodes.values()]
            self._describe_scope([value.type for value in pairing.source.body.block.arguments], nodes)
            handlers = {
                node.name for node in nodes if any(_is_index(v.type) for v in (*node.operands, *node.op.results))
            }
            handlers -= set(_PASS_INDICES_ON)
            # Only the index dialect promises to hold at either width.
            self._both = BothFunctions(pairing, bool(handlers) and all(name.startswith("index.") for name in handlers))
            constants = (node.op.constant_result() for node in nodes if node.op.is_constant_like)
            listed = (each for each in constants if each.has_elements & ~each.is_splat)
            self._longest_constant = max((static_count(each.type).concrete() for each in listed), default=0)
            can_run = not (unmodelled or self.trusts_callees or source.has_own_arguments)
            search = ModeSearch(self, witness_of, self.budget, len(nodes), self._longest_constant, can_run)
            search.on_fault = lambda outcome: on_fault(evolve(outcome, scope=dict(self.bounds)))
            if unmodelled:
                self.bounds["ops without a model"] = ", ".join(sorted({each.syntax.name for each in unmodelled}))
            return evolve(
                blamed(search.settle(), source, target, search.modes.no_proof, search.modes.unrelated),
                scope=self.bounds,
            )

    def _describe_scope(self, arguments: Sequence[Type], nodes: Sequence[Node]) -> None:
        """What reading has noted is about the ops' verifiers, and no limit on the inputs."""
        self.bounds.clear()
        types = [*arguments, *(value.type for node in nodes for value in node.op.results)]
        if any(type_.is_unranked for type_ in types):
            self.bounds["rank"] = "any"
        if any(type_.is_shaped & (~type_.has_static_shape | type_.is_scalable) for type_ in types):
            self.bounds["size"] = "any"
        if any(map(_is_index, types)):
            self.bounds["index"] = "64 bits"
