"""The named convolutions and pools: the structured ops that slide a window over their first input."""

from __future__ import annotations

from typing import ClassVar

from verify.base.context import ir_context
from verify.base.int64 import Int64
from verify.base.releases import release_in, since
from verify.base.small_vector import SmallVector
from verify.definition.draft import Draft
from verify.dialects.core import define_each
from verify.dialects.linalg.implied_bodies import applied_function, converted
from verify.dialects.linalg.named import Multiplying, WithLayout
from verify.ir.affine import AffineExpr, AffineMap
from verify.ir.attributes import Attribute
from verify.ir.ssa import Value
from verify.ir.types import integer_type, ranked_tensor_type
from verify.smt.terms.values import Int, all_of, boolean, integer
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh

_WINDOW_LOOPS = {"D": "dx", "H": "hy", "W": "wz"}
"""A capital in a layout is an axis that two loops index: one for the window's place, and one within the window."""

_CONVOLUTIONS = {
    "conv_1d": "wz: W, z, w",
    "conv_1d_ncw_fcw": "nfwcz: ncW, fcz, nfw",
    "conv_1d_nwc_wcf": "nwfzc: nWc, zcf, nwf",
    "conv_2d": "hwyz: HW, yz, hw",
    "conv_2d_nchw_fchw": "nfhwcyz: ncHW, fcyz, nfhw",
    "conv_2d_nchw_fchw_q": "nfhwcyz: ncHW, fcyz, , , nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcyz: ngcHW, fgcyz, ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcyz: ngcHW, gfcyz, ngfhw",
    "conv_2d_ngchw_gfchw_q": "ngfhwcyz: ngcHW, gfcyz, , , ngfhw",
    "conv_2d_nhwc_fhwc": "nhwfyzc: nHWc, fyzc, nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwfyzc: nHWc, fyzc, , , nhwf",
    "conv_2d_nhwc_hwcf": "nhwfyzc: nHWc, yzcf, nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwfyzc: nHWc, yzcf, , , nhwf",
    "conv_2d_nhwgc_gfhwc": "nhwgfyzc: nHWgc, gfyzc, nhwgf",
    "conv_2d_nhwgc_gfhwc_q": "nhwgfyzc: nHWgc, gfyzc, , , nhwgf",
    "conv_3d": "dhwxyz: DHW, xyz, dhw",
    "conv_3d_ncdhw_fcdhw": "nfdhwcxyz: ncDHW, fcxyz, nfdhw",
    "conv_3d_ndhwc_dhwcf": "ndhwfxyzc: nDHWc, xyzcf, ndhwf",
    "conv_3d_ndhwc_dhwcf_q": "ndhwfxyzc: nDHWc, xyzcf, , , ndhwf",
    "depthwise_conv_1d_ncw_cw": "nwcz: ncW, cz, ncw",
    "depthwise_conv_1d_nwc_wc": "nwcz: nWc, zc, nwc",
    "depthwise_conv_1d_nwc_wcm": "nwcmz: nWc, zcm, nwcm",
    "depthwise_conv_2d_nchw_chw": "nhwcyz: ncHW, cyz, nchw",
    "depthwise_conv_2d_nhwc_hwc": "nhwcyz: nHWc, yzc, nhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "nhwcyz: nHWc, yzc, , , nhwc",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmyz: nHWc, yzcm, nhwcm",
    "depthwise_conv_2d_nhwc_hwcm_q": "nhwcmyz: nHWc, yzcm, , , nhwcm",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwxyzc: ncDHW, cxyz, ncdhw",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwxyzc: nDHWc, xyzc, ndhwc",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmxyzc: nDHWc, xyzcm, ndhwcm",
}
_POOLS = {
    f"pooling_{axes}_{kind}": layout
    for axes, kinds, layout in [
        ("ncw", "sum max", "ncwz: ncW, z, ncw"),
        ("nwc", "sum max min max_unsigned min_unsigned", "nwcz: nWc, z, nwc"),
        ("nchw", "sum max", "nchwyz: ncHW, yz, nchw"),
        ("nhwc", "sum max min max_unsigned min_unsigned", "nhwcyz: nHWc, yz, nhwc"),
        ("ndhwc", "sum max min", "ndhwcxyz: nDHWc, xyz, ndhwc"),
    ]
    for kind in kinds.split()
}
_STEPS = ("strides", "dilations")


def _scaled(loop: int, factor: Int) -> AffineExpr:
    dim = AffineExpr.of_dim(loop)
    return dim if factor.is_constant and factor == 1 else dim.combined("*", AffineExpr.of_constant(factor))


class Windowed(WithLayout):
    """Its `strides` and `dilations`, where it has them, give a number for each axis that the window slides along."""

    @classmethod
    def sliding_axes(cls) -> list[str]:
        return [axis for axis in cls.axes()[1][0] if axis in _WINDOW_LOOPS]

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        fresh, type_ = draft.fresh, ranked_tensor_type([len(cls.sliding_axes())], integer_type(64))

        def steps(name: str) -> Attribute:
            return Attribute.listed(type_, lambda axis: Word.of(64, fresh.number(name, axis).value))

        for name in (name for name in _STEPS if name in cls.signature):
            ir_context().note_bound("strides and dilations", "not omitted")
            draft.fields[name] = steps(name)

    def state_preferences(self, fresh: Fresh) -> None:
        super().state_preferences(fresh)
        fresh.prefer("steps", all_of(step > 0 for name in _STEPS for step in self._steps(name)))

    def _steps(self, name: str) -> list[Int]:
        held: Attribute | None = self.fields.get(name)
        axes = map(integer, range(len(self.sliding_axes())))
        return [integer(1) if held is None else held.lane(axis).signed for axis in axes]

    def default_maps(self) -> list[AffineMap]:
        loops, operands = self.axes()
        results = {loop: AffineExpr.of_dim(number) for number, loop in enumerate(loops)}
        for axis, stride, dilation in zip(self.sliding_axes(), *map(self._steps, _STEPS), strict=True):
            place, within = map(loops.index, _WINDOW_LOOPS[axis])
            results[axis] = _scaled(place, stride).combined("+", _scaled(within, dilation))
        return [AffineMap(Int64(len(loops)), SmallVector(results[axis] for axis in axes)) for axes in operands]

    def verify(self) -> None:
        for name in _STEPS:
            if (held := self.fields.get(name)) is not None:
                is_row = (held.type.dims == [len(self.sliding_axes())]) & (held.type.element_type == integer_type(64))
                self.expect(is_row, f"needs {name} with an i64 for each axis of its window", held.type.__str__)
            self.expect(all_of(step != 0 for step in self._steps(name)), f"needs {name} that are not 0")
        super().verify()


class _Convolution(Windowed, Multiplying):
    pass


class _Pool(Windowed):
    """Its second input gives the window's shape, and its elements are not read."""

    functions: ClassVar[dict[str, str]] = {"sum": "add", "max": "max_signed", "min": "min_signed"}

    def verify(self) -> None:
        super().verify()
        element = self.outputs[0].type.element
        is_refused = release_in(since(22)) & self.name.endswith("unsigned") & (element.is_float | (element.width == 1))
        self.expect(~is_refused, "needs integers of several bits")

    def implied(self, *arguments: Value) -> Value:
        element, _, total = arguments
        kind = self.name.split("_", 2)[2]
        value = converted(element, total.type, boolean(kind.endswith("unsigned")))
        return applied_function(self.functions.get(kind, kind), total, value)


define_each(_Convolution, "linalg", "layout", _CONVOLUTIONS)
define_each(_Pool, "linalg", "layout", _POOLS)
