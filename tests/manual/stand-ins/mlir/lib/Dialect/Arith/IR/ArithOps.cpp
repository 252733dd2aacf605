#include "mlir/Dialect/Arith/IR/Arith.h"
using namespace mlir;

OpFoldResult arith::XOrIOp::fold(FoldAdaptor adaptor) {
  if (getLhs() != getRhs())
    return {};
  Builder builder(getContext());
  return builder.getZeroAttr(getType());
}
