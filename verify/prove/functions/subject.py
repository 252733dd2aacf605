"""A pair of functions, and how to run it in some mode."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from verify.base.context import DEFAULT_MAX_RANK, Context, entered
from verify.base.releases import Release, ordinal
from verify.dialects.arith.index_width import allow_narrow_index, choose_index_width
from verify.ir.attributes import static_count
from verify.ir.elements import Family
from verify.ir.function import Body
from verify.ir.operation import Operation
from verify.ir.types import Type
from verify.prove.functions.comparison import Comparison
from verify.prove.functions.inputs import is_source_choice
from verify.prove.functions.mode import Mode
from verify.prove.prover import Prover
from verify.semantics.pairing import Pairing
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Explorer, Path, PathEnds, Run, current, resumed
from verify.smt.terms.symbols import Role, Symbol

T = TypeVar("T")

_EXPANSION_LIMIT = 1024
_PASS_INDICES_ON = ("arith.constant", "arith.select", "ub.poison", "scf.if", "func.call")


def _is_index(type_: Type) -> bool:
    return bool(type_.element.has_family(Family.INDEX))


class Subject:
    def __init__(
        self,
        read: Callable[[], tuple[Body, Body]],
        ops: Mapping[str, type[Operation]],
        release: Release,
        max_rank: int | None = None,
    ) -> None:
        """`read` gives the source and the target, which have one signature."""
        self._ops = ops
        self._release = ordinal(release)
        self._max_rank = DEFAULT_MAX_RANK if max_rank is None else max_rank
        self.bounds: dict[str, str] = {}
        self._explorer = Explorer(Prover().proves)
        with self.between_runs():
            self.pairing = Pairing(*read())
            self._describe_scope()

    def _context(self) -> Context:
        return Context(self._ops, self._max_rank, self.bounds, release=self._release, names_values=False)

    @contextmanager
    def between_runs(self) -> Iterator[None]:
        """Types can be looked at only within a run."""
        with resumed(Run()), entered(self._context()):
            yield

    def _describe_scope(self) -> None:
        self.bounds.clear()
        arguments = [value.type for value in self.pairing.source.body.block.arguments]
        nodes = [*self.pairing.source.nodes.values(), *self.pairing.target.nodes.values()]
        self.size = len(nodes)
        types = [*arguments, *(value.type for node in nodes for value in node.op.results)]
        if any(type_.is_unranked for type_ in types):
            self.bounds["rank"] = "any"
        if any(type_.is_shaped & (~type_.has_static_shape | type_.is_scalable) for type_ in types):
            self.bounds["size"] = "any"
        handlers = {node.name for node in nodes if any(_is_index(v.type) for v in (*node.operands, *node.op.results))}
        handlers -= set(_PASS_INDICES_ON)
        # Only the index dialect promises to hold at either width.
        self._has_narrow_index = bool(handlers) and all(name.startswith("index.") for name in handlers)
        if any(map(_is_index, types)):
            self.bounds["index"] = "64 bits"
        self.has_shaped_poison = any(node.name == "ub.poison" and node.op.type.is_shaped for node in nodes)
        shaped = (node.op for node in nodes if node.op.results and node.op.results[0].type.is_shaped)
        constants = (op.constant_result() for op in shaped)
        listed = (each for each in constants if each.has_elements & ~each.is_splat)
        self.longest_constant = max((static_count(each.type).concrete() for each in listed), default=0)

    def _unknown(self, mode: Mode, symbol: Symbol, *args: Term) -> Term:
        assert mode.inputs is not None
        if mode.fixes_only_shapes:
            is_fixed = symbol.role in (Role.SIZE, Role.RANK, Role.CHOICE) or mode.inputs.gives(symbol.name)
        else:
            is_fixed = symbol.role is not Role.INTERNAL and not (mode.opens_choices and is_source_choice(symbol))
        return mode.inputs.term(symbol, *args) if is_fixed else t.apply(symbol, *args)

    def paths(self, mode: Mode, examine: Callable[[Comparison], T]) -> Iterator[Path[T | None]]:
        """What `examine` makes of each. Only an unknown rank or index width gives more than one."""

        def run() -> T | None:
            if mode.inputs is not None:
                current().unknown, current().expansion_limit = partial(self._unknown, mode), _EXPANSION_LIMIT
            try:
                with entered(self._context()):
                    if self._has_narrow_index:
                        allow_narrow_index()
                        choose_index_width()
                    return examine(Comparison(self.pairing, mode))
            except PathEnds:
                return None

        return self._explorer.paths(run)
