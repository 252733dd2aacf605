"""MLIR text: a file as a user wrote it, and the generic form that the compiler prints of it."""
