"""The interpreter against g++, on random programs and on written ones.

Each program is interpreted on unknown inputs, and its formulas are then evaluated. They must allow the compiled
program's result and no other, and an obligation must fail exactly where the compiled program traps.
`CPP_SEEDS=1000:2000` runs those seeds in the place of the usual ones.
"""

import os
import random
from collections import Counter

import generated_programs
import pytest
from program_runs import MAX_LENGTH, UNDEFINED, Input, Interpreted, Refusal, compiled
from written_programs import MODELLED, REFUSED, whole

pytestmark = pytest.mark.compiler

SEEDS = range(*map(int, os.getenv("CPP_SEEDS", "0:32").split(":")))
MAX_PATHS = 5
CONCRETE_RUNS = 2


def _inputs():
    own = random.Random(0)
    large = (2**31 - 1, -(2**31), 2**32, 2**63 - 1, -(2**63), 255, -128, 65536)

    def number():
        return own.choice(large) if own.random() < 0.06 else own.randint(-3, 6)

    def numbers():
        return tuple(number() for _ in range(own.randint(0, MAX_LENGTH)))

    return [Input(number(), number(), number(), numbers(), numbers()) for _ in range(30)]


INPUTS = _inputs()
PROGRAMS = [generated_programs.program(seed) for seed in SEEDS]
LONG_LOOPS = [generated_programs.long_loop(seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """What each program gives on the inputs."""
    texts = [*PROGRAMS, *LONG_LOOPS, *map(whole, MODELLED), *map(whole, REFUSED)]
    return dict(zip(texts, compiled(texts, INPUTS, tmp_path_factory.mktemp("programs")), strict=True))


def compared(text, real, is_open):
    """Asserts that each answer is right. Counts the runs that give a number, those that trap, and each refusal."""
    program, counts = Interpreted(text, is_open), Counter()
    concrete = [(given, program.concretely(given)) for given in INPUTS[:CONCRETE_RUNS]]
    symbolic = [(given, program.symbolically(given, MAX_PATHS)) for given in INPUTS]
    for given, outcomes in (each for each in concrete + symbolic if each[1] is not None):
        expected = real[text][INPUTS.index(given)]
        if refusal := next((each for each in outcomes if isinstance(each, Refusal)), None):
            counts[refusal] += 1
        elif expected == UNDEFINED:
            # The arbitrary iteration of a summary may also be one that does not trap.
            assert UNDEFINED in outcomes, f"{given}\n{text}"
            counts[UNDEFINED] += 1
        else:
            assert outcomes == {expected}, f"{given}\n{text}"
            counts["number"] += 1
    return counts


def refusals(counts):
    return [each for each in counts if isinstance(each, Refusal)]


@pytest.mark.parametrize(
    ("texts", "is_open", "most_refused"), [(PROGRAMS, False, 0.05), (LONG_LOOPS, True, 0.4)], ids=["any", "long loops"]
)
def test_random_programs_give_what_the_compiler_does(real, texts, is_open, most_refused):
    """A long loop that has no summary is refused on the longest lists, and some are written to have none."""
    counts = [compared(text, real, is_open) for text in texts]
    refused, total = list(filter(None, map(refusals, counts))), sum(counts, Counter())
    assert len(refused) <= most_refused * len(texts), refused
    assert total["number"] > 0.6 * len(texts) * len(INPUTS)
    assert total[UNDEFINED] > 0.01 * len(texts) * len(INPUTS)


@pytest.mark.parametrize("text", MODELLED)
def test_a_corner_of_the_language(real, text):
    counts = compared(whole(text), real, "/*any*/" in text)
    assert not refusals(counts)
    assert counts["number"]


@pytest.mark.parametrize("text", REFUSED)
def test_what_has_no_faithful_model_is_refused(real, text):
    assert refusals(compared(whole(text), real, "/*any*/" in text))
