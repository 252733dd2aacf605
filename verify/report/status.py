"""Which results count against a run, and the exit status that they give."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from verify.frontends.functions.results import FunctionResult
from verify.frontends.rules.results import Result
from verify.prove.results import Change, Verdict

OK, FAILED, BROKEN, UNDECIDED = 0, 1, 2, 3

_STATUS = {
    Verdict.PROVED: OK,
    Verdict.UNCHANGED: OK,
    Verdict.REFUTED: FAILED,
    Verdict.VACUOUS: FAILED,
    Verdict.UNKNOWN: UNDECIDED,
    Verdict.UNSUPPORTED: UNDECIDED,
    Verdict.ERROR: BROKEN,
}


def allowed_verdicts(allow_unsupported: bool, min_decided: float | None) -> Collection[Verdict]:
    """Those that do not count against a run. Where a share must be decided, only that share counts."""
    return (
        (Verdict.UNSUPPORTED, Verdict.UNKNOWN)
        if min_decided is not None
        else (Verdict.UNSUPPORTED,) * allow_unsupported
    )


def status_of(result: Result, allowed: Collection[Verdict] = ()) -> int:
    if result.faults and all(each.change is Change.KEPT for each in result.faults):
        open_ = (each.verdict for each in result.undecided)
        return worst(OK if each in allowed else UNDECIDED for each in open_)
    if result.verdict is result.earlier is Verdict.VACUOUS:
        return OK
    status = OK if result.verdict in allowed else _STATUS[result.verdict]
    if result.without_guard is None or status == BROKEN:
        return status
    # An unguarded variant may well be refuted. But `missing_in` claims a bug, which needs its refutation.
    return status if status == UNDECIDED and result.missing_in else OK


def function_status(result: FunctionResult, allowed: Collection[Verdict] = ()) -> int:
    """A test whose function is undefined says nothing against the compiler that it is run through."""
    is_allowed = result.verdict in allowed or (result.verdict is Verdict.VACUOUS and result.command is not None)
    return OK if result.is_expected or is_allowed else _STATUS[result.verdict]


def worst(statuses: Iterable[int]) -> int:
    seen = set(statuses)
    return next((status for status in (BROKEN, FAILED, UNDECIDED) if status in seen), OK)
