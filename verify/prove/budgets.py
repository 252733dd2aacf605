"""How much work a pair of functions gets. None of it is measured by the clock, so results repeat."""

from __future__ import annotations

from math import inf

from attrs import frozen

from verify.smt.solvers.portfolio import PATIENT, QUICK, THOROUGH

SURVEY_SECONDS = 20
"""One round of the solver's second effort takes about this long, so a shorter timeout has no room for it."""


@frozen
class Budget:
    """A step is an element that some op works out."""

    efforts: tuple[int, ...]
    allowance: float
    """For all the work up to a proof or a fault."""
    run_steps: int
    """For one run on an input that the solver has proposed."""
    trial_steps: int
    """For all the runs on plain inputs together."""
    all_steps: float
    """For all runs together. None starts once they are spent."""
    shrinking_steps: int
    unrolling_steps: int
    trips: tuple[int, ...]
    """How far loops are written out in the search for a counterexample."""
    last_trials: int = 4
    """Runs on plain inputs, if the allowance is spent before there has been any."""
    minds_vacuity: bool = True
    """Whether a proof is told from a source that is never defined. Neither is a fault."""


FULL = Budget((QUICK, PATIENT, THOROUGH), inf, 400_000, 20_000, inf, 30_000, 20_000, (2, 4, 8))
SURVEY = Budget((QUICK,), 1_000_000, 5_000, 1_200, 4_000, 1_500, 1_500, (2,))
HUNT = Budget((QUICK,), 300_000, 5_000, 1_200, 3_000, 0, 1_500, (2,), last_trials=12, minds_vacuity=False)
"""Another program is cheaper than a hard query, and only the last counterexample of a reduction is shown."""


def budget_for(timeout: float) -> Budget:
    return SURVEY if timeout < SURVEY_SECONDS else FULL
