"""Functions of any dialect, and deep chains of calls."""

import pytest
from support import tool
from support.forked import verify_json

pytestmark = pytest.mark.compiler

DOUBLED, SHIFTED, TRIPLED = "arith.addi %x, %x", "arith.shli %x, %one", "arith.muli %x, %three"
DEPTH = 9


def tv(folder, source, target, *options, compiler="mlir-opt-22"):
    for name, text in (("src.mlir", source), ("tgt.mlir", target)):
        (folder / name).write_text(text)
    _, results = verify_json("tv", "src.mlir", "tgt.mlir", "--mlir-opt", tool(compiler), "-j1", *options, cwd=folder)
    return [each["verdict"] for each in results]


def chain(bodies, dialect="func"):
    """Each function hands the value of its body to the one before it."""
    texts = []
    for n, body in enumerate(bodies):
        call = f"{dialect}.call @f{n - 1}(%0) : (i32) -> i32" if n else "arith.ori %0, %0 : i32"
        constants = "%one = arith.constant 1 : i32\n%three = arith.constant 3 : i32"
        lines = constants, f"%0 = {body} : i32", f"%1 = {call}", f"{dialect}.return %1 : i32"
        texts.append(f"{dialect}.func @f{n}(%x: i32) -> i32 {{\n" + "\n".join(lines) + "\n}\n")
    return "".join(texts)


def test_a_deep_chain_is_proved(tmp_path):
    assert tv(tmp_path, chain([DOUBLED] * DEPTH), chain([SHIFTED] * DEPTH)) == ["proved"] * DEPTH


@pytest.mark.parametrize("wrong", [0, 5])
def test_a_fault_deep_in_a_chain_reaches_every_caller(wrong, tmp_path):
    target = chain(TRIPLED if n == wrong else SHIFTED for n in range(DEPTH))
    assert tv(tmp_path, chain([DOUBLED] * DEPTH), target) == ["proved"] * wrong + ["refuted"] * (DEPTH - wrong)


def test_a_caller_may_make_up_for_its_deep_callee(tmp_path):
    """The last function passes on only even numbers, and there the one before it is right."""
    source, target = ([DOUBLED] * (DEPTH - 2) + [odd, DOUBLED] for odd in ("arith.andi %x, %one", "arith.subi %x, %x"))
    assert tv(tmp_path, chain(source), chain(target))[-2:] == ["refuted", "proved"]


def test_functions_and_calls_of_another_dialect(tmp_path):
    source, right, wrong = (chain([first, DOUBLED], "util") for first in (DOUBLED, SHIFTED, TRIPLED))
    assert tv(tmp_path, source, right, compiler="iree-opt") == ["proved", "proved"]
    assert tv(tmp_path, source, wrong, compiler="iree-opt") == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("op", "verdict"), [("util.align %x, %x : i32", "proved"), ("util.optimization_barrier %x : i32", "unsupported")]
)
def test_only_an_op_that_the_compiler_calls_pure_may_be_merged(op, verdict, tmp_path):
    def function(second):
        return f"func.func @f(%x: i32) -> (i32, i32) {{\n%a = {op}\n{second}\nreturn %a, %b : i32, i32\n}}\n"

    source, target = function(f"%b = {op}"), function("%b = arith.ori %a, %a : i32")
    assert tv(tmp_path, source, target, compiler="iree-opt") == [verdict]


def test_a_kernel(tmp_path):
    def kernel(body):
        lines = "%one = arith.constant 1 : i32", "%three = arith.constant 3 : i32", f"%0 = {body} : i32"
        stored = "\n".join([*lines, "memref.store %0, %m[] : memref<i32>", "gpu.return"])
        return f"gpu.module @k {{\ngpu.func @f(%x: i32, %m: memref<i32>) kernel {{\n{stored}\n}}\n}}\n"

    assert tv(tmp_path, kernel(DOUBLED), kernel(SHIFTED)) == ["proved"]
    assert tv(tmp_path, kernel(DOUBLED), kernel(TRIPLED)) == ["refuted"]


