"""How long the search of a problem with open types goes on."""

from __future__ import annotations

from functools import partial
from math import inf

from attrs import evolve, frozen

from verify.smt.solvers.search import Stages, brief_stages, quick_stages


@frozen
class Persistence:
    """How far a search goes on once the verdict is certain. It counts work and not time, so that results repeat."""

    steps: float
    """Of the further paths, after a fault that any build shows or a part with no model. Open goals make each dearer."""
    goals_if_latent: float
    """After one that a build may survive."""
    stages: Stages
    """For a further fault, or a plainer input."""
    searches: int
    """For a plainer input of one fault."""
    fruitless_terms: float
    """Once it has searched formulas of this size in vain for a further fault, it takes no more paths."""
    failures: int
    """Until it has failed so often, what resists a quick proof is still tried by every means of proof."""
    steps_if_undecided: float = inf
    """Of the further paths, once some part has no model, so that not all of them can get a verdict."""
    is_exhaustive: bool = False
    """Each further obligation then gets all that the first did, in proof and in search."""
    needs_verdict_only: bool = False
    """It then ends at the first obligation that is refuted, or that no means decides."""


EVERY_FAULT = Persistence(3000, inf, partial(brief_stages, 5, 1_000_000), searches=4, fruitless_terms=2500, failures=1)
EVERY_PATH = evolve(
    EVERY_FAULT, steps=inf, fruitless_terms=inf, failures=3, steps_if_undecided=15_000, is_exhaustive=True
)
NEARBY_FAULTS = Persistence(160, 10, partial(brief_stages, 2, 300_000), searches=2, fruitless_terms=1000, failures=0)
ANY_FAULT = Persistence(0, 0, quick_stages, searches=0, fruitless_terms=0, failures=0, needs_verdict_only=True)
