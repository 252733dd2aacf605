include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"

def Acme_Dialect : Dialect { let name = "acme"; }
class Acme_Op<string mnemonic, list<Trait> traits> : Op<Acme_Dialect, mnemonic, traits>;

def Acme_Integer : Type<CPred<"$_self.isSignlessInteger() && $_self.getIntOrFloatBitWidth() > 0">, "an integer with bits">;
def Acme_Integers : AnyTypeOf<[Acme_Integer, RankedTensorOf<[Acme_Integer]>]>;

def Acme_ConstantOp : Acme_Op<"constant", [ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let arguments = (ins APIntAttr:$value);
  let results = (outs Acme_Integer:$result);
}

def Acme_DistanceOp : Acme_Op<"distance", [Elementwise, AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let arguments = (ins Acme_Integers:$lhs, Acme_Integers:$rhs, UnitAttr:$is_signed);
  let results = (outs Acme_Integers:$result);
}

def Acme_ScaleOp : Acme_Op<"scale", [Elementwise, AllTypesMatch<["input", "result"]>]> {
  let arguments = (ins Acme_Integers:$input, APIntAttr:$factor);
  let results = (outs Acme_Integers:$result);
  let hasVerifier = 1;
}

def Acme_SumOp : Acme_Op<"sum", [SameOperandsAndResultType]> {
  let arguments = (ins Variadic<Acme_Integer>:$terms);
  let results = (outs Acme_Integer:$result);
}

def Swapped : Pat<(Acme_DistanceOp $x, $y, $signed), (Acme_DistanceOp $y, $x, $signed)>;

// Wrong: the difference may be negative.
def AsDifference : Pat<(Acme_DistanceOp $x, $y, $_), (Arith_SubIOp $x, $y, (NativeCodeCall<"arith::IntegerOverflowFlags::none">))>;

def SumWithConstant : Pat<(Acme_SumOp (variadic (Acme_ConstantOp:$c $_), $x)), (Acme_SumOp (variadic $x, $c))>;
