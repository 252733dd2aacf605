"""The ops that only move elements, on a splat constant. They share `reshapeConstantSource`."""

from _common import no_strings

from verify.api import fold, resize_splat


def define(name, upstream):
    short = name.partition(".")[2]

    @fold(
        name,
        name=f"{name.replace('_', '-')}-splat",
        upstream=upstream,
        summary=f"{short}(splat constant) -> a splat constant",
    )
    def of_splat(op):
        source = op.source.constant
        if source is None or not source.is_splat & op.type.has_static_shape:
            return None
        return resize_splat(source, op.type) if no_strings(source, op) else None


define("tensor.extract_slice", "ExtractSliceOp::fold")
define("tensor.gather", "GatherOp::fold")
define("tensor.reshape", "ReshapeOp::fold")
