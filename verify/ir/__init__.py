"""Types, attributes, values and ops, with the modelled C++ API on them. It is handed the op registry."""
