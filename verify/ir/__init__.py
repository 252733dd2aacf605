"""Types, attributes, values, ops, regions, affine maps and op schemas."""
