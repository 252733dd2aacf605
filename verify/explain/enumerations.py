"""Prints a condition on one enumerated unknown, such as the release, as the set of values that meet it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from verify.base.releases import ALL_RELEASES, ordinal
from verify.base.unknowns import Unknown
from verify.ir.attributes import Form
from verify.ir.elements import Family
from verify.ir.types import Container
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.symbols import Key

Names = Mapping[str, frozenset[int]]
"""Each names one value or several. Larger sets come first."""


def _single(names: Sequence[str], first: int = 0) -> dict[str, frozenset[int]]:
    return {name: frozenset([value]) for value, name in enumerate(names, first)}


def _families(first: Family, end: Family) -> frozenset[int]:
    return frozenset(range(first, end))


_BY_KIND: Mapping[str, Names] = {
    Unknown.RELEASE: _single(ALL_RELEASES, ordinal(ALL_RELEASES[0])),
    Unknown.CONTAINER: {
        "tensor": frozenset([Container.RANKED_TENSOR, Container.UNRANKED_TENSOR]),
        "memref": frozenset([Container.RANKED_MEMREF, Container.UNRANKED_MEMREF]),
        **_single([each.name.lower() for each in Container]),
    },
    Unknown.FORM: _single(["not_constant", "scalar_or_splat", *(each.name.lower() for each in list(Form)[2:])]),
    Unknown.FAMILY: {
        "float": _families(Family.FIRST_FLOAT, Family.FIRST_COMPLEX),
        "complex": _families(Family.FIRST_COMPLEX, Family.OPAQUE),
        "complex_float": _families(Family.FIRST_COMPLEX, Family.FIRST_INTEGER_COMPLEX),
        "complex_integer": _families(Family.FIRST_INTEGER_COMPLEX, Family.OPAQUE),
        "other_float": _families(Family.FIRST_STORED_FLOAT, Family.FIRST_COMPLEX),
        **_single([each.name.lower() for each in list(Family)[: Family.FIRST_FLOAT]]),
        **_single([form.name for form in FLOAT_FORMATS], Family.FIRST_FLOAT),
        **_single([f"complex<{form.name}>" for form in FLOAT_FORMATS], Family.FIRST_COMPLEX),
        **_single(["complex<iN>", "complex<siN>", "complex<uiN>"], Family.FIRST_INTEGER_COMPLEX),
        **_single(["opaque", "quantized", "vector"], Family.OPAQUE),
    },
}


@cache
def sole_unknown(term: Term) -> Term | None:
    if term.support.bit_count() != 1:
        return None
    unknown, *others = (each for each in t.subterms(term, into_binders=True) if each.op in ("apply", "bound"))
    return None if others or unknown.is_bool else unknown


def _spelled(values: set[int], names: Names) -> list[str]:
    chosen = {}
    for name, own in names.items():
        if own <= values:
            chosen[min(own)], values = name, values - own
    return [chosen[value] for value in sorted(chosen)] + sorted(map(str, values))


class Enumerations:
    """Those of every type and constant, and the `options` that one run has met, such as the predicates of an op."""

    def __init__(self, options: Mapping[Key, Sequence[str]]) -> None:
        self._options = options

    def names_of(self, unknown: Term) -> Names | None:
        key = unknown.param.key
        return _single(self._options[key]) if key in self._options else _BY_KIND.get(key.kind)

    def membership(self, condition: Term) -> tuple[Term, str] | None:
        """The unknown that `condition` is about, and what it says of it, such as `∈ {19, 20}`."""
        atom = condition.args[0] if condition.op == "not" else condition
        is_of_an_entry = atom.op == "eq" and atom.args[0].op == "apply" and atom.args[1].op == "const"
        unknown = atom.args[0] if is_of_an_entry else sole_unknown(condition)
        if unknown is None or unknown.is_bool or (names := self.names_of(unknown)) is None:
            return None
        every = set(range(int(unknown.low), int(unknown.high) + 1))
        meeting = {value for value in every if t.substitute(condition, {unknown: t.const(value)}) is t.TRUE}
        inside, outside = _spelled(meeting, names), _spelled(every - meeting, names)
        is_listed = len(inside) <= max(len(outside), 2) or not outside
        listed, signs = (inside, "=∈") if is_listed else (outside, "≠∉")
        return unknown, f"{signs[0]} {listed[0]}" if len(listed) == 1 else f"{signs[1]} {{{', '.join(listed)}}}"
