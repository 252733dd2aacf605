"""The named ops of linalg, a family to a recipe."""

from __future__ import annotations

import re

from verify.generate.programs.builder import NUMBERS, Builder, Value, listed
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import PlainType, Size, family_of, width_of
from verify.generate.programs.recipes.linalg_loops import (
    Loops,
    axes_of,
    emit_structured,
    ins_outs,
    main_operand,
    map_text,
    shuffled,
)

_FLOAT, _INTEGER, _ALL = ("float",), ("i",), (*NUMBERS, "complex")
_UNARY = "abs ceil erf exp floor log negf reciprocal round rsqrt sqrt square tanh"
_FUNCTIONS = {
    **dict.fromkeys(_UNARY.split(), (1, _FLOAT)),
    **dict.fromkeys(("add", "sub", "mul", "div"), (2, _ALL)),
    **dict.fromkeys(("max_signed", "min_signed"), (2, NUMBERS)),
    **dict.fromkeys(("div_unsigned", "max_unsigned", "min_unsigned"), (2, _INTEGER)),
    "powf": (2, _FLOAT),
    "select": (3, NUMBERS),
}
"""How many operands each takes, and of which sorts."""

CONTRACTIONS = {
    "dot": "k k ",
    "matvec": "mk k m",
    "vecmat": "k kn n",
    "matmul": "mk kn mn",
    "matmul_transpose_a": "km kn mn",
    "matmul_transpose_b": "mk nk mn",
    "quantized_matmul": "mk kn mn",
    "mmt4d": "MKmk NKnk MNmn",
    "batch_matvec": "bmk bk bm",
    "batch_vecmat": "bk bkn bn",
    "batch_matmul": "bmk bkn bmn",
    "batch_matmul_transpose_a": "bkm bkn bmn",
    "batch_matmul_transpose_b": "bmk bnk bmn",
    "quantized_batch_matmul": "bmk bkn bmn",
    "batch_reduce_matmul": "bmk bkn mn",
    "batch_mmt4d": "bMKmk bNKnk bMNmn",
}
"""The axes of both inputs and of the result, a letter to a loop."""

_WINDOWED = """
conv_1d conv_2d conv_3d conv_1d_ncw_fcw conv_1d_nwc_wcf conv_2d_nchw_fchw conv_2d_nchw_fchw_q conv_2d_ngchw_fgchw
conv_2d_ngchw_gfchw conv_2d_ngchw_gfchw_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q conv_2d_nhwc_hwcf conv_2d_nhwc_hwcf_q
conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q conv_3d_ncdhw_fcdhw conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q
depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wc depthwise_conv_1d_nwc_wcm depthwise_conv_2d_nchw_chw
depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q
depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ndhwc_dhwcm
pooling_nchw_max pooling_nchw_sum pooling_ncw_max pooling_ncw_sum pooling_ndhwc_max pooling_ndhwc_min pooling_ndhwc_sum
pooling_nhwc_max pooling_nhwc_max_unsigned pooling_nhwc_min pooling_nhwc_min_unsigned pooling_nhwc_sum
pooling_nwc_max pooling_nwc_max_unsigned pooling_nwc_min pooling_nwc_min_unsigned pooling_nwc_sum
"""
_SPATIAL = "dhw"


def _is_number(type_: PlainType) -> bool:
    """The bodies of named ops neither subtract nor divide single bits."""
    return type_.element != "i1"


def _cast_from(b: Builder, element: str, probability: float = 0.25) -> str:
    """Mostly the same type. The body casts between numbers, except between two floats of one width."""
    if family_of(element) not in NUMBERS or not b.chance(probability):
        return element
    sorts = NUMBERS if b.chance(0.25) else (family_of(element),)
    return b.element(sorts, lambda new: new == element or (new != "i1" and width_of(new) != width_of(element)))


def _cast_attribute(b: Builder, name: str) -> list[str]:
    is_given = "cast" in b.schemas[name].attributes and b.chance(0.3)
    return [f"cast = #linalg.type_fn<cast_{b.pick(('signed', 'unsigned', 'unsigned'))}>"] * is_given


def _emit(b: Builder, head: str, attributes: list[str], inputs: list[Value], init: Value) -> None:
    emit_structured(b, f"{head} {f'{{{listed(attributes)}}} ' * bool(attributes)}{ins_outs(inputs, [init])}", [init])


