"""Says which ops kept a pair of functions from its verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from verify.frontends.functions.reader import Read
from verify.frontends.functions.results import Witness
from verify.prove.results import Outcome, Undecided, Verdict
from verify.semantics.scopes import NoProof


def blamed(
    outcome: Outcome[Witness], source: Read, target: Read, no_proof: NoProof | None, unrelated: Sequence[str]
) -> Outcome[Witness]:
    """It is `unsupported` only if the pass has touched an op without a model. Otherwise the fault may well be real."""
    if outcome.verdict is not Verdict.UNKNOWN:
        return outcome
    unmodelled = [*source.unmodelled, *target.unmodelled]
    old, new = (Counter(each.description for each in side.unmodelled) for side in (source, target))
    touched = [each for each in unmodelled if old[each.description] != new[each.description]]
    if touched:
        verdict, reason = Verdict.UNSUPPORTED, str(touched[0].why)
        blockers = [each.why.blocker or each.syntax.name for each in touched]
    elif unmodelled:
        first = next((each for each in unmodelled if no_proof and each.syntax.name == no_proof.blocker), unmodelled[0])
        verdict, reason = Verdict.UNKNOWN, f"no proof was found, and no input can be tried: {first.why}"
        blockers = [no_proof.blocker] if no_proof else [*unrelated] or [first.why.blocker or first.syntax.name]
    else:
        return evolve(outcome, blockers=outcome.blockers or ((no_proof.blocker,) if no_proof else tuple(unrelated)))
    undecided = (Undecided(None, verdict, reason),)
    return evolve(outcome, verdict=verdict, reason=reason, undecided=undecided, blockers=tuple(dict.fromkeys(blockers)))
