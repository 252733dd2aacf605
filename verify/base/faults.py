"""How the API and the op verifiers state what must hold."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from attrs import frozen

from verify.base.context import Verifying, ir_context
from verify.smt.terms.values import FALSE, Bool, BoolLike, assume, boolean, check, is_concrete


class Fault(StrEnum):
    """From the most to the least direct. A rule with several faults is refuted by the first."""

    CRASH = "crash"
    INVALID_IR = "invalid-ir"
    MISCOMPILE = "miscompile"


@frozen(eq=False)
class Obligation:
    fault: Fault
    claim: str
    reason: str = ""
    """What went wrong. Known only in a concrete run that breaks the claim."""
    latent: Bool = FALSE
    """When a build without assertions may survive the fault."""


Detail = Callable[[], object] | None


def oblige(fault: Fault, holds: BoolLike, claim: str, got: Detail = None, latent: BoolLike = False) -> None:
    broken = got is not None and is_concrete() and not holds
    reason = f"{claim}; got {got()}" if got is not None and broken else claim
    check(holds, Obligation(fault, claim, reason, boolean(latent)))


def require(holds: BoolLike, claim: str, got: Detail = None, latent: BoolLike = False) -> None:
    """A precondition of a C++ API."""
    if ir_context().verifying is Verifying.SOURCE:
        assume(holds, claim)
    else:
        oblige(Fault.CRASH, holds, claim, got, latent)


def expect(holds: BoolLike, claim: str, got: Detail = None) -> None:
    """A test in an op's verifier."""
    if ir_context().verifying is Verifying.TARGET:
        oblige(Fault.INVALID_IR, holds, claim, got)
    else:
        assume(holds, claim)
