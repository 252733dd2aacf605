"""The features that REQUIRES, UNSUPPORTED, XFAIL and `%if` ask about.

A suite's lit.cfg.py defines them, and we do not run that. So only those of the compiler and the system are known.
"""

from __future__ import annotations

import platform
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from lit.BooleanExpression import BooleanExpression

from verify.toolchain.compiler import Compiler
from verify.toolchain.introspection import has_assertions

_SYSTEMS = ("aix", "cygwin", "darwin", "freebsd", "linux", "netbsd", "solaris", "windows", "zos")


def features_in(conditions: Iterable[str]) -> list[str]:
    """A pattern such as `target={{.*}}` counts as one feature."""
    tokens = []
    for condition in map(str.strip, conditions):
        BooleanExpression.evaluate(condition, ())  # This raises any syntax error.
        tokens += BooleanExpression.tokenize(condition)
    return list(dict.fromkeys(filter(BooleanExpression.isMatchExpression, tokens)))


def holds(condition: str, present: Collection[str]) -> bool:
    known = {feature: str(feature in present).lower() for feature in features_in([condition])}
    *tokens, _end = BooleanExpression.tokenize(condition.strip())
    return bool(BooleanExpression.evaluate(" ".join(known.get(token, token) for token in tokens), ()))


def is_present(feature: str, compiler: Compiler) -> bool | None:
    """None if there is no telling."""
    if feature in ("asserts", "noasserts"):
        return has_assertions(compiler) == (feature == "asserts")
    if BooleanExpression.evaluate(feature, [f"system-{platform.system().lower()}"]):
        return True
    return False if feature == "false" or re.fullmatch(f"system-({'|'.join(_SYSTEMS)})", feature) else None


def subsets(features: Sequence[str]) -> Iterator[frozenset[str]]:
    """The smallest first."""
    return (frozenset(some) for size in range(len(features) + 1) for some in combinations(features, size))