def test_a_function_of_the_llvm_dialect(tmp_path):
    def function(body):
        lines = "%one = arith.constant 1 : i32", "%three = arith.constant 3 : i32", f"%0 = {body} : i32"
        return "llvm.func @f(%x: i32) -> i32 {\n" + "\n".join(lines) + "\nllvm.return %0 : i32\n}\n"

    assert tv(tmp_path, function(DOUBLED), function(SHIFTED)) == ["proved"]
    assert tv(tmp_path, function(DOUBLED), function(TRIPLED)) == ["refuted"]


def test_a_private_buffer_of_a_kernel_is_not_taken_for_the_callers(tmp_path):
    def kernel(*lines):
        head = "gpu.func @f(%x: i32, %m: memref<i32>) private(%p: memref<i32, 5>) kernel"
        return "\n".join(["gpu.module @k {", f"{head} {{", *lines, "gpu.return", "}", "}"])

    detour = "memref.store %x, %p[] : memref<i32, 5>", "%v = memref.load %p[] : memref<i32, 5>"
    source = kernel(*detour, "memref.store %v, %m[] : memref<i32>")
    assert tv(tmp_path, source, kernel("memref.store %x, %m[] : memref<i32>")) == ["unknown"]


def nan_chain(nan, through_global):
    """The first function makes a NaN, and the last looks at its bits."""
    place = "%g = memref.get_global @g : memref<f32>"
    first, last = f"%0 = arith.constant {nan} : f32", "%1 = arith.bitcast %0 : f32 to i32"
    if through_global:
        first += f"\n{place}\nmemref.store %0, %g[] : memref<f32>"
        last = f"{place}\n%v = memref.load %g[] : memref<f32>\n{last.replace('%0', '%v')}"
    bodies = [first, *(f"%0 = call @f{n}() : () -> f32" for n in range(DEPTH))]
    texts = [f"func.func @f{n}() -> f32 {{\n{body}\nreturn %0 : f32\n}}\n" for n, body in enumerate(bodies[:-1])]
    top = f"func.func @top() -> i32 {{\n{bodies[-1]}\n{last}\nreturn %1 : i32\n}}\n"
    return "".join(["memref.global @g : memref<f32>\n" * through_global, *texts, top])


@pytest.mark.parametrize("through_global", [False, True])
def test_a_caller_sees_which_nan_its_deep_callee_gives(through_global, tmp_path):
    source, target = (nan_chain(nan, through_global) for nan in ("0x7FC00000", "0x7FC00001"))
    assert tv(tmp_path, source, target) == ["proved"] * DEPTH + ["refuted"]


def test_a_constant_that_a_callee_is_given_keeps_its_alignment(tmp_path):
    def program(name, alignment):
        return f"""memref.global "private" constant @{name} : memref<i32> = dense<1> {{alignment = {alignment}}}
func.func private @use(memref<i32>)
func.func @f() {{
  %g = memref.get_global @{name} : memref<i32>
  call @use(%g) : (memref<i32>) -> ()
  return
}}
"""

    assert tv(tmp_path, program("a", 64), program("b", 128)) == ["proved"]
    assert tv(tmp_path, program("a", 64), program("b", 4)) == ["unknown"]


def test_a_deep_callee_may_not_restrict_what_its_caller_does(tmp_path):
    def restricting(flag):
        place = "%m = memref.get_global @g : memref<i32>"
        return f"{place}\n%t = bufferization.to_tensor %m {flag} : memref<i32> to tensor<i32>"

    def program(flag):
        bodies = [restricting(flag), *(f"call @f{n}() : () -> ()" for n in range(DEPTH))]
        bodies[-1] += f"\n{restricting('restrict')}"
        texts = (f"func.func @f{n}() {{\n{body}\nreturn\n}}\n" for n, body in enumerate(bodies))
        return "memref.global @g : memref<i32>\n" + "".join(texts)

    assert tv(tmp_path, program(""), program("restrict")) == ["proved"] * DEPTH + ["refuted"]
