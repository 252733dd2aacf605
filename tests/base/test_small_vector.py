"""The API's lists and integers behave as in C++, whether their contents are symbolic or not."""

import random

import pytest

from verify.api import Int64, SmallVector, divide_ceil, invert_permutation, seq
from verify.base.context import Context, entered
from verify.smt.solvers.explorer import Explorer
from verify.smt.terms import dag as t
from verify.smt.terms.paths import PathEnds, StepKind
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import unknown_int


def only_path(function):
    def run():
        with entered(Context()):
            try:
                return function()
            except PathEnds:
                return None

    [path] = Explorer(lambda *_: False).paths(run)
    return path


def set_second(vector):
    vector[1] = 9
    return vector


def pushed(vector):
    vector.push_back(7)
    return vector


OPERATIONS = {
    "sorted": (SmallVector.sorted, sorted),
    "filter": (lambda v: v.filter(lambda x: x > 1), lambda v: [x for x in v if x > 1]),
    "map": (lambda v: v.map(lambda x: x * 2 - 1), lambda v: [x * 2 - 1 for x in v]),
    "take_back": (lambda v: v.take_back(2), lambda v: v[-2:]),
    "take_front": (lambda v: v.take_front(2), lambda v: v[:2]),
    "concatenate": (lambda v: [5] + v + v, lambda v: [5, *v, *v]),  # noqa: RUF005
    "push_back": (pushed, lambda v: [*v, 7]),
    "store": (set_second, lambda v: [v[0], 9, *v[2:]] if len(v) > 1 else None),
    "find": (lambda v: SmallVector([v.find(2)]), lambda v: [v.index(2) if 2 in v else len(v)]),
    "back": (lambda v: SmallVector([v.back()]), lambda v: v[-1:] or None),
    "seq": (lambda v: seq(v.size), lambda v: list(range(len(v)))),
    "invert": (
        invert_permutation,
        lambda v: (
            [max((at for at, item in enumerate(v) if item == i), default=0) for i in range(len(v))]
            if all(0 <= item < len(v) for item in v)
            else None
        ),
    ),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_symbolic_lists_agree_with_python(name):
    symbolic, concrete = OPERATIONS[name]
    unknowns = []

    def run():
        size, *items = (unknown_int(f"n{i}", role=Role.NUMBER, low=0, high=4) for i in range(5))
        unknowns[:] = [each.term for each in (size, *items)]
        result = symbolic(SmallVector.prefix(size, map(Int64, items)))
        return result.length.term, [item.value.term for item in result.slots()]

    path, rng = only_path(run), random.Random(name)
    for _ in range(150):
        size, items = rng.randint(0, 4), rng.choice([rng.sample(range(4), 4), rng.choices(range(5), k=4)])
        point = dict(zip(unknowns, map(t.const, (size, *items)), strict=True))
        crashes = any(t.substitute(step.condition, point) is t.FALSE for step in path.steps)
        length, slots = path.result
        got = [t.substitute(slot, point).param for slot in slots[: t.substitute(length, point).param]]
        assert (None if crashes else got) == concrete(items[:size])


def test_division_rounds_toward_zero():
    pairs = [(7, 2), (-7, 2), (7, -2), (-7, -2)]
    path = only_path(lambda: [(int(Int64(a) // b), int(Int64(a) % b), int(divide_ceil(a, b))) for a, b in pairs])
    assert path.result == [(3, 1, 4), (-3, -1, -3), (-3, 1, -3), (3, -1, 4)]


@pytest.mark.parametrize(
    ("misuse", "claim"),
    [
        (lambda: SmallVector([1, 2])[-1], "a list index must be below the size"),
        (lambda: SmallVector().front(), "a list index must be below the size"),
        (lambda: Int64(1) % 0, "int64 remainder needs a non-zero divisor"),
        (lambda: Int64(-(1 << 63)) // -1, "int64 division must not divide the minimum by -1"),
        (lambda: Int64(1 << 62) * 2, "int64 * must not overflow"),
    ],
)
def test_misuse_is_a_crash(misuse, claim):
    last = only_path(misuse).steps[-1]
    assert (last.kind, last.condition, last.note.fault, last.note.claim) == (StepKind.CHECK, t.FALSE, "crash", claim)
