"""What a front end gives the engine: a source, a target, and on the way to them its assumptions and obligations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import ClassVar, Generic, TypeVar

from attrs import define, field, frozen

from verify.base.context import DEFAULT_MAX_RANK
from verify.base.errors import Location
from verify.base.needs import Need
from verify.base.releases import Releases
from verify.ir.ssa import Block, Operation, Workspace
from verify.semantics.nondeterminism import Matching
from verify.smt.terms.values import FALSE, TRUE, Bool


@frozen(eq=False)
class Sides:
    """Two blocks with the same arguments. The target must refine the source."""

    source: Block
    target: Block
    matching: Matching
    is_observed: Bool = TRUE
    """Otherwise nothing reads the results, and the target need only be defined."""


class Statement(ABC):
    """The IR of one run. It fills in as the run goes, so one that stops at a fault still shows what it had."""

    @abstractmethod
    def sides(self) -> Sides | None:
        """Builds them. What it takes for granted, and what must hold as it goes, become steps of the path."""

    @property
    def has_fired(self) -> bool:
        """Whether the rewrite applied. It may have with no two sides to compare, as when a verifier accepts an op."""
        return True

    def source_is_undefined(self) -> Bool:
        """Of as much of the source as has been built."""
        return FALSE


S = TypeVar("S", bound=Statement)


@frozen
class Limits:
    """What the command line says of the inputs."""

    max_rank: int | None = None
    """In the place of a rule's own bound."""
    assumed_away: frozenset[Need] = frozenset()


@define(kw_only=True, eq=False)
class Problem(ABC, Generic[S]):
    """A rewrite of many inputs. It is stated afresh for each path, and for each concrete input."""

    has_open_types: ClassVar[bool]
    """Whether types and shapes are unknowns too. That decides which strategies suit it."""

    registry: Mapping[str, type[Operation]]
    releases: Releases
    location: Location
    """What answers for an error that has no line of its own."""
    max_rank: int = DEFAULT_MAX_RANK
    assumed_away: frozenset[Need] = frozenset()
    sought: Collection[tuple[Location | None, str]] = ()
    """If only some obligations are of interest, the site and claim of each."""
    bounds: dict[str, str] = field(factory=dict)
    """Each limit that a run has put on the inputs."""

    @abstractmethod
    def statement(self) -> S: ...

    def workspace(self) -> Workspace:
        if self.assumed_away:
            self.bounds["assumed"] = f"no {', '.join(need for need in Need if need in self.assumed_away)}"
        return Workspace(
            registry=self.registry,
            max_rank=self.max_rank,
            bounds=self.bounds,
            has_open_types=self.has_open_types,
            assumed_away=self.assumed_away,
        )

    def running(self) -> AbstractContextManager[object]:
        """Holds around each run, for whatever else the front end's code needs."""
        return nullcontext()

    @property
    def enumerated_elements(self) -> int:
        """A concrete tensor that has more is compared only at the position that the solver names."""
        return 4096
