"""StableHLO's ops that move elements about, and `shape.shape_of`."""

from math import prod

from verify.api import (
    DYNAMIC,
    Array,
    CustomOp,
    SmallVector,
    all_of,
    constant_numbers,
    divide_ceil,
    invert_permutation,
    is_dynamic,
    is_permutation,
    seq,
    undefined_if,
    when,
)


def are_axes(axes, rank):
    return axes.all(lambda axis: (axis >= 0) & (axis < rank) & (axes.count(lambda other: other == axis) == 1))


def agree(size, other):
    return is_dynamic(size) | is_dynamic(other) | (size == other)


class Movement(CustomOp):
    def expect_element_of(self, value):
        self.expect(value.type.element_type == self.type.element_type, "needs one element type")

    def expect_shape(self, shape, type_=None):
        """An inferred shape need only agree with the result's where both are static."""
        own = (type_ or self.type).shape
        self.expect(own.size == shape.size, "needs another rank", lambda: f"{own} for {shape}")
        self.expect(own.all(agree, shape), "needs another shape", lambda: f"{own} for {shape}")

    def expect_sizes(self, value):
        """The sizes that an operand gives the result, if it is a constant."""
        if (sizes := constant_numbers(value, self.type.rank)) is not None:
            self.expect(sizes.all(lambda size: size >= 0), "needs sizes that are not negative")
            self.expect_shape(sizes)
        return sizes


class IotaOp(Movement):
    name = "stablehlo.iota"

    def verify(self):
        self.expect(self.iota_dimension < self.type.rank, "needs an axis of its result")

    def arrange(self):
        return Array(self.type.shape, lambda index: index[self.iota_dimension])


class SelectOp(Movement):
    name = "stablehlo.select"

    def verify(self):
        for arm in (self.on_true, self.on_false):
            self.expect_element_of(arm)
            self.expect_shape(arm.type.shape)
        self.expect_shape(self.on_false.type.shape, self.on_true.type)
        if self.pred.type.rank != 0:
            self.expect_shape(self.pred.type.shape, self.on_true.type)

    def arrange(self, pred, on_true, on_false):
        is_scalar = bool(pred.shape.empty)
        undefined_if(
            (on_true.shape != on_false.shape) | (not is_scalar and pred.shape != on_true.shape), "mixes shapes"
        )
        return Array(
            on_true.shape, lambda index: pred[[] if is_scalar else index].select(on_true[index], on_false[index])
        )


class ReverseOp(Movement):
    name = "stablehlo.reverse"

    def verify(self):
        self.expect(are_axes(self.dimensions, self.operand.type.rank), "needs distinct axes of its operand")
        self.expect_shape(self.operand.type.shape)

    def arrange(self, operand):
        def mirrored(place, axis, size):
            return when(self.dimensions.contains(axis), size - 1 - place, place)

        return Array(operand.shape, lambda index: operand[index.map(mirrored, seq(index.size), operand.shape)])


class TransposeOp(Movement):
    name = "stablehlo.transpose"

    def verify(self):
        order, shape = self.permutation, self.operand.type.shape
        self.expect_element_of(self.operand)
        self.expect((order.size == shape.size) & is_permutation(order), "needs a permutation of its operand's axes")
        self.expect_shape(order.map(lambda axis: shape[axis]))

    def arrange(self, operand):
        shape, inverse = [operand.shape[axis] for axis in self.permutation], invert_permutation(self.permutation)
        return Array(shape, lambda index: operand[[index[axis] for axis in inverse]])


class Broadcast(Movement):
    def expect_broadcast(self, shape, fits):
        axes, own = self.broadcast_dimensions, self.operand.type.shape
        self.expect((axes.size == own.size) & are_axes(axes, shape.size), "needs an axis for each of its operand's")
        self.expect(own.all(lambda size, axis: (size == 1) | fits(size, shape[axis]), axes), "cannot stretch a size")

    def broadcast(self, operand, shape):
        pairs = list(zip(operand.shape, self.broadcast_dimensions, strict=True))
        undefined_if(~all_of((size == 1) | (size == shape[axis]) for size, axis in pairs), "cannot stretch a size")
        return Array(shape, lambda index: operand[[when(size == 1, 0, index[axis]) for size, axis in pairs]])


