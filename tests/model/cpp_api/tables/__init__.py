"""The calls that are compared. To test another function, add a line to one of these tables."""

from cpp_api.tables import attributes, containers, dense, floats, memrefs, numbers, ops, shapes, types, vectors

TABLES = {
    module.TABLE.name: module.TABLE
    for module in (numbers, floats, containers, types, attributes, dense, ops, shapes, memrefs, vectors)
}
