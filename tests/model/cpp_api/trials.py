"""Chooses the arguments of a call: all if they are few, and else the corners and then random ones."""

import os
import random
from collections import defaultdict
from functools import cache
from itertools import product
from math import prod

from cpp_api.kinds import kind_of

EACH = 150 * int(os.getenv("VERIFY_TEST_EFFORT", "1"))


@cache
def _by_tag(kind):
    """With the whole pool under `None`."""
    texts = defaultdict(list)
    for text, tags in kind.pool.items():
        for tag in (None, *tags):
            texts[tag].append(text)
    return texts


def _drawn(kinds, rng):
    """Most share a tag with an earlier argument, since few calls take any two."""
    arguments, tags = [], []
    for kind in kinds:
        shared = [tag for tag in tags if tag in _by_tag(kind)]
        arguments.append(rng.choice(_by_tag(kind)[rng.choice(shared) if shared and rng.random() < 0.8 else None]))
        tags += kind.pool[arguments[-1]]
    return tuple(arguments)


@cache
def _corners(kinds):
    """Those of one kind have one width or format."""
    return [
        arguments
        for arguments in product(*(kind.corners for kind in kinds))
        if len({(kind, kind.corners[text]) for kind, text in zip(kinds, arguments, strict=True)}) == len(set(kinds))
    ]


def arguments_of(call):
    kinds, rng = tuple(kind_of(kind) for kind, _ in call.parameters), random.Random(str(call))
    if len(kinds) == 1 or prod(len(kind.pool) for kind in kinds) <= 2 * EACH:
        return list(product(*(kind.pool for kind in kinds)))
    corners = rng.sample(_corners(kinds), min(len(_corners(kinds)), 3 * EACH))
    drawn = [_drawn(kinds, rng) for _ in range(EACH // 3 if corners else EACH)]
    return list(dict.fromkeys(corners + drawn))
