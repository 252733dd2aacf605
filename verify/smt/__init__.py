"""Terms and their interpretations, path exploration and solver calls. Knows nothing of MLIR."""
