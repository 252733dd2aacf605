"""Values, ops as any pattern sees them, and the builders of arith and index."""

from cpp_api.calls import Table, asserted_in
from verify.cpp.api.producers import TYPED_CONSTANT_OPS
from verify.frontends.natives.arith import OPERATIONS

TABLE = Table(
    "ops",
    headers=(
        "mlir/IR/ImplicitLocOpBuilder.h",
        "mlir/Dialect/Index/IR/IndexOps.h",
        "mlir/Dialect/Utils/StaticValueUtils.h",
    ),
)
over = TABLE.over

ARITH_OPS_CPP = asserted_in("mlir/lib/Dialect/Arith/IR/ArithOps.cpp")
STATIC_VALUES_CPP = asserted_in("mlir/lib/Dialect/Utils/StaticValueUtils.cpp")

# Values

call = over("Value v")
call("tuple_of(v.getType(), getElementTypeOrSelf(v))", "(v.type, v.type.element_type)")
call(f"tuple_of({', '.join(f'v.getDefiningOp<{name}>()' for name in ('arith::ConstantOp', *TYPED_CONSTANT_OPS))})")

FITS = STATIC_VALUES_CPP("[&] { APInt n; return !matchPattern(v, m_ConstantInt(&n)) || !n || n.isSignedIntN(64); }()")
call("getConstantIntValue(v)", needs=FITS)
call("tuple_of(isConstantIntValue(v, 1), isConstantIntValue(v, -1))", needs=FITS)
over("Index v, Index w")("tuple_of(v == w, v != w)", "(v == w, v != w)")

call = over("Mixed m")
call("tuple_of(isa<Attribute>(m), getConstantIntValue(m).has_value())", "(m.is_literal, m.is_constant)")
call(
    "tuple_of(getConstantIntValue(m).value_or(7), isZeroInteger(m), isOneInteger(m))",
    "(m.constant_or(7), is_zero(m), is_one(m))",
)
call("*getConstantIntValue(m)", "m.constant")
call("cast<Value>(m)", "m.value")
call("decomposeMixedValues({m}).first[0]", "m.static")
call("ub::PoisonAttr a; return isa<Value>(m) && matchPattern(cast<Value>(m), m_Constant(&a));", "m.is_poison")
over("Mixed m, Small n")("isConstantIntValue(m, n)", "m.is_constant_equal_to(n)")
over("Mixed m, Mixed n")(
    "tuple_of(m == n, m != n, isEqualConstantIntOrValue(m, n))", "(m == n, m != n, m.is_equal_constant_or_value(n))"
)
over("Index v, int64_t n")("tuple_of(OpFoldResult(v), OpFoldResult(rewriter.getIndexAttr(n)))", "(mixed(v), mixed(n))")

# Ops

call = over("ArithOp op")
call("tuple_of(op->getOperands(), op->getResults(), op->getOperandTypes(), op->getResultTypes())")
call("tuple_of(op->getNumOperands(), op->getNumResults(), op == op, op != nullptr, matchPattern(op, m_One()))")
call("tuple_of(op->getOperands().size(), op->getOperands().empty(), op->getOperandTypes() == op->getResultTypes())")
call("op->getOperands().front()")
call("op->getOperands().back()")
call("tuple_of(arith::ConstantIndexOp::create(rewriter, op->getLoc(), 1), IndexType::get(op->getContext()))")
over("")("arith::ConstantIndexOp::create(rewriter, rewriter.getUnknownLoc(), 1)")
call("op->getResult(op->getNumResults() - 1).use_empty()", "op.has_no_uses(len(op.results) - 1)")
call("tuple_of(op->getResult(0).getUses().empty(), op->getResult(0).getUsers().empty())")
call("op->getOperand(0).use_empty()")
call("tuple_of(isa<arith::AddIOp, arith::CmpIOp>(op), dyn_cast<arith::MulIOp>(op), isa<mlir::index::CmpOp>(op))")
call("cast<arith::AddIOp>(op)")
call("op->getOperand(0).getDefiningOp<arith::AddIOp>()")
call("isa_and_nonnull<arith::AddIOp, arith::ConstantOp>(op->getOperand(0).getDefiningOp())")
call("isa<arith::AddIOp>(op->getOperand(0).getDefiningOp())")
call("op->getOperand(0).getDefiningOp()->getResult(0)")
call("tuple_of(op->getResult(0), op->getResult(0).getType())", "(op.result, op.type)", only="op->getNumResults() == 1")

call("tuple_of(op->getOpResults(), op->getOperands().getTypes(), op->getResults().getType())")
call("llvm::map_to_vector(op->getOpOperands(), [](OpOperand &use) { return use.getOperandNumber(); })")
call("llvm::map_to_vector(op->getResults(), [](OpResult own) { return own.getResultNumber(); })")
call("tuple_of(op->use_empty(), op->getResult(0).getOwner() == op, op->getResult(0).getDefiningOp() == op)")
call("op->getUsers().empty()", only="op->getNumResults() == 1")
call("tuple_of(isa<OpResult>(op->getOperand(0)), isa<BlockArgument>(op->getOperand(0)))")
call("tuple_of(&op->getOpOperand(0) == &op->getOpOperand(1))", only="op->getNumOperands() > 1")
call(
    'tuple_of(LogicalResult(op->emitError("a") << 1), LogicalResult(op->emitOpError()), LogicalResult(emitError(loc)))'
)
call("tuple_of(OpBuilder(op).getI1Type(), Builder(op->getContext()).getIndexType())")
call("Value v = op->getResult(0); return tuple_of(v.getImpl() == v.getImpl(), bool(v.getImpl()));")

