"""Floats of a symbolic format. They carry their bits, so a NaN keeps its payload."""

from __future__ import annotations

from attrs import frozen

from verify.smt import terms as t
from verify.smt.softfloat import FORMATS
from verify.smt.terms import Term
from verify.smt.values import Bool, Int
from verify.smt.words import Word


def _operation(name: str, format_: Term, *operands: Term) -> Term:
    is_test = name.startswith("is_")
    if all(arg.op == "const" for arg in (format_, *operands)):
        form = FORMATS[format_.param % len(FORMATS)]
        result = getattr(form, name)(*(operand.param % (1 << form.width) for operand in operands))
        return t.truth(result) if is_test else t.const(result)
    if is_test:
        return t.predicate("float", (format_, *operands), name)
    return t.number("float", (format_, *operands), 0, (1 << 64) - 1, name)


t.CONSTRUCTORS["float"] = _operation


@frozen(eq=False)
class Float:
    format: Int
    """An index into `FORMATS`."""
    bits: Word

    @property
    def is_nan(self) -> Bool:
        return Bool(_operation("is_nan", self.format.term, self.bits.signed.term))

    def __add__(self, other: Float) -> Float:
        total = _operation("add", self.format.term, self.bits.signed.term, other.bits.signed.term)
        return Float(self.format, self.bits.like(Int(total)))
