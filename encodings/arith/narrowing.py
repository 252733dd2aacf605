"""Patterns that move an op in front of the extensions of its operands."""

from verify.api import Predicate, all_of, any_of, pattern


def before_extensions(op, extension):
    """The two narrow operands, if they have one type."""
    lhs = op.lhs.defining_op(f"arith.{extension}")
    rhs = op.rhs.defining_op(f"arith.{extension}") if lhs else None
    return (lhs.input, rhs.input) if rhs and lhs.input.type == rhs.input.type else None


def bitwise(upstream, mnemonic, extension):
    summary = f"{mnemonic}({extension}(x), {extension}(y)) -> {extension}({mnemonic}(x, y))"

    @pattern(f"arith.{mnemonic}", name=f"arith.{mnemonic}-of-{extension}", upstream=upstream, summary=summary)
    def rule(op, rewriter):
        narrow = before_extensions(op, extension)
        if narrow is None:
            return None
        result = rewriter.create(f"arith.{mnemonic}", *narrow).result
        if extension == "extsi":
            return rewriter.create("arith.extsi", op.type, result)
        promises = [value.defining_op("arith.extui").non_neg for value in (op.lhs, op.rhs)]
        return rewriter.create("arith.extui", op.type, result, (any_of if mnemonic == "andi" else all_of)(promises))


def equality(upstream, extension):
    summary = f"cmpi(eq or ne, {extension}(x), {extension}(y)) -> cmpi(eq or ne, x, y)"

    @pattern("arith.cmpi", name=f"arith.cmpi-of-{extension}", upstream=upstream, summary=summary)
    def rule(op, rewriter):
        narrow = before_extensions(op, extension)
        if narrow and (op.predicate == Predicate.eq) | (op.predicate == Predicate.ne):
            return rewriter.create("arith.cmpi", op.predicate, *narrow)
        return None


for suffix in ("UI", "SI"):
    for stem, each in (("XOrI", "xori"), ("And", "andi"), ("Or", "ori")):
        bitwise(f"{stem}OfExt{suffix}", each, f"ext{suffix.lower()}")
    equality(f"CmpIExt{suffix}", f"ext{suffix.lower()}")