over("Producer op")("op->getResult(0)")
over("Value v")("v.getDefiningOp()->getResult(0)")
over("arith::ConstantOp op")("op.getResult().getDefiningOp() == op")
over("arith::AddUIExtendedOp op")("op->use_empty()")
over("Attribute a, Attribute b")("dyn_cast<IntegerAttr>(a) == dyn_cast<IntegerAttr>(b)")
over("Index v, Index w")("OpFoldResult(v) == OpFoldResult(w)")
over("Small m, Small n")("OpFoldResult(rewriter.getIndexAttr(m)) == OpFoldResult(rewriter.getIndexAttr(n))")
over("Index v, Index w")("ValueRange{v, w}.size()")

call = over("ArithOp op, Small n")
call("op->getOperand(n)")
call("op->getResult(n)")
call("op->getOperands()[n]")
call("op->getOpResult(n)")
call("OpOperand &use = op->getOpOperand(n); return tuple_of(use.get(), use.getOwner());")
over("arith::AddUIExtendedOp op, Small n")("op.getType(n)")
over("arith::ExtSIOp op")("tuple_of(op.getOperand(), op.getResult(), op.getType())")
over("arith::CmpIOp op")(
    'tuple_of(cast<CmpIPredicateAttr>(op->getAttr("predicate")).getValue(), op.getAttributeNames().size())'
)
over("arith::CmpIOp op")(
    "llvm::map_to_vector(op->getAttrs(), [](NamedAttribute a) {"
    ' return a.getName().strref() == "predicate" && a.getName().getValue() != "" && a.getValue(); })'
)

for name in ("AddIOp", "MulIOp", "XOrIOp"):
    over(f"arith::{name} op")(
        "tuple_of(op.getLhs().hasOneUse(), op.getRhs().hasOneUse(), op.getLhs().getDefiningOp<arith::AddIOp>())",
        "(op.lhs.has_one_use, op.rhs.has_one_use, op.lhs.defining_op('arith.addi'))",
    )
over("arith::AddIOp a, arith::AddIOp b")(
    "tuple_of(a == b, a != b, Value(a) == b.getResult())", "(a == b, a != b, a == b.result)"
)

call = over("arith::AddIOp op")
call("tuple_of(op.getLhs(), op.getRhs(), op.getOverflowFlags())", "(op.lhs, op.rhs, op.overflow_flags)")
call("tuple_of(op.getOverflowFlagsAttr().getValue(), op.hasNoSignedWrap(), op.hasNoUnsignedWrap(), op.getOperation())")
over("arith::CmpIOp op")("tuple_of(op.getPredicate(), op.getPredicateAttr())")
over("arith::CmpFOp op")("op.getPredicate()", "op.predicate")
over("mlir::index::CmpOp op")("op.getPred()", "op.predicate")
over("arith::DivSIOp op")("op.getIsExact()", "op.exact")
over("arith::AddFOp op")("op.getFastmath()", "op.fast_math")
over("arith::TruncFOp op")("tuple_of(op.getIn(), op.getRoundingmode(), op.getRoundingmodeAttr())")
over("arith::SelectOp op")("tuple_of(op.getCondition(), op.getTrueValue(), op.getFalseValue())")
over("arith::ConstantOp op")("tuple_of(op.getValue(), op.getValueAttr())")
over("arith::ConstantIndexOp op")("op.value()")
over("arith::ConstantIntOp op")(
    "op.value()",
    needs=asserted_in("mlir/lib/IR/BuiltinAttributes.cpp")(
        "cast<IntegerAttr>(op.getValue()).getValue().isSignedIntN(64)"
    ),
)

# Builders. Both sides then run the verifier of each new op.


def builder(parameters, cpp, name, python=None, **options):
    """`python` has the arguments of `rewriter.create`, where they are not just the parameters."""
    names = ", ".join(each.rsplit(" ", 1)[1] for each in parameters.split(", "))
    over(parameters)(
        f"{cpp}::create(rewriter, loc, {names})", f"rewriter.create('{name}', {python or names})", **options
    )


BINARY, CAST = "Argument x, Argument y", "Type t, Argument x"

