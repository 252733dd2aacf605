"""Keeps the outcome of each pair of functions, wherever in whichever file the two may stand."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from attrs import evolve

from verify.asm.syntax import OpSyntax
from verify.frontends.functions.outline import shell
from verify.frontends.functions.program import Program
from verify.frontends.functions.results import Pair
from verify.prove.results import Finding, Outcome, Verdict
from verify.run.cache.records import decoded, encoded
from verify.run.cache.store import Store, digest


def _roots(pair: Pair) -> Iterator[tuple[object, Program, OpSyntax | None]]:
    """All that an outcome may depend on, each with its role. What one side names is looked up on the other too."""
    sides = pair.source, pair.target
    keys = sorted({key for side in sides for key in side.program.relied_on_by(side.entry)})
    for side in sides:
        yield side.entry.key, side.program, side.entry.op
        yield from (("module", side.program, shell(module)) for module in side.entry.modules)
        yield from ((key, side.program, side.program.symbol(key)) for key in keys)


def _places(pair: Pair) -> list[str]:
    """Of every op that its key covers, in an order that the key fixes."""
    return [program.place(op) for _, program, root in _roots(pair) if root for op in root.walk()]


def _reworded(data: Any, change: Callable[[str], str]) -> Any:
    """For an encoded value."""
    if isinstance(data, list):
        return [data[0], *(_reworded(part, change) for part in data[1:])]
    return change(data) if isinstance(data, str) else data


def _any_of(places: Iterator[str]) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(map(re.escape, places)) or '(?!)'})(?![0-9])")


def _named_places(outcome: Outcome[Finding], pair: Pair) -> dict[str, list[int]] | None:
    """Each place that it names, with the numbers of the ops there. None if it names one that we could not move."""
    texts: list[str] = []
    _reworded(encoded(outcome), lambda text: texts.append(text) or text)  # type: ignore[func-returns-value]
    text, numbers = "\n".join(texts), dict[str, list[int]]()
    files = {side.program.location(side.entry.op).file for side in (pair.source, pair.target)}
    for number, place in enumerate(_places(pair) if re.search(r":\d", text) else ()):
        numbers.setdefault(place, []).append(number)
    known = _any_of(place for place in numbers if place in text)
    has_site = any(each.site for each in outcome.faults) or any(each.site for each in outcome.undecided)
    if has_site or any(f"{file}:" in known.sub("", text) for file in files):
        return None
    return {place: numbers[place] for place in known.findall(text)}


def _relocated(outcome: Outcome[Finding], named: dict[str, list[int]], pair: Pair) -> Outcome[Finding] | None:
    """None if the ops of a line that it names are now spread over several."""
    if not named:
        return outcome
    places, moved = _places(pair), {}
    for old, numbers in named.items():
        moved[old], *others = {places[number] for number in numbers}
        if others:
            return None
    known = _any_of(iter(moved))
    relocated: Outcome[Finding] = decoded(
        _reworded(encoded(outcome), lambda text: known.sub(lambda place: moved[place[0]], text))
    )
    return relocated


class PairCache:
    """For one way of checking functions."""

    def __init__(self, store: Store, how: str | None, timeout: float) -> None:
        """`how` is a digest of all else that bears on an outcome, but for the timeout. With None, nothing is kept."""
        self._store, self._how, self._timeout = store, how, timeout
        self._keys: dict[Pair, str] = {}
        self._digests: dict[OpSyntax, str] = {}

    def _digest(self, program: Program, op: OpSyntax) -> str:
        if op not in self._digests:
            self._digests[op] = digest(program.fingerprint([op]), [each in program.pure_ops for each in op.walk()])
        return self._digests[op]

    def key(self, pair: Pair) -> str | None:
        if self._how and pair not in self._keys:
            parts = [(role, op and self._digest(program, op)) for role, program, op in _roots(pair)]
            self._keys[pair] = digest(self._how, parts)
        return self._keys.get(pair)

    def get(self, pair: Pair) -> Outcome[Finding] | None:
        if (entry := self._store.get(self.key(pair))) is None:
            return None
        outcome, named, patience = entry
        return _relocated(evolve(outcome, seconds=0.0), named, pair) if self._timeout <= patience else None

    def put(self, pair: Pair, outcome: Outcome[Finding], has_timed_out: bool) -> None:
        """An error may be the machine's, and is not kept. A run that may take longer has no use for a timeout."""
        if self._how and outcome.verdict is not Verdict.ERROR and (named := _named_places(outcome, pair)) is not None:
            self._store.put(self.key(pair), (outcome, named, self._timeout if has_timed_out else inf))