@recipe("linalg", f"{_UNARY} add sub mul div div_unsigned max min powf select")
def fixed_function(b: Builder, name: str) -> None:
    function = name.removeprefix("linalg.")
    arity, sorts = _FUNCTIONS.get(function) or _FUNCTIONS[f"{function}_signed"]
    source = main_operand(b, sorts, where=lambda type_: _is_number(type_) or function in ("add", "mul", "select"))
    space = Loops(b, source, axes := axes_of(source))
    inputs = [source, *(space.input(axes) for _ in range(arity > 1))]
    b.rng.shuffle(inputs)
    _emit(b, name, [], [space.input(axes, "i1") for _ in range(arity == 3)] + inputs, space.init(axes))


@recipe("linalg", "elementwise elemwise_unary elemwise_binary")
def chosen_function(b: Builder, name: str) -> None:
    """An attribute names the function. Only `elementwise` may transpose and broadcast."""
    arities = {"linalg.elemwise_unary": (1,), "linalg.elemwise_binary": (2,)}.get(name, (1, 2, 2, 2, 3))
    arity = b.pick(arities)
    function = b.pick(each for each, (own, _) in _FUNCTIONS.items() if own == arity)
    source = main_operand(b, _FUNCTIONS[function][1], where=_is_number)
    space, has_maps = Loops(b, source, axes := axes_of(source)), name == "linalg.elementwise" and b.chance(0.5)
    loops = shuffled(b, axes + ["e"] * b.chance(0.4), 0.6) if has_maps else axes
    operands = [(source, axes)]
    for element in (None, "i1")[: arity - 1]:
        own = shuffled(b, [loop for loop in loops if b.chance(0.8)], 0.4) if has_maps else axes
        operands.insert(0 if element else b.pick((0, 1)), (space.input(own, element), own))
    written = shuffled(b, loops, 0.2 * has_maps)
    if name == "linalg.elementwise":
        maps = listed(map_text(loops, own) for own in (*(own for _, own in operands), written))
        # The releases that have no `linalg.add` have no keyword here either.
        kind = f"{'kind=' * ('linalg.add' in b.schemas)}#linalg.elementwise_kind<{function}>"
        head, attributes = f"{name} {kind}" + f" indexing_maps = [{maps}]" * has_maps, []
    else:
        head, attributes = name, [f"fun = #linalg.{name.rpartition('_')[2]}_fn<{function}>"]
    _emit(b, head, attributes, [value for value, _ in operands], space.init(written))


def _zero_points(b: Builder, is_quantized: bool) -> list[Value]:
    type_ = PlainType("i32")
    return [b.constant(type_, 0) if b.chance(0.3) else b.value(type_) for _ in range(2 * is_quantized)]


@recipe("linalg", " ".join([*CONTRACTIONS, "contract"]))
def contraction(b: Builder, name: str) -> None:
    is_free, is_quantized = name == "linalg.contract", "quantized" in name
    layout = b.pick(CONTRACTIONS.values()) if is_free else CONTRACTIONS[name.removeprefix("linalg.")]
    axes, head = [list(each) for each in layout.split(" ")], name
    if is_free or ("indexing_maps" in b.schemas[name].attributes and b.chance(0.4)):
        loops = [loop for loop in "bMNKmnk" if loop in layout]
        for at in range(2):
            # An input may be transposed, or broadcast along all but the contracted loops.
            own = [loop for loop in axes[at] if loop not in axes[2] or is_free or b.chance(0.85)]
            # In a batched matmul the batch stays first, and a broadcast input keeps its order.
            fixed = 0 if is_free or "b" not in loops else 1 if len(own) == 3 else len(own)
            axes[at] = own[:fixed] + shuffled(b, own[fixed:], 0.6)
        axes[2] = shuffled(b, axes[2], 0.3 * is_free)
        head += f" indexing_maps = [{listed(map_text(loops, own) for own in axes)}]"
    side = b.pick((0, 0, 1))
    source = main_operand(
        b, _INTEGER if is_quantized else _ALL, [len(axes[side])], lambda type_: _is_number(type_) or not is_quantized
    )
    space, element = Loops(b, source, axes[side]), source.type.element
    result = "i32" if is_quantized else _cast_from(b, element)
    inputs = [space.input(axes[1 - side], _cast_from(b, result) if b.chance(0.2) else element)]
    inputs.insert(side, source)
    init = space.init(axes[2], result, is_read=True)
    _emit(b, head, _cast_attribute(b, name), inputs + _zero_points(b, is_quantized), init)


