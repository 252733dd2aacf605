"""Verdicts on small random programs, against running them on every small input with an interpreter of our own."""

import os
from collections import Counter

import pytest
from support.pairs import validated

from .counterexamples import inputs_of
from .exhaustive import Search, differs_on
from .interpreter import Unfilled
from .pairs import FLAVOURS, random_pairs
from .syntax import function_in

pytestmark = [pytest.mark.compiler, pytest.mark.slow]

EFFORT, SEED = int(os.getenv("VERIFY_TEST_EFFORT", "1")), int(os.getenv("VERIFY_TEST_SEED", "0"))
PROGRAMS = {"scalars": 30}
BUDGET = 20_000
NO_MODEL = "a loop that frees a buffer from outside its body"
"""A mutation may give one."""


def disagreement(pair, result, tally):
    source, target, verdict = function_in(pair.source), function_in(pair.target), result["verdict"]
    tally[verdict] += 1
    if verdict == "refuted":
        try:
            is_real = differs_on(source, target, inputs_of(source, result["execution"]))
        except Unfilled:
            return None
        return None if is_real else f"no difference shows with {result['execution']}: {result['reason']}"
    if verdict not in ("proved", "vacuous"):
        return None if verdict == "unknown" or NO_MODEL in result["reason"] else result["reason"]
    search = Search(BUDGET)
    if (inputs := search.difference(source, target)) is not None:
        return f"{verdict}, but they differ on {inputs}"
    tally["proved on every input"] += search.is_complete and verdict == "proved"
    return "vacuous, but the source can be defined" if verdict == "vacuous" and search.is_ever_defined else None


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_verdicts_agree_with_exhaustive_execution(flavour, tmp_path):
    pairs, tally = random_pairs(flavour, PROGRAMS.get(flavour, 3) * EFFORT, SEED), Counter()
    results = validated(tmp_path, [(each.source, each.target) for each in pairs])
    found = ((pair, disagreement(pair, result, tally)) for pair, result in zip(pairs, results, strict=True))
    wrong = [f"{why}\nafter {pair}" for pair, why in found if why]
    assert not wrong, min(wrong, key=len)
    assert tally["refuted"] and tally["proved on every input"], tally
    assert flavour != "scalars" or not tally["unknown"]
