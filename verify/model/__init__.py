"""The C++ API of LLVM and MLIR, with its preconditions."""