class BroadcastInDimOp(Broadcast):
    name = "stablehlo.broadcast_in_dim"

    def verify(self):
        self.expect_element_of(self.operand)
        self.expect_broadcast(self.type.shape, agree)

    def arrange(self, operand):
        return self.broadcast(operand, self.type.shape)


class DynamicBroadcastInDimOp(Broadcast):
    name = "stablehlo.dynamic_broadcast_in_dim"

    def verify(self):
        self.expect_element_of(self.operand)
        self.expect_broadcast(self.type.shape, agree)
        if (sizes := self.expect_sizes(self.output_dimensions)) is not None and self.operand.type.has_static_shape:
            self.expect_broadcast(sizes, agree)
        expanding, kept = self.promises()
        self.expect(are_axes(expanding + kept, self.operand.type.rank), "needs promises on distinct axes")

    def promises(self):
        listed = (self.known_expanding_dimensions, self.known_nonexpanding_dimensions)
        return [seq(0) if each is None else each for each in listed]

    def arrange(self, operand, output_dimensions):
        shape, (expanding, kept) = output_dimensions.numbers(self.type.rank), self.promises()
        undefined_if(expanding.any(lambda axis: operand.shape[axis] != 1), "breaks its promise")
        is_kept = kept.all(lambda axis: operand.shape[axis] == shape[self.broadcast_dimensions[axis]])
        undefined_if(~is_kept, "breaks its promise")
        return self.broadcast(operand, shape)


class ReshapeOp(Movement):
    name = "stablehlo.reshape"

    def verify(self):
        self.expect_element_of(self.operand)
        if self.operand.type.has_static_shape & self.type.has_static_shape:
            self.expect(self.operand.type.num_elements == self.type.num_elements, "needs as many elements")

    def arrange(self, operand):
        return operand.reshaped(self.type.shape)


class DynamicReshapeOp(ReshapeOp):
    name = "stablehlo.dynamic_reshape"

    def verify(self):
        super().verify()
        self.expect(self.output_shape.type.shape[0] == self.type.rank, "needs a size for each axis")
        if (sizes := self.expect_sizes(self.output_shape)) is not None and self.operand.type.has_static_shape:
            self.expect(self.operand.type.num_elements == prod(sizes), "needs as many elements")

    def arrange(self, operand, output_shape):
        return operand.reshaped(output_shape.numbers(self.type.rank))


def padded_size(size, low, high, interior):
    return when(is_dynamic(size), DYNAMIC, lambda: size + low + high + when(size > 0, size - 1, 0) * interior)


