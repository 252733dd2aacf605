// An `mlir-opt` that has the pass. Only `verify conform` and `verify replay` need it.

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

void registerSimplifyPass();

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerTransformsPasses();
  registerSimplifyPass();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "simplify-opt\n", registry));
}
