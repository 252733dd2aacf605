include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"

def AndSelf : Pat<(Arith_AndIOp I8:$x, $x), (replaceWithValue $x)>;
