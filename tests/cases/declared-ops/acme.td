include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"

def Acme_Dialect : Dialect { let name = "acme"; }

def Acme_DistanceOp : Op<Acme_Dialect, "distance", [SameOperandsAndResultType]> {
  let arguments = (ins AnyType:$lhs, AnyType:$rhs, UnitAttr:$is_signed);
  let results = (outs AnyType:$result);
}

def Swapped : Pat<(Acme_DistanceOp $x, $y, $signed), (Acme_DistanceOp $y, $x, $signed)>;

// Wrong: the difference may be negative.
def AsDifference : Pat<(Acme_DistanceOp $x, $y, $_), (Arith_SubIOp $x, $y, (NativeCodeCall<"arith::IntegerOverflowFlags::none">))>;
