"""How C++ sees the IR: classes, conversions, operators, the parts of an op, and the edits that a rewrite makes."""
