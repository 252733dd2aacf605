"""The folds and patterns of a C++ file, as rules."""
