#include "mlir/Dialect/Arith/IR/Arith.h"
using namespace mlir;

OpFoldResult arith::AndIOp::fold(FoldAdaptor adaptor) {
  if (!getType().isInteger(8) || getLhs() != getRhs())
    return {};
  return getLhs();
}
