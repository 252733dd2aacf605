"""The odd things that a program's text has. The solver knows those of a miscompile's values."""

from __future__ import annotations

import re

from verify.base.needs import HUGE, Need

_SIGNS = {
    Need.POISON: re.compile(r"ub\.poison"),
    Need.EMPTY: re.compile(r"[<x]0x[\w?]*[<>,]"),
    Need.I0: re.compile(r"[ x<(][su]?i0\b"),
    Need.ENCODING: re.compile(r"tensor<[^<>,]*,"),
    Need.SPARSE: re.compile(r"\bsparse<"),
    Need.RESOURCE: re.compile(r"dense_resource<"),
}
_SIZE_OR_INDEX = re.compile(r"-?\d{10,}(?=x| : index)|(?:array<i64|affine_(?:map|set)|strided).*?(?<!-)>")
_DYNAMIC = 1 << 63


def needs_in(text: str) -> frozenset[Need]:
    numbers = (int(each) for found in _SIZE_OR_INDEX.findall(text) for each in re.findall(r"\d{10,20}", found))
    is_huge = any(number >= HUGE // 2 and number != _DYNAMIC for number in numbers) or f"{_DYNAMIC} : index" in text
    return frozenset([*(need for need, sign in _SIGNS.items() if sign.search(text)), *[Need.HUGE] * is_huge])
