"""The complex ops give what their lowering does: the exact ones to the bit, and the others to within rounding."""

import random
import struct
from math import inf, nan

import pytest
from support import compiler_for
from support.ops import context
from support.running import printed_by

from verify.asm.constants import read_complex
from verify.asm.types import read_type
from verify.dialects import registry
from verify.dialects.complex.approximated import Approximated
from verify.ir.ssa import Block, Value
from verify.semantics.estimates import are_close
from verify.semantics.execution import lone_run
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.words import Word

OPS = [name for name in registry() if name.startswith("complex.")]
COMPLEX = "complex<f32>"
BINARY = ("add", "sub", "mul", "div", "pow", "atan2", "eq", "neq")
OPERANDS = dict.fromkeys(BINARY, (COMPLEX, COMPLEX)) | {"create": ("f32", "f32"), "powi": (COMPLEX, "i32")}
RESULTS = dict.fromkeys(("abs", "angle", "re", "im"), "f32") | {"eq": "i1", "neq": "i1", "bitcast": "i64"}


def bits_of(number):
    return int.from_bytes(struct.pack("<f", number), "little")


def operand(rng, type_):
    if type_ == "i32":
        return rng.randrange(-3, 5)
    parts = [
        rng.choice([0.0, -0.0, 1.0, inf, -inf, nan]) if rng.random() < 0.25 else rng.uniform(-3, 3) for _ in range(2)
    ]
    return bits_of(parts[0]) | (bits_of(parts[1]) << 32 if type_ == COMPLEX else 0)


def constant_text(name, bits, type_):
    if type_ == COMPLEX:
        return f"{name} = complex.constant [0x{bits % (1 << 32):08X} : f32, 0x{bits >> 32:08X} : f32] : {type_}"
    return f"{name} = arith.constant {bits if type_ == 'i32' else f'0x{bits:08X}'} : {type_}"


def function_text(mnemonic, types, result):
    """It prints the low and the high half of the result."""
    names = ", ".join(f"%x{place}" for place in range(len(types)))
    if mnemonic == "bitcast":
        # It has no lowering. The bits are those that memory would hold.
        lines = ["%m = memref.alloca() : memref<8xi8>", "%z = arith.constant 0 : index"]
        lines += [
            f"%{own} = memref.view %m[%z][] : memref<8xi8> to memref<{of}>"
            for own, of in (("u", COMPLEX), ("v", "i64"))
        ]
        lines += [f"memref.store %x0, %u[] : memref<{COMPLEX}>", "%r = memref.load %v[] : memref<i64>"]
    else:
        lines = [f"%r = complex.{mnemonic} {names} : {COMPLEX}{', i32' * (mnemonic == 'powi')}"]
    parts = ["%re", "%im"] if result == COMPLEX else ["%r"] * 2
    lines += [f"{part} = complex.{part[1:]} %r : {COMPLEX}" for part in parts if result == COMPLEX]
    for number, part in enumerate(parts):
        is_float = result in (COMPLEX, "f32")
        lines += [f"%b{number} = arith.bitcast {part} : f32 to i32"] * is_float
        lines += [f"vector.print %b{number} : i32" if is_float else f"vector.print {part} : {result}"]
    signature = ", ".join(f"%x{place}: {own}" for place, own in enumerate(types))
    return f"func.func @of_{mnemonic}({signature}) {{\n" + "\n".join(lines) + "\nreturn\n}\n"


def agreement(mnemonic, types, result, operands, low, high):
    """None where the model does not say what the op gives."""
    cls, type_ = registry()[f"complex.{mnemonic}"], read_type(result)
    values = [Value(read_type(own), "x") for own in types]
    op = cls.build(*[type_] * cls.takes_its_types(), *values)
    words = [Word.of(value.type.element.width, bits) for value, bits in zip(values, operands, strict=True)]
    for word, value, bits in zip(words, values, operands, strict=True):
        if value.type.is_complex:
            listed = constant_text("", bits, COMPLEX).split("constant ")[1].rpartition(" : ")[0]
            assert read_complex(listed, value.type).first.equals(word)
    run = lone_run()
    [tensor] = run.inline(Block(values, [op], op.results), [Tensor.scalar(Lane(word)) for word in words])
    ours = tensor.only.bits
    real = ours.like(low % (1 << 32) | high << 32 if result == COMPLEX else low)
    if issubclass(cls, Approximated):
        return are_close(ours, real, type_.element) if run.side.has_approximated else None
    return bool(type_.element.holds_alike(ours, real))


@pytest.mark.compiler
def test_meanings_agree_with_the_runner():
    rng, cases, functions, calls = random.Random(0), [], [], []
    for mnemonic in (name.removeprefix("complex.") for name in OPS if name != "complex.constant"):
        types, result = OPERANDS.get(mnemonic, (COMPLEX,)), RESULTS.get(mnemonic, COMPLEX)
        functions.append(function_text(mnemonic, types, result))
        for _ in range(30):
            operands = [operand(rng, own) for own in types]
            operands = [operands[0]] * 2 if mnemonic.endswith("eq") and rng.random() < 0.5 else operands
            names = [f"%c{len(cases)}_{place}" for place in range(len(types))]
            calls += map(constant_text, names, operands, types)
            calls.append(f"call @of_{mnemonic}({', '.join(names)}) : ({', '.join(types)}) -> ()")
            cases.append((mnemonic, types, result, operands))
    module = "".join(functions) + "func.func @main() {\n" + "\n".join(calls) + "\nreturn\n}\n"
    lowered = compiler_for("mlir-opt-22").run(module, ["--convert-complex-to-standard"])
    assert lowered.succeeded, lowered.errors
    printed = printed_by(lowered.output)

    def run():
        with context():
            return [agreement(*case, *halves) for case, *halves in zip(cases, printed[::2], printed[1::2], strict=True)]

    found = list(zip(cases, run_concretely(run, Model()).result, strict=True))
    assert [(case[0], *map(hex, case[3])) for case, agrees in found if agrees is False] == []
    assert {f"complex.{case[0]}" for case, agrees in found if agrees} == {*OPS} - {"complex.constant"}
