"""Each op has its meaning and its verifier compared with the real compiler, or a reason here why not."""

import test_complex
import test_control_meanings
import test_float_formats
import test_floats
import test_memory_meanings
import test_op_meanings
import test_op_verifiers
import test_read_ops
import test_shaped_meanings
import test_tosa_examples
import test_tosa_meanings
import test_vector_meanings
import test_windows
from support.examples import WITH_EXAMPLES

from verify.dialects import registry

MEANING_NOT_COMPARED = {
    "arith.subui_extended": "only main has it; `test_interpretations.py` has main lower it for the runner of 22",
    "bufferization.to_memref": "it is the `to_buffer` of releases 19 and 20, and the runner is that of 22",
    "index.sizeof": "it is the width of an index, which the runner has only one of",
    "linalg.generic": "it is the other side of each comparison of a named op",
    "math.sincos": "it gives the `math.sin` and the `math.cos` of its operand, and no release folds it",
    "math.fma": "no release folds it, and its arithmetic is compared with Z3's theory in `test_floats.py`",
    "math.fpowi": "it is an unknown function in a proof, and no release folds it",
    "tensor.bitcast": "MLIR cannot lower it",
    "tensor.gather": "MLIR cannot lower it",
    "tosa.const_shape": "it is the shape of each tosa.reshape that is run",
    "tosa.int_div": "it is the `tosa.intdiv` of releases 19 and 20, and the runner is that of 22",
    "tosa.reduce_prod": "it is the `tosa.reduce_product` of releases 19 and 20, and the runner is that of 22",
    "tensor.pack": "it is the `linalg.pack` of releases 19 and 20, and the runner is that of 22",
    "tensor.unpack": "it is the `linalg.unpack` of releases 19 and 20, and the runner is that of 22",
    **dict.fromkeys(
        ("vector.vscale", "vector.scalable.extract", "vector.scalable.insert"),
        "the runner has scalable vectors only on a processor that has them",
    ),
}


def with_compared_meanings():
    files = (
        test_complex,
        test_control_meanings,
        test_float_formats,
        test_floats,
        test_memory_meanings,
        test_read_ops,
        test_shaped_meanings,
        test_tosa_examples,
        test_tosa_meanings,
        test_vector_meanings,
        test_windows,
    )
    on_22 = (name for name in test_op_meanings.OPS if "22" in registry()[name].releases)
    return {*on_22, *(name for file in files for name in file.OPS)}


def test_each_meaning_is_compared_or_listed():
    assert registry().keys() - with_compared_meanings() == MEANING_NOT_COMPARED.keys()


def test_each_verifier_is_compared_or_listed():
    in_ci = {name for name in test_op_verifiers.OPS if {"19", "22", "main"} & {*registry()[name].releases}}
    assert registry().keys() - in_ci - WITH_EXAMPLES == test_op_verifiers.NOT_COMPARED.keys()
