"""Notes where an input may be odd, so that a search can avoid that, and a proof can be told to leave it out."""

from __future__ import annotations

from collections import defaultdict

from verify.base.context import Oddities, ir_context
from verify.base.needs import HUGE, Need
from verify.smt.terms.values import FALSE, Bool, Int, any_of, given, is_under_binder


def is_huge(index: Int) -> Bool:
    return (index > HUGE) | (index < -HUGE)


def note_oddities(oddities: Oddities) -> None:
    """Of the input as a whole. The conditions are built only if something asks for them."""
    state = ir_context()
    state.oddities.append(oddities)
    for need, holds in oddities().items() if state.assumed_away else ():
        if need in state.assumed_away:
            given(~holds, f"--assume-no {need}")


def assumed_away(oddities: Oddities) -> Bool:
    """Whether one element has an oddity that is assumed away. It may be any of many, so no fact can be stated."""
    state = ir_context()
    away = (
        any_of(holds for need, holds in oddities().items() if need in state.assumed_away)
        if state.assumed_away
        else FALSE
    )
    if not is_under_binder():
        state.oddities.append(lambda: {need: holds & ~away for need, holds in oddities().items()})
    return away


def noted_oddities() -> dict[Need, Bool]:
    """When the input of this run has each need."""
    found: dict[Need, list[Bool]] = defaultdict(list)
    for oddities in list(ir_context().oddities):
        for need, holds in oddities().items():
            found[need].append(holds)
    return {need: any_of(found[need]) for need in Need if need in found}
