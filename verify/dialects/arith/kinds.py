"""arith's kinds of atomic update, by which `affine.parallel` reduces too."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, nan

from verify.base.errors import Unsupported
from verify.ir.elements import Element
from verify.smt.terms.floats import Float
from verify.smt.terms.values import ite
from verify.smt.terms.words import Word

ON_INTEGERS: Mapping[str, str] = {
    **{kind: f"arith.{kind}" for kind in ("addi", "muli", "andi", "ori", "xori")},
    **{kind: f"arith.{kind}i" for kind in ("maxs", "maxu", "mins", "minu")},
}
_FLOAT_IDENTITIES = {"addf": 0.0, "mulf": 1.0, "maximumf": -inf, "minimumf": inf, "maxnumf": nan, "minnumf": nan}
ON_FLOATS: Mapping[str, str] = {kind: f"arith.{kind}" for kind in _FLOAT_IDENTITIES}


def _float_identity(kind: str, zero: Float) -> Float:
    """In a format without a NaN or an infinity, its last number loses against every other."""
    usual = zero.nearest_to(_FLOAT_IDENTITIES[kind])
    if kind == "addf" and not usual.is_zero.is_possible:
        raise Unsupported("a sum has nothing to start from in a format without a zero")
    if kind in ("addf", "mulf"):
        return usual
    last = zero.outermost(negative=kind.startswith("max"))
    return ite(usual.is_lost, last, usual) if kind.endswith("numf") else last


def identity_of(kind: str, element: Element) -> Word:
    """What a reduction starts from."""
    if kind in _FLOAT_IDENTITIES:
        return _float_identity(kind, Float.zero(element.float_format, element.width)).bits
    half = 1 << (element.width.concrete() - 1)
    return Word.of(element.width, {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}.get(kind, 0))
