"""The differential test of our model of LLVM's and MLIR's C++ API. `docs/architecture.md` describes the method."""
