"""arith's kinds of atomic update, by which `affine.parallel` reduces too."""

from __future__ import annotations

from collections.abc import Mapping

from verify.base.errors import Unsupported
from verify.ir.elements import Element
from verify.smt.terms.floats import Float
from verify.smt.terms.values import boolean
from verify.smt.terms.words import Word

ON_INTEGERS: Mapping[str, str] = {
    **{kind: f"arith.{kind}" for kind in ("addi", "muli", "andi", "ori", "xori")},
    **{kind: f"arith.{kind}i" for kind in ("maxs", "maxu", "mins", "minu")},
}
ON_FLOATS: Mapping[str, str] = {
    kind: f"arith.{kind}" for kind in ("addf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf")
}


def _float_identity(kind: str, zero: Float) -> Float:
    if kind not in ("addf", "mulf"):
        return zero.extremum_of_none(kind.startswith("max"), ignores_nan=boolean(kind.endswith("numf")))
    start = zero.nearest_to(1.0 if kind == "mulf" else 0.0)
    if kind == "addf" and not start.is_zero.is_possible:
        raise Unsupported("a sum has nothing to start from in a format without a zero")
    return start


def identity_of(kind: str, element: Element) -> Word:
    """What a reduction starts from."""
    if kind in ON_FLOATS:
        return _float_identity(kind, Float.zero(element.float_format, element.width)).bits
    half = 1 << (element.width.concrete() - 1)
    return Word.of(element.width, {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}.get(kind, 0))
