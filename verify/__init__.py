"""A verifier of MLIR folds and rewrite patterns. Rules import from `verify.api`."""
