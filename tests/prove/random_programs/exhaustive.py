"""Whether one function refines another, on one input or on all small ones."""

import random
from dataclasses import dataclass

from .interpreter import APART, Endless, Run, Unfilled
from .values import Inputs, pending

_DOMAINS = {
    **{f"i{width}": [None, *range(1 << width)] for width in (1, 2, 3)},
    "index": [None, (1 << 64) - 1, *range(7)],
    "size": [0, 3, 7],
    "distance": [APART, 0, 1, -2],
    "flag": [0, 1],
}
_MAX_STEPS = 3_000


def _compared(source, target):
    """Pairs of values of which the second must refine the first. A callee may never return, so all that the source
    does before it is undefined counts."""
    for number, old in enumerate(source.events):
        new = target.events[number] if number < len(target.events) else None
        if new is None or old.name != new.name:
            yield 0, 1
            return
        yield from zip(old.values, new.values, strict=True)
        yield from (
            (old.memory[place], new.memory[place]) for place in sorted({*old.memory.stored, *new.memory.stored})
        )


def _differs(inputs, old, new):
    return inputs[old] is not None and inputs[old] != inputs[new]


def differs_on(source, target, inputs):
    return any(_differs(inputs, *pair) for pair in _compared(Run(source, inputs), Run(target, inputs)))


@dataclass
class Search:
    """Visits the inputs in random order, so that one that runs out of `budget` has still seen a fair sample."""

    budget: int
    is_complete: bool = True
    is_ever_defined: bool = False

    def __post_init__(self):
        self._rng = random.Random(0)

    def _inputs(self, known, most):
        waiting = [known]

        def pick(unknown, known):
            first, *others = self._rng.sample(domain := _DOMAINS[unknown.type], len(domain))
            waiting.extend(known | {unknown.key: each} for each in others)
            return first

        while waiting and most and self.budget > 0:
            most, self.budget = most - 1, self.budget - 1
            yield Inputs(dict(waiting.pop(self._rng.randrange(len(waiting)))), pick)
        self.is_complete &= not waiting

    def difference(self, source, target):
        """An input on which the target does not refine the source, if it finds one."""
        pending.cache_clear()
        for inputs in self._inputs({}, self.budget):
            try:
                before = Run(source, inputs, _MAX_STEPS)
                pairs = list(_compared(before, Run(target, inputs, _MAX_STEPS))) if before.events else []
            except Endless:
                continue  # A loop is taken to end.
            except Unfilled:
                self.is_complete = False
                continue
            self.is_ever_defined |= bool(before.events)
            self.budget -= 5
            # Each pair reads few of the remaining inputs, so they are enumerated for each on its own.
            for old, new in dict.fromkeys(pair for pair in pairs if pair[0] != pair[1]):
                for own in self._inputs(inputs.known, 700):
                    if _differs(own, old, new):
                        return own.known
        return None
