"""What settling a problem gives. These are plain data, so that they can leave a worker process."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import Generic, Self, TypeVar

from attrs import evolve, field, fields, frozen

from verify.base.errors import Location
from verify.base.faults import Claim, Fault
from verify.base.needs import Need
from verify.smt.terms.models import Model


class Verdict(StrEnum):
    """`docs/reference/results.md` says what each means."""

    PROVED = "proved"
    REFUTED = "refuted"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    UNSUPPORTED = "unsupported"
    UNCHANGED = "unchanged"
    ERROR = "error"


class Change(StrEnum):
    """What has become of a fault since an earlier revision."""

    NEW = "new"
    KEPT = "kept"
    FIXED = "fixed"


@frozen(kw_only=True)
class Finding:
    """One fault, confirmed on one input. A front end's subclass adds what there is to show."""

    kind: Fault
    reason: str
    claim: str = ""
    site: Location | None = None
    needs: tuple[Need, ...] = ()
    """The odd things that its input has, since none was found without them."""
    latent: bool = False
    model: Model = field(factory=Model)
    is_masked: bool = False
    """In the release that has the fault, another comes first on this input."""
    change: Change | None = None

    @property
    def identity(self) -> tuple[Location | None, str]:
        return self.site, self.claim

    @property
    def drawbacks(self) -> tuple[bool, bool, int]:
        """Of two inputs that show one fault, that with the lesser is kept."""
        return self.latent, self.is_masked, len(self.needs)

    @property
    def rank(self) -> tuple[int, ...]:
        """The lowest is the most serious. What any build shows on an ordinary input comes before what it does."""
        place = next((number for number, claim in enumerate(Claim) if claim == self.claim), 0)
        return self.latent, self.is_masked, bool(self.needs), list(Fault).index(self.kind), place


@frozen
class Undecided:
    """A part of a problem that is neither proved nor refuted."""

    site: Location | None
    verdict: Verdict
    reason: str


F = TypeVar("F", bound=Finding, covariant=True)


@frozen(kw_only=True, eq=False)
class Outcome(Generic[F]):
    """The verdict on a problem. It is proved only if it has no faults and nothing undecided."""

    verdict: Verdict
    reason: str | None = None
    faults: tuple[F, ...] = ()
    """Each distinct one, the most serious first."""
    undecided: tuple[Undecided, ...] = ()
    blockers: tuple[str, ...] = ()
    """What kept it from a verdict: the names of ops, or a few words such as "timeout". A summary counts them."""
    scope: Mapping[str, str] = field(factory=dict)
    seconds: float = 0.0

    @property
    def counterexample(self) -> F | None:
        return self.faults[0] if self.faults else None

    @property
    def kind(self) -> Fault | None:
        return self.faults[0].kind if self.faults else None

    def about(self, fault: Finding) -> Self:
        """As if that one of its faults were the only one."""
        return evolve(
            self, faults=tuple(each for each in self.faults if each is fault), undecided=(), reason=fault.reason
        )

    def cut_short(self, reason: str, verdict: Verdict, blockers: tuple[str, ...] = ()) -> Self:
        """The faults that were confirmed by then stand."""
        if not self.faults:
            return evolve(self, verdict=verdict, reason=reason, blockers=blockers)
        return evolve(self, undecided=(*self.undecided, Undecided(None, Verdict.UNKNOWN, reason)))

    def settled_as(self, other: Outcome[F]) -> Self:
        return evolve(self, **{each.name: getattr(other, each.name) for each in fields(Outcome)})
