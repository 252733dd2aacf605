"""arith's kinds of atomic update, by which `affine.parallel` reduces too."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, nan

from verify.ir.elements import Element
from verify.smt.terms.floats import Float
from verify.smt.terms.words import Word

ON_INTEGERS: Mapping[str, str] = {
    **{kind: f"arith.{kind}" for kind in ("addi", "muli", "andi", "ori", "xori")},
    **{kind: f"arith.{kind}i" for kind in ("maxs", "maxu", "mins", "minu")},
}
_FLOAT_IDENTITIES = {"addf": 0.0, "mulf": 1.0, "maximumf": -inf, "minimumf": inf, "maxnumf": nan, "minnumf": nan}
ON_FLOATS: Mapping[str, str] = {kind: f"arith.{kind}" for kind in _FLOAT_IDENTITIES}


def identity_of(kind: str, element: Element) -> Word:
    """What a reduction starts from, as its lowering has it."""
    if kind in _FLOAT_IDENTITIES:
        return Float.zero(element.float_format, element.width).nearest_to(_FLOAT_IDENTITIES[kind]).bits
    half = 1 << (element.width.concrete() - 1)
    return Word.of(element.width, {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}.get(kind, 0))
