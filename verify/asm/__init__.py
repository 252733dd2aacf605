"""MLIR's text: reading its generic form, and printing IR."""
