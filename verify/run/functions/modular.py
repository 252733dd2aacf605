"""Proves a function without reading callees that have proofs of their own, so that a deep chain of calls is read once.

Such a call is taken as one of a declaration. If both sides make the same calls, and each callee of the target refines
the source's, then so does the caller.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from attrs import evolve

from verify.frontends.functions.results import Pair
from verify.prove.results import Finding, Outcome, Verdict

_SHALLOW = 4
"""A callee that leads no deeper than this is simply read."""


class CallGraph:
    """Of some pairs. It is empty if they call each other in a circle."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        own = {pair.source.entry: pair for pair in pairs}
        callees = {
            pair: [own[each] for each in pair.source.program.named_by(pair.source.entry) if each in own]
            for pair in pairs
        }
        try:
            order = list(TopologicalSorter(callees).static_order())
        except CycleError:
            order = []
        depths: dict[Pair, int] = {}
        self._trusted: dict[Pair, list[Pair]] = {}
        for pair in order:
            depths[pair] = 1 + max((depths[each] for each in callees[pair]), default=0)
            # A callee's proof takes for granted how its memrefs may overlap, which its caller need not honour.
            deep = (
                each
                for each in callees[pair]
                if depths[each] > _SHALLOW and "memref<" not in each.source.entry.signature
            )
            trusted = [each for each in deep if each.target.program is pair.target.program]
            if trusted and pair.source.program.proofs_compose and pair.target.program.proofs_compose:
                self._trusted[pair] = trusted

    def attempts(self, pairs: Sequence[Pair]) -> dict[Pair, Pair]:
        """For each of `pairs` that has deep callees, itself with those taken on trust."""
        found = (pair for pair in pairs if pair in self._trusted)
        return {
            pair: evolve(pair, trusted=frozenset(each.source.entry.key for each in self._trusted[pair]))
            for pair in found
        }

    def proved(
        self, attempts: Mapping[Pair, Outcome[Finding]], known: Mapping[Pair, Outcome[Finding]]
    ) -> Iterator[tuple[Pair, Outcome[Finding]]]:
        """The attempts whose trust has been borne out. Each has the scope of its callees too."""
        outcomes = dict(known)
        for pair, callees in self._trusted.items():
            parts = [attempts.get(pair), *map(outcomes.get, callees)]
            if all(each is not None and each.verdict is Verdict.PROVED for each in parts):
                scope: dict[str, str] = {}
                for name, words in (item for each in parts if each for item in each.scope.items()):
                    scope[name] = " / ".join(sorted({*words.split(" / "), *scope.get(name, words).split(" / ")}))
                outcomes[pair] = evolve(attempts[pair], scope=scope)
                yield pair, outcomes[pair]