builder(BINARY, "arith::AndIOp", "arith.andi")
builder(BINARY, "arith::DivSIOp", "arith.divsi")
builder(BINARY, "arith::AddUIExtendedOp", "arith.addui_extended")
builder(BINARY, "arith::MulSIExtendedOp", "arith.mulsi_extended")
builder("Index x, Value y", "mlir::index::AddOp", "index.add")
builder(f"{BINARY}, IntegerOverflowFlags f", "arith::AddIOp", "arith.addi")
builder(f"{BINARY}, FastMathFlags f", "arith::AddFOp", "arith.addf")
builder(f"CmpIPredicate p, {BINARY}", "arith::CmpIOp", "arith.cmpi")
builder(f"CmpFPredicate p, {BINARY}", "arith::CmpFOp", "arith.cmpf", "int(p), x, y")
builder("IndexCmpPredicate p, Index x, Value y", "mlir::index::CmpOp", "index.cmp")
builder(f"Argument c, {BINARY}", "arith::SelectOp", "arith.select")
builder("Argument x", "arith::NegFOp", "arith.negf")
builder(CAST, "arith::ExtSIOp", "arith.extsi")
builder(CAST, "arith::ExtUIOp", "arith.extui")
builder(CAST, "arith::TruncIOp", "arith.trunci")
builder(CAST, "arith::ExtFOp", "arith.extf")
builder(CAST, "arith::TruncFOp", "arith.truncf")
builder("Type t, Index x", "mlir::index::CastSOp", "index.casts")
builder("TypedAttr a", "arith::ConstantOp", "arith.constant")
over(BINARY)("rewriter.create<arith::SubIOp>(loc, x, y).getResult()")
over("TypedAttr? a")("Value(arith::ConstantOp::create(rewriter, loc, a))", "rewriter.constant(a)")
over("int64_t n")("Value(arith::ConstantIndexOp::create(rewriter, loc, n))", "constant_index(n)")
over("arith::AddIOp op, Argument x")(
    "Operation *copy = rewriter.clone(*op); copy->setOperand(1, x); return copy;", "rewriter.insert(op.updated(rhs=x))"
)

call = over("Argument<IntegerType> x, Argument<IntegerType> y")
SUM = "auto op = arith::AddIOp::create(rewriter, loc, x, x);"
for change in (
    "op->setOperand(1, y)",
    "op->setOperands({y, x})",
    "op->getOpOperand(0).set(y)",
    "op.getRhsMutable().assign(y)",
):
    call(f"{SUM} {change}; return op;")
over("Argument<FloatType> x, Argument<FloatType> y")(
    "auto op = arith::NegFOp::create(rewriter, loc, x); op.setOperand(y); return op;"
)

over("int64_t n, Width w")("arith::ConstantIntOp::create(rewriter, loc, n, w)")
# It casts the op that it has built to its own class.
over("Type t")("arith::ConstantIntOp::create(rewriter, loc, t, -1)", needs=ARITH_OPS_CPP("t.isSignlessInteger()"))

# The helpers of arith's patterns are private to ArithOps.cpp, so each is spelled out.

for name, sign in zip(OPERATIONS, "+-*&|^", strict=True):
    over("Argument<IntegerType> v, IntegerAttr a, IntegerAttr b")(
        f"IntegerAttr::get(v.getType(), a.getValue() {sign} b.getValue())",
        native=f"{name}IntegerAttrs(rewriter, v, a, b)",
        needs=asserted_in("llvm/lib/Support/APInt.cpp and mlir/lib/IR/BuiltinAttributes.cpp")(
            "a.getValue().getBitWidth() == b.getValue().getBitWidth()"
            " && (v.getType().isSignlessInteger(1) || verifies<IntegerAttr>(v.getType(), a.getValue()))"
        ),
    )
over("IntegerOverflowFlags a, IntegerOverflowFlags b")("a & b", native="mergeOverflowFlags(a, b).getValue()")
over("")("IntegerOverflowFlags::none", native="getDefOverflowFlags(context).getValue()")
over("Argument v")(
    "Type t = getElementTypeOrSelf(v); int64_t w = t.isIntOrFloat() ? t.getIntOrFloatBitWidth() : -1l;"
    " return tuple_of(w, w);",
    native="tuple_of(getScalarOrElementWidth(v), getScalarOrElementWidth(v.getType()))",
)

# Attributes and traits by name, and matchers that a project makes

call = over("ArithOp op")
call('tuple_of(op->getAttr("my.hint"), op->hasAttr("my.hint"), op->getDiscardableAttrDictionary().empty())')
call('tuple_of(op->hasAttr("predicate"), op->hasAttrOfType<UnitAttr>("predicate"), op->getAttrOfType<FloatAttr>("a"))')
call("tuple_of(op->hasTrait<OpTrait::IsCommutative>(), op->hasTrait<OpTrait::ConstantLike>())")
call("auto one = m_One(); return mlir::detail::matchOperandOrValueAtIndex(op, 0, one);", only="op->getNumOperands()")
call(
    "tuple_of(op->getResult(0).getDefiningOp() == op, op->getOperand(0).getDefiningOp() == op)",
    only="op->getNumOperands()",
)
over("Value v")(
    "matchPattern(v, mlir::detail::constant_int_predicate_matcher{[](const APInt &n) { return n.isAllOnes(); }})"
)
over("Small n")(
    "ImplicitLocOpBuilder own(loc, rewriter); return own.create<arith::ConstantOp>(own.getIndexAttr(n)).getValue();"
)
