// subi(subi(x, y), x) -> subi(0, y), with ever more of the constraints that it needs.
include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"

def ZeroLike : NativeCodeCall<"$_builder.getZeroAttr($0.getType())">;
def Static : Constraint<CPred<
    "!isa<ShapedType>($0.getType()) || cast<ShapedType>($0.getType()).hasStaticShape()">>;
def SameType : Constraint<CPred<"$0.getType() == $1.getType()">>;

class Negation<list<dag> needs> : Pat<
    (Arith_SubIOp:$root (Arith_SubIOp $x, $y, $_), $x, $_),
    (Arith_SubIOp (Arith_ConstantOp (ZeroLike $y)), $y, ConstantEnumCase<Arith_IntegerOverflowAttr, "none">),
    needs>;

def Bare : Negation<[]>;
def OnlyStatic : Negation<[(Static $y)]>;
def Guarded : Negation<[(Static $y), (SameType $root, $y)]>;
