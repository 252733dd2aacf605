"""Folds of `index.casts` and `index.castu`."""

from verify.api import INDEX, APInt, fold, integer_attr, scalar_int


def of_constant(mnemonic, upstream, resize):
    def row(case, summary):
        return fold(f"index.{mnemonic}", name=f"index.{mnemonic}-{case}", upstream=upstream, summary=summary)

    @row("to-index", f"{mnemonic}(K) to index -> a constant")
    def to_index(op):
        number = scalar_int(op.input)
        return integer_attr(INDEX, resize(number, 64)) if number is not None and op.type.is_index else None

    @row("from-index", f"{mnemonic}(K) to iN -> a constant, if both index widths give the same")
    def from_index(op):
        number = scalar_int(op.input)
        if number is None or op.type.is_index:
            return None
        width, low = op.type.width, number.trunc(32)
        if width <= 32:
            result = number.trunc(width)
        elif width >= 64:
            result = resize(number, width) if resize(low, 64) == number else None
        else:
            result = number.trunc(width) if number.trunc(width) == resize(low, width) else None
        # The dialect materialises only a signless integer, and of those only an i1. Other passes see the rest.
        return integer_attr(op.type, result) if result is not None and op.type.is_signless_integer else None


of_constant("casts", "CastSOp::fold", APInt.sext_or_trunc)
of_constant("castu", "CastUOp::fold", APInt.zext_or_trunc)
