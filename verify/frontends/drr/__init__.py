"""Declarative rewrite rules, with the meaning of the C++ that `mlir-tblgen -gen-rewriters` makes of them."""