def padded(operand, padding_value, lows, highs, interiors):
    def element(index):
        places = [(place - low, interior + 1) for place, low, interior in zip(index, lows, interiors, strict=True)]
        pairs = zip(places, operand.shape, strict=True)
        is_inside = all_of((place >= 0) & (place % step == 0) & (place // step < size) for (place, step), size in pairs)
        return when(is_inside, operand[[place // step for place, step in places]], padding_value[[]])

    undefined_if(interiors.any(lambda each: each < 0), "has a negative interior padding")
    return Array(map(padded_size, operand.shape, lows, highs, interiors), element)


class PadOp(Movement):
    name = "stablehlo.pad"

    def verify(self):
        self.expect(self.edge_padding_low.size == self.operand.type.rank, "needs a padding for each axis")
        self.expect(self.interior_padding.all(lambda each: each >= 0), "needs no negative interior padding")
        shape = self.edge_padding_low.map(
            lambda low, high, interior, size: padded_size(size, low, high, interior),
            self.edge_padding_high,
            self.interior_padding,
            self.operand.type.shape,
        )
        self.expect(shape.all(lambda size: is_dynamic(size) | (size >= 0)), "gives a negative size")
        self.expect_shape(shape)

    def arrange(self, operand, padding_value):
        return padded(operand, padding_value, self.edge_padding_low, self.edge_padding_high, self.interior_padding)


class DynamicPadOp(Movement):
    name = "stablehlo.dynamic_pad"

    def verify(self):
        rank = self.operand.type.rank
        self.expect(self.edge_padding_low.type.shape[0] == rank, "needs a padding for each axis")
        if (interiors := constant_numbers(self.interior_padding, rank)) is None:
            return
        self.expect(interiors.all(lambda each: each >= 0), "needs no negative interior padding")
        lows, highs = constant_numbers(self.edge_padding_low, rank), constant_numbers(self.edge_padding_high, rank)
        if None not in (lows, highs) and self.operand.type.has_static_shape & self.type.has_static_shape:
            self.expect_shape(self.operand.type.shape.map(padded_size, lows, highs, interiors))

    def arrange(self, operand, padding_value, *paddings):
        return padded(operand, padding_value, *(each.numbers(operand.shape.size) for each in paddings))


def is_slice(start, limit, stride, size):
    return (start >= 0) & (start <= limit) & (stride > 0) & (is_dynamic(size) | (limit <= size))


def slice_size(start, limit, stride):
    return divide_ceil(limit - start, stride)


def sliced(operand, starts, limits, strides):
    undefined_if(~starts.all(is_slice, limits, strides, operand.shape), "leaves its operand")
    shape = starts.map(slice_size, limits, strides)
    return Array(shape, lambda index: operand[index.map(lambda i, start, stride: start + i * stride, starts, strides)])


class SliceOp(Movement):
    name = "stablehlo.slice"

    def verify(self):
        starts, others = self.start_indices, (self.limit_indices, self.strides)
        self.expect(starts.size == self.operand.type.rank, "needs a start for each axis")
        self.expect(starts.all(is_slice, *others, self.operand.type.shape), "needs a slice inside its operand")
        self.expect_shape(starts.map(slice_size, *others))

    def arrange(self, operand):
        return sliced(operand, self.start_indices, self.limit_indices, self.strides)


class RealDynamicSliceOp(Movement):
    name = "stablehlo.real_dynamic_slice"

    def verify(self):
        self.expect(self.start_indices.type.shape[0] == self.operand.type.rank, "needs a start for each axis")

    def arrange(self, operand, *bounds):
        return sliced(operand, *(each.numbers(operand.shape.size) for each in bounds))


class DynamicUpdateSliceOp(Movement):
    """A start is moved as far as it must be for the update to fit."""

    name = "stablehlo.dynamic_update_slice"

    def verify(self):
        shape, update, starts = self.operand.type.shape, self.update.type.shape, self.start_indices
        self.expect((update.size == shape.size) & (starts.size == shape.size), "needs one rank, and a start an axis")
        self.expect(all_of(each.type.element_type == starts[0].type.element_type for each in starts), "mixes types")
        self.expect(shape.all(lambda size, part: is_dynamic(size) | (part <= size), update), "needs a smaller update")
        self.expect_shape(shape)

    def arrange(self, operand, update, start_indices):
        rooms = [size - part for size, part in zip(operand.shape, update.shape, strict=True)]
        undefined_if(~all_of(room >= 0 for room in rooms), "has a larger update")
        wanted = (each.numbers(1)[0] for each in start_indices)
        starts = [
            when(start < 0, 0, when(start > room, room, start)) for start, room in zip(wanted, rooms, strict=True)
        ]

        def element(index):
            inner = [place - start for place, start in zip(index, starts, strict=True)]
            is_inside = all_of((place >= 0) & (place < size) for place, size in zip(inner, update.shape, strict=True))
            return when(is_inside, update[inner], operand[index])

        return Array(operand.shape, element)


class ShapeOfOp(Movement):
    name = "shape.shape_of"

    def verify(self):
        self.expect_shape(SmallVector([self.arg.type.rank if self.arg.type.has_rank else DYNAMIC]))

    def arrange(self, arg):
        return Array([arg.shape.size], lambda index: arg.shape[index[0]])
