"""How the API and the op verifiers state what must hold."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from attrs import define, frozen

from verify.base.context import Test, Verifying, ir_context
from verify.base.errors import Location
from verify.base.needs import Need
from verify.smt.terms.refusals import innermost_rule_line, rule_is_running
from verify.smt.terms.values import FALSE, TRUE, Bool, BoolLike, assume, boolean, check, is_concrete


class Fault(StrEnum):
    """From the most serious to the least. A wrong program does more harm than a compiler that stops."""

    MISCOMPILE = "miscompile"
    CRASH = "crash"
    INVALID_IR = "invalid-ir"
    HANG = "hang"
    """This and the next show only in a run of the real compiler."""
    NO_CONVERGENCE = "no-convergence"


class Claim(StrEnum):
    """What refinement asks. A wrong value comes first, since a program can print it."""

    VALUE = "the target must equal the source"
    SHAPE = "the target must have the source's shape"
    CALLS = "the target must make the calls of the source"
    DEFINED = "the target must be defined"
    POISON = "the target must not be more poisonous than the source"


SAME_NESTS = "the new loop nest must give the old one's results, which follows by induction over the iterations"
"""A claim that is proved while the target runs. The target then takes those very results."""


@define(eq=False)
class Obligation:
    """A claim that must hold where it stands on a path. Two are alike if they have one site and one claim."""

    fault: Fault
    claim: str
    reason: str = ""
    """What went wrong. Known only in a concrete run that breaks the claim."""
    latent: Bool = FALSE
    """When a build without assertions may survive the fault."""
    site: Location | None = None

    @property
    def identity(self) -> tuple[Location | None, str]:
        return self.site, self.claim


@frozen
class MetPrecondition:
    """Of an API that the verifier of a source op calls. It is assumed, since no fold sees an op that crashes there."""

    claim: str

    def __str__(self) -> str:
        return self.claim


Detail = Callable[[], object] | None


def current_site() -> Location | None:
    """The innermost line of a rule's Python that is running, or else what the front end has said."""
    place = innermost_rule_line() if rule_is_running() else None
    return Location(*place) if place else ir_context().site


def oblige(fault: Fault, holds: BoolLike, claim: str, got: Detail = None, latent: BoolLike = False) -> None:
    holds, site = boolean(holds), None
    if holds.term is not TRUE.term:
        site = current_site()
        if fault is not Fault.MISCOMPILE and Need.UNDEFINED_SOURCE in ir_context().assumed_away:
            ir_context().assume_source_defined(site, claim)
    broken = got is not None and is_concrete() and not holds
    reason = f"{claim}; got {got()}" if got is not None and broken else claim
    check(holds, Obligation(fault, claim, reason, boolean(latent), site))


def require(holds: BoolLike, claim: str, got: Detail = None, latent: BoolLike = False) -> None:
    """A precondition of a C++ API."""
    if ir_context().verifying is Verifying.SOURCE:
        assume(holds, MetPrecondition(claim))
    else:
        oblige(Fault.CRASH, holds, claim, got, latent)


def expect(holds: BoolLike, claim: str, got: Detail = None) -> None:
    """A test in an op's verifier."""
    if ir_context().verifying is Verifying.TARGET:
        oblige(Fault.INVALID_IR, holds, claim, got)
    else:
        assume(holds, claim)


def noted_test(text: str, condition: object) -> bool:
    """Forks on `condition`. A rewrite that never fires is explained by the test that always comes out one way."""
    outcome = bool(condition)
    ir_context().tests.append(Test(current_site(), text, outcome))
    if isinstance(condition, Bool):
        ir_context().note_test(condition, text, outcome)
    return outcome
