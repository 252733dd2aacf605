"""Folds and patterns of the binary ops."""

from _folders import FOLDERS

from verify.api import INDEX, fold, guard, integer_attr, is_one, is_zero, pattern, scalar_int, since


def constants(name, folder):
    op_name = f"index.{name.lower()}"

    @fold(
        op_name, name=f"{op_name}-constants", upstream=f"{name}Op::fold", summary=f"{name.lower()}(a, b) -> a constant"
    )
    def rule(op):
        a, b = scalar_int(op.lhs), scalar_int(op.rhs)
        result = None if a is None or b is None else folder(a, b)
        return None if result is None else integer_attr(INDEX, result)


def commutative(name, folder):
    mnemonic = name.lower()
    op_name, summary = f"index.{mnemonic}", f"{mnemonic}(K, x) -> {mnemonic}(x, K), in place"

    @fold(op_name, name=f"{op_name}-commute", upstream="Commutative", summary=summary)
    def commute(op):
        return op.updated(lhs=op.rhs, rhs=op.lhs) if op.lhs.constant and not op.rhs.constant else None

    summary = f"{mnemonic}({mnemonic}(x, c1), c2) -> {mnemonic}(x, {mnemonic}(c2, c1))"
    upstream = f"{name}Op::canonicalize"

    @pattern(op_name, name=f"{op_name}-reassociate", upstream=upstream, releases=since(20), summary=summary)
    def reassociate(op, rewriter):
        inner = op.rhs.constant and op.lhs.defining_op(op_name)
        if not inner or not inner.rhs.constant:
            return None
        c2, c1 = scalar_int(op.rhs), scalar_int(inner.rhs)
        merged = None if c1 is None or c2 is None else folder(c2, c1)
        if not guard("folds", merged is not None, missing_in=(20, 21, 22)):
            return None
        if merged is None:
            # `createOrFold` leaves the op that it could not fold, so the canonicalizer never converges.
            rewriter.create(op_name, op.rhs, inner.rhs)
            return None
        return rewriter.create(op_name, inner.lhs, rewriter.constant(integer_attr(INDEX, merged)))


for each in FOLDERS.items():
    constants(*each)
for each in ("Add", "Mul", "And", "Or", "XOr", "MaxS", "MaxU", "MinS", "MinU"):
    commutative(each, FOLDERS[each])


@fold("index.add", upstream="AddOp::fold")
def add_zero(op):
    """add(x, 0) -> x"""
    return op.lhs if is_zero(op.rhs) else None


@fold("index.sub", upstream="SubOp::fold")
def sub_zero(op):
    """sub(x, 0) -> x"""
    return op.lhs if is_zero(op.rhs) else None


@fold("index.mul", upstream="MulOp::fold")
def mul_one(op):
    """mul(x, 1) -> x"""
    return op.lhs if is_one(op.rhs) else None


@fold("index.mul", upstream="MulOp::fold")
def mul_zero(op):
    """mul(x, 0) -> 0"""
    return op.rhs.constant if is_zero(op.rhs) else None
