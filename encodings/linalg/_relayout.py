"""Steps that the patterns of `linalg.pack` and `linalg.unpack` share."""

from verify.api import cast_to, divide_ceil, is_dynamic, is_static, is_zero, mixed, ranked_tensor_type, seq, when


def counts_its_tiles(axis):
    known = is_static(axis.size) & is_static(axis.outer) & axis.tile.is_literal & ~is_zero(axis.tile)
    return when(known, lambda: axis.outer == divide_ceil(axis.size, axis.tile.static), True)


def keeps_its_size(size, outer):
    return is_dynamic(size) | is_dynamic(outer) | (size == outer)


def sizes_agree(op):
    """What the verifier asks of the sizes that the two types have in common."""
    shape = op.unpacked.type.shape
    return op.tiled_axes.all(counts_its_tiles) & seq(shape.size).all(
        lambda axis: op.inner_dims_pos.contains(axis) | keeps_its_size(shape[axis], op.outer_dim(axis))
    )


def tiles_of(packed, tiles):
    """`getNewMixedTileSizes`: a tile whose size the type `packed` knows becomes that literal."""
    sizes = packed.shape.take_back(tiles.size)
    return tiles.map(lambda tile, size: when(is_dynamic(size) | tile.is_literal, tile, mixed(size)), sizes)


def has_identity_permutation(op):
    return op.outer_dims_perm == seq(op.outer_dims_perm.size)


def have_same_layout(a, b):
    """The same tiled axes, outer permutation and tiles."""
    same_outer = (a.outer_dims_perm == b.outer_dims_perm) | (has_identity_permutation(a) & has_identity_permutation(b))
    if not (a.inner_dims_pos == b.inner_dims_pos) & same_outer:
        return False
    return a.tiles.all(lambda ours, theirs: ours.is_equal_constant_or_value(theirs), b.tiles)


def with_static_sizes(op, rewriter):
    """Casts each operand to the sizes that the other knows on the axes without a tile. None if there are none."""
    unpacked, packed = op.unpacked.type.shape, op.packed.type.shape
    for axis in range(len(unpacked)):
        place = when(op.outer_dims_perm.empty, axis, op.outer_dims_perm.find(axis))
        size, outer, untiled = unpacked[axis], op.outer_dim(axis), ~op.inner_dims_pos.contains(axis)
        unpacked[axis] = when(untiled & is_dynamic(size), outer, size)
        packed[place] = when(untiled & is_dynamic(outer), size, outer)
    if (unpacked == op.unpacked.type.shape) & (packed == op.packed.type.shape):
        return None
    source, dest = (
        cast_to(ranked_tensor_type(shape, value.type.element_type, value.type), value)
        for value, shape in zip(
            (op.source, op.dest), (unpacked, packed) if op.packs else (packed, unpacked), strict=True
        )
    )
    new = rewriter.insert(op.updated(source=source, dest=dest, result_types=[dest.type]))
    return cast_to(op.type, new.result)
