"""Formulas: building them, translating them and solving them. Nothing here knows of MLIR."""
