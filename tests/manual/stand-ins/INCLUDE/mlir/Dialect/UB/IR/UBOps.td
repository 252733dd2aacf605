include "mlir/IR/OpBase.td"

def UB_Dialect : Dialect { let name = "ub"; }
def PoisonOp : Op<UB_Dialect, "poison"> { let results = (outs AnyType:$result); }
