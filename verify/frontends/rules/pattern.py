"""A pattern that was read from a file, and the rule that it becomes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from verify.base.errors import Location, RuleError, Unsupported
from verify.base.releases import Release
from verify.cpp.api.natives import Native, Natives, by_name
from verify.cpp.api.producers import op_named
from verify.cpp.source.generated import Ods
from verify.frontends.natives import arith, xdsl
from verify.frontends.rules.rule import Rule, Style
from verify.ir.ssa import Operation


@frozen(eq=False)
class Pattern:
    """A DRR, PDLL or PDL pattern."""

    name: str
    location: Location
    release: Release
    """That of the tools that read it, whose ops it is written against."""
    ops: tuple[str, ...] = ()
    """All that it names. The root is first."""
    apply: Callable[[Operation, Natives], Any] = lambda *_: None
    """Gives what replaces the root, or None."""
    problem: RuleError | Unsupported | None = None

    def _precheck(self) -> None:
        if self.problem:
            raise self.problem
        for name in self.ops:
            op_named(name)

    def rule(self, own_natives: Iterable[Native], source: Ods | None = None) -> Rule:
        natives = Natives(by_name(own_natives), source, by_name((*arith.NATIVES, *xdsl.NATIVES)))
        return Rule(
            self.name,
            Style.PATTERN,
            self.ops[0] if self.ops else "",
            lambda op, _: self.apply(op, natives),
            self.location,
            description="",
            upstream=None,
            releases=(self.release,),
            flags=("--canonicalize",),
            precheck=self._precheck,
        )


def named_for_files(patterns: Iterable[Pattern]) -> Iterator[Pattern]:
    """Each with a name that an exported file can have. One without a name is called after its place."""
    seen: Counter[str] = Counter()
    for pattern in patterns:
        name = pattern.name
        if not name:
            place = f"{Path(pattern.location.file).stem}-{pattern.location.line}"
            seen[place] += 1
            name = place if seen[place] == 1 else f"{place}-{seen[place]}"
        yield evolve(pattern, name=re.sub(r"[^\w.-]|^[.-]", "_", name))