def _layouts(name: str) -> tuple[str, str, str]:
    """The axes of the image, the filter and the result, which the name spells."""
    words = re.findall(r"_([ndhwcfgm]+)(?=_|$)", name)
    if not words:
        spatial = _SPATIAL[-int(name[-2]) :]
        return spatial, spatial, spatial
    if "pooling" in name:
        return words[0], "".join(axis for axis in words[0] if axis in _SPATIAL), words[0]
    image, kernel = words
    return image, kernel, image + "m" * ("m" in kernel) if "depthwise" in name else image.replace("c", "f")


def _window(b: Builder, extent: Size, has_steps: bool) -> tuple[int, int, Size, Size]:
    """A stride, a dilation, and sizes of the filter and the result that stay within the image."""
    stride, dilation = (b.pick((1, 1, 1, 2, 2, 3)), b.pick((1, 1, 1, 2))) if has_steps else (1, 1)
    if extent is None:
        return stride, dilation, b.pick((1, 2, None)), b.pick((1, 2, None, None))
    size = b.rng.randint(1, min((extent - 1) // dilation + 1, 3))
    steps = (extent - 1 - (size - 1) * dilation) // stride + 1
    return stride, dilation, size, steps if b.chance(0.9) else b.rng.randint(1, steps)


@recipe("linalg", _WINDOWED)
def windowed(b: Builder, name: str) -> None:
    """A convolution or a pooling. A spatial axis has one size in the image, one in the filter and one in the result."""
    image, kernel, result = _layouts(name)
    is_quantized, has_steps = name.endswith("_q"), "strides" in b.schemas[name].attributes
    sorts = _INTEGER if is_quantized or name.endswith("unsigned") else NUMBERS
    source = main_operand(b, sorts, [len(image)], lambda type_: _is_number(type_) and 0 not in type_.shape)
    space = Loops(b, source, [f"image {axis}" if axis in _SPATIAL else axis for axis in image])
    steps: dict[str, list[int]] = {"strides": [], "dilations": []}
    for axis, extent in zip(image, source.type.shape, strict=True):
        if axis in _SPATIAL:
            stride, dilation, space.sizes[f"filter {axis}"], space.sizes[axis] = _window(b, extent, has_steps)
            steps["strides"].append(stride)
            steps["dilations"].append(dilation)
    space.sizes |= {axis: b.pick((1, 1, 2, 2, 3)) for axis in "fm"}
    filter_ = space.input([f"filter {axis}" if axis in _SPATIAL else axis for axis in kernel])
    element = "i32" if is_quantized else _cast_from(b, source.type.element, 0.25 * (sorts == NUMBERS))
    attributes = [
        f"{key} = dense<{own}> : tensor<{len(own)}xi64>"
        for key, own in steps.items()
        if max(own) > 1 or (has_steps and b.chance(0.7))
    ]
    _emit(
        b,
        name,
        attributes,
        [source, filter_, *_zero_points(b, is_quantized)],
        space.init(result, element, is_read=True),
    )


@recipe("linalg", "fill")
def fill(b: Builder, name: str) -> None:
    like = main_operand(b, (*_ALL, "index"))
    init = like if b.chance(0.6) else Loops(b, like, axes := axes_of(like)).init(axes)
    _emit(b, name, [], [b.value(init.type.scalar)], init)


@recipe("linalg", "copy")
def copy(b: Builder, name: str) -> None:
    source = main_operand(b, (*_ALL, "index"))
    init = Loops(b, source, axes := axes_of(source)).init(axes, _cast_from(b, source.type.element))
    _emit(b, name, _cast_attribute(b, name), [source], init)


@recipe("linalg", "softmax")
def softmax(b: Builder, name: str) -> None:
    source = main_operand(b, _FLOAT, range(1, 4))
    init = Loops(b, source, axes := axes_of(source)).init(axes)
    text = f"{name} dimension({b.rng.randrange(len(axes))}) {ins_outs([source], [init])}"
    emit_structured(b, text + f" -> {init.type}" * (init.type.container == "tensor"), [init], arrow=False)
