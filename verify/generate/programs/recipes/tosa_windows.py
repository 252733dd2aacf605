"""The ops of tosa that compute over windows: pools, convolutions, matmul and resize."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from verify.generate.programs.builder import Builder, Misfit, Value
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import TENSOR, PlainType, Size
from verify.generate.programs.recipes.tosa_operands import (
    NARROW,
    case_of,
    emit,
    is_small,
    tensor_of,
    zero_point,
)

_ACCUMULATORS = {"i8": ("i32",), "i16": ("i48",), "f16": ("f16", "f32"), "bf16": ("f32",), "f32": ("f32",)}
_TRIES = 30


def _image(b: Builder, rank: int = 4) -> Value:
    """Its batch alone may be `?`. A new one is smaller than the builder would make it at this rank."""

    def fits(type_: PlainType) -> bool:
        has_shape = type_.rank == rank and 0 not in type_.shape and all(type_.shape[1:]) and is_small(type_.shape)
        return type_.container == TENSOR and type_.element in NARROW and has_shape

    batch = None if b.size() is None else b.pick((1, 1, 1, 2))
    shape = (batch, *(b.pick((1, 2, 2, 3, 4)) for _ in range(rank - 2)), b.pick((1, 1, 2, 3)))
    return b.existing(fits) or b.fresh(tensor_of(b.element(NARROW), shape))


def _extents(image: Value) -> list[int]:
    """The sizes between the batch and the channels."""
    return [size for size in image.type.shape[1:-1] if size]


@frozen
class _Window:
    """How a kernel slides along one axis, and the `count` of places that it takes."""

    kernel: int
    stride: int
    dilation: int
    pad: tuple[int, int]
    count: int


def _window(b: Builder, size: int, is_pool: bool) -> _Window:
    """The last place must end where the padding does. A pool's padding is less than its kernel."""
    for _ in range(_TRIES):
        kernel, stride = b.pick((1, 1, 2, 2, 3, size)), b.pick((1, 1, 1, 2, 2, 3))
        dilation = 1 if is_pool else b.pick((1, 1, 1, 2))
        before, after = (min(b.pick((0, 0, 0, 1, 1, 2)), kernel - 1 if is_pool else 2) for _ in range(2))
        room = before + size + after - (kernel - 1) * dilation - 1
        if room >= 0 and room % stride == 0:
            return _Window(kernel, stride, dilation, (before, after), room // stride + 1)
    raise Misfit


def _transposed_window(b: Builder, size: int) -> _Window:
    kernel, stride = b.pick((1, 2, 2, 3)), b.pick((1, 1, 2, 2, 3))
    before, after = (max(b.pick((0, 0, 0, 1, 2, -1)), 1 - kernel) for _ in range(2))
    if (count := (size - 1) * stride + before + after + kernel) < 1:
        raise Misfit
    return _Window(kernel, stride, 1, (before, after), count)


def _geometry(windows: Sequence[_Window]) -> dict[str, list[int]]:
    pad = [side for each in windows for side in each.pad]
    return {
        "kernel": [each.kernel for each in windows],
        "stride": [each.stride for each in windows],
        "dilation": [each.dilation for each in windows],
        "pad": pad,
        "out_pad": pad,
    }


def _output(image: Value, element: str, counts: Sequence[int], channels: Size) -> PlainType:
    return tensor_of(element, (image.type.shape[0], *counts, channels))


@recipe("tosa", "avg_pool2d max_pool2d")
def pool(b: Builder, name: str) -> None:
    image = _image(b)
    element, windows = image.type.element, [_window(b, size, is_pool=True) for size in _extents(image)]
    result = _output(image, element, [each.count for each in windows], image.type.shape[-1])
    if name == "tosa.max_pool2d":
        emit(b, name, [image], result, **_geometry(windows))
        return
    before, after = zero_point(b, element), zero_point(b, element)
    accumulator = "i32" if image.type.family == "i" else b.pick(_ACCUMULATORS[element])
    emit(b, name, [image], result, input_zp=before, output_zp=after, acc_type=accumulator, **_geometry(windows))


@recipe("tosa", "conv2d conv3d depthwise_conv2d transpose_conv2d")
def convolution(b: Builder, name: str) -> None:
    image = _image(b, 5 if name == "tosa.conv3d" else 4)
    element, is_integer = image.type.element, image.type.family == "i"
    windows = [
        _transposed_window(b, size) if name == "tosa.transpose_conv2d" else _window(b, size, is_pool=False)
        for size in _extents(image)
    ]
    kernel, depth, channels = [each.kernel for each in windows], image.type.shape[-1] or 1, b.pick((1, 1, 2, 3))
    shape = (channels, *kernel, depth)
    if name == "tosa.depthwise_conv2d":
        shape, channels = (*kernel, depth, channels), depth * channels
    accumulator = b.pick(_ACCUMULATORS[element])
    result = _output(image, accumulator if is_integer else element, [each.count for each in windows], channels)
    weight = b.value(tensor_of("i8" if is_integer else element, shape))
    bias = b.value(result.shaped((b.pick((channels, channels, 1)),)))
    emit(
        b,
        name,
        [image, weight, bias],
        result,
        input_zp=zero_point(b, element),
        weight_zp=zero_point(b, weight.type.element),
        acc_type=accumulator,
        local_bound=b.pick(("false", "false", "true")),
        **_geometry(windows),
    )


@recipe("tosa", "matmul")
def matmul(b: Builder, name: str) -> None:
    first = _image(b, 3)
    element, (batch, rows, columns), size = first.type.element, first.type.shape, b.pick((1, 2, 3, b.static_size()))
    shape: tuple[Size, ...]
    if b.chance(0.7):
        pair, shape = [first, b.value(tensor_of(element, (batch, columns, size)))], (batch, rows, size)
    else:
        pair, shape = [b.value(tensor_of(element, (batch, size, rows))), first], (batch, size, columns)
    result = tensor_of(b.pick(_ACCUMULATORS[element]), shape)
    emit(b, name, pair, result, a_zp=zero_point(b, element), b_zp=zero_point(b, element))


def _resized(b: Builder, size: int) -> tuple[int, int, int, int, int]:
    """The numerator and denominator of the scale, the offset, the border, and the size that results."""
    for _ in range(_TRIES):
        up = b.pick((1, 1, 2, 2, 3, 4))
        down = b.pick((1, 2, 3, up))
        offset, border = (0, 0) if b.chance(0.5) else (b.rng.randint(-up, up), b.rng.randrange(-up, up))
        room = (size - 1) * up - offset + border
        if room >= 0 and room % down == 0:
            return up, down, offset, border, room // down + 1
    raise Misfit


@recipe("tosa", "resize")
def resize(b: Builder, name: str) -> None:
    image = _image(b)
    up, down, offset, border, counts = zip(*(_resized(b, size) for size in _extents(image)), strict=True)
    mode, element = b.pick(("NEAREST_NEIGHBOR", "BILINEAR")), image.type.element
    if mode == "BILINEAR" and image.type.family == "i":
        element = _ACCUMULATORS[element][0]
    emit(
        b,
        name,
        [image],
        _output(image, element, counts, image.type.shape[-1]),
        scale=[up[0], down[0], up[1], down[1]],
        offset=[*offset],
        border=[*border],
        mode=case_of(b, name, "mode", mode),
    )
