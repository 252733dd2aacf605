#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
using namespace mlir;

OpFoldResult spirv::IAddOp::fold(FoldAdaptor adaptor) {
  if (!matchPattern(getOperand2(), m_Zero()))
    return {};
  return getOperand1();
}
