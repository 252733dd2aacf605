"""`verify tv`: its verdicts, what it exports, and what it makes of odd files."""

import os
import re
import shlex

import pytest
from support import ROOT, compiler_for, passes_lit, tool, verify, verify_json
from support.pairs import validated
from support.running import output_of

from bench.pairs import FILES, rewrites

pytestmark = pytest.mark.compiler

WRONG = sorted((ROOT / "tests" / "cases" / "wrong").iterdir())
SOURCE = "func.func @f(%x: i8) -> i8 {\n  %0 = arith.addi %x, %x : i8\n  return %0 : i8\n}\n"
TARGET = "func.func @f(%x: i8) -> i8 {\n  return %x : i8\n}\n"


def tv(folder, source, target, *options, names=("src.mlir", "tgt.mlir")):
    for name, text in zip(names, (source, target), strict=True):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return verify_json("tv", *names, "--mlir-opt", tool("mlir-opt-22"), *options, cwd=folder)


def assert_main_shows_a_difference(path):
    text = path.read_text(encoding="utf-8")
    [flag] = shlex.split(re.search(r"//   mlir-opt FILE (.*) \\", text)[1])
    assert "could not lower" not in text, path.name
    source, target = output_of(text, [flag]).removeprefix("source\n").split("target\n")
    assert source != target, path.name


def assert_exports_run(folder, results):
    for result in results:
        if result["verdict"] == "refuted":
            # Poison, undefined behaviour and an op's own choices are not for a program to show.
            is_hidden = re.search("poison|undefined|unusual choice|32-bit|never returns", str(result["execution"]))
            text = (folder / result["counterexample"]).read_text()
            is_hidden = is_hidden or "the target frees" in result["reason"]
            cannot_be_printed = re.search(
                r"func @source.*(vector<(\d+x)*\[|!llvm.ptr|complex<|f[468]E|tf32|f80|f128)", text
            )
            assert (result["main"] is None) == bool(is_hidden or cannot_be_printed)
            # LLVM takes a rounding mode for a promise about the processor, and does not set it.
            # MLIR refuses to bufferize a `to_tensor` that lacks `restrict`, and to lower an `alloc` with strides.
            # No pass of its own lowers a load of several rows, nor arithmetic in f8 without a library.
            cannot_be_run = r"toward_zero|to_tensor %\w+ :|alloc\(\) : .*strided|vector.load.*vector<\d+x\d+x|f8E"
            # The lowering of `tosa.reduce_max` starts from a finite number, which is the fault of one case.
            if result["main"] and not re.search(f"{cannot_be_run}|tosa.reduce_max.*f32", text):
                assert_main_shows_a_difference(folder / result["main"])


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
@pytest.mark.slow
def test_verdicts_and_the_programs_that_show_them(file, tmp_path):
    cases = list(rewrites(file))
    results = validated(tmp_path, [(case.source, case.target) for case in cases], "--export", "out")
    found = {case.title: result["verdict"] for case, result in zip(cases, results, strict=True)}
    assert found == {case.title: case.verdict for case in cases}
    assert_exports_run(tmp_path, results)


@pytest.mark.parametrize(("target", "verdict"), [("tgt", "refuted"), ("ok", "proved")])
def test_public_bugs(target, verdict, tmp_path):
    pairs = [[(case / f"{name}.mlir").read_text() for name in ("src", target)] for case in WRONG]
    results = validated(tmp_path, pairs, "--export", "out")
    assert [result["verdict"] for result in results] == [verdict] * len(WRONG)
    assert_exports_run(tmp_path, results)


def test_a_constant_that_is_returned_is_known_by_its_elements(tmp_path):
    def returning(name, elements):
        return f"""
memref.global "private" constant @{name} : memref<2xi32> = dense<{elements}>
func.func @f() -> memref<2xi32> {{
  %0 = memref.get_global @{name} : memref<2xi32>
  return %0 : memref<2xi32>
}}
"""

    source = returning("g", [1, 2])
    results = validated(tmp_path, [(source, returning("g", [1, 3])), (source, returning("h", [1, 2]))])
    assert [result["verdict"] for result in results] == ["refuted", "proved"]


def test_the_stack_of_a_callee_ends_with_its_call(tmp_path):
    source = """
func.func private @g(%x: i32) -> memref<i32> {
  %0 = memref.alloc() : memref<i32>
  memref.store %x, %0[] : memref<i32>
  return %0 : memref<i32>
}
func.func @f(%x: i32) -> i32 {
  %0 = call @g(%x) : (i32) -> memref<i32>
  %1 = memref.load %0[] : memref<i32>
  return %1 : i32
}
"""
    [result] = validated(tmp_path, [(source, source.replace("alloc", "alloca"))])
    assert result["verdict"] == "refuted"
    assert "after it is freed" in result["reason"]


def test_a_refutation_reads_like_a_diagnostic(tmp_path):
    status, [result] = tv(tmp_path, SOURCE, TARGET, "--export", "out")
    assert (status, result["kind"], result["location"]) == (1, "miscompile", "src.mlir:1")
    assert result["execution"] == ["%x = 2", "the source gives 4", "the target gives 2"]
    assert passes_lit((tmp_path / result["counterexample"]).read_text(), compiler_for("mlir-opt-22"))
    shown = verify("tv", "src.mlir", "tgt.mlir", cwd=tmp_path).stdout
    assert "src.mlir:1: miscompile in @f\n" in shown
    assert re.search(
        r"arith.addi.*\nbecomes\n.*with %arg0 \(%x\) = 2 the source gives 4, and the target gives 2", shown, re.S
    )


def test_large_constants_are_compared_in_full(tmp_path):
    def returning(values, type_):
        tensor = f"tensor<{len(values)}x{type_}>"
        constant = f"arith.constant dense<[{', '.join(values)}]> : {tensor}"
        return f"func.func @f() -> {tensor} {{\n%0 = {constant}\nreturn %0 : {tensor}\n}}\n"

    def negated(values, type_, op):
        tensor = f"tensor<{len(values)}x{type_}>"
        return returning(values, type_).replace("return %0", f"%1 = {op} : {tensor}\nreturn %1")

    numbers = [f"{number}.5" for number in range(1100)]
    bits = [str(number % 3 == 0).lower() for number in range(130)]
    source = negated(numbers, "f32", "arith.negf %0")
    pairs = [
        (source, returning([f"-{number}" for number in numbers], "f32")),
        (source, returning([f"-{number}" for number in numbers[:-1]] + ["7.0"], "f32")),
        (returning(bits, "i1"), returning([*bits[:100], "true", *bits[101:]], "i1")),
    ]
    assert [result["reason"] for result in validated(tmp_path, pairs)] == [
        None,
        "result 0 at [1099] is -1099.5 in the source, and 7.0 in the target",
        "result 0 at [100] is false in the source, and true in the target",
    ]


def test_a_long_function_is_proved_and_a_fault_deep_in_it_is_found(tmp_path):
    def chain(double, odd_one=None):
        lines = ["func.func @f(%v0: i64, %y: i64) -> i64 {", "%one = arith.constant 1 : i64"]
        for step in range(120):
            doubled = "arith.addi %v{0}, %one" if step == odd_one else double
            lines += [
                f"%a{step} = {doubled.format(step)} : i64",
                f"%b{step} = arith.ori %a{step}, %one : i64",
                f"%c{step} = arith.muli %b{step}, %y : i64",
                f"%v{step + 1} = arith.xori %c{step}, %v{step} : i64",
            ]
        return "\n".join([*lines, "return %v120 : i64", "}\n"])

    source, shifted = chain("arith.addi %v{0}, %v{0}"), "arith.shli %v{0}, %one"
    results = validated(tmp_path, [(source, chain(shifted)), (source, chain(shifted, odd_one=60))])
    assert [result["verdict"] for result in results] == ["proved", "refuted"]


def test_modules_aliases_locations_and_the_generic_form(tmp_path):
    source = (
        '!byte = i8\n#here = loc("model.py":99:1)\nmodule @a {\n  module @b {\n'
        + SOURCE.replace("i8", "!byte").replace("}", "} loc(#here)")
        + f"  }}\n  func.func private @declared(i8)\n{TARGET}}}\n"
    )
    target = compiler_for("mlir-opt-22").run(source.replace("addi", "muli"), ["--mlir-print-op-generic"]).output
    _, results = tv(tmp_path, source, target)
    assert [(each["location"], each["verdict"]) for each in results] == [
        ("src.mlir:5", "refuted"),
        ("src.mlir:11", "proved"),
    ]


def test_files_as_users_save_them(tmp_path):
    def saved(text):
        return b"\xef\xbb\xbf" + f'// ∀ 注释 "\n\n{text}'.replace("\n", "\r\n").encode() + b"// caf\xe9\r\n"

    names = ("a b'$(x).mlir", "ü;|*.mlir")
    status, [result] = tv(tmp_path, saved(SOURCE), saved(TARGET), names=names)
    assert (status, result["location"], result["execution"][0]) == (1, f"{names[0]}:3", "%x = 2")


@pytest.mark.parametrize(
    ("target", "location", "reason"),
    [
        ("", "tgt.mlir:1", "no function with a body"),
        (TARGET.replace("return %x", "\nreturn %y"), "tgt.mlir:3", "undeclared SSA value"),
        (TARGET.replace("i8", "i16"), "src.mlir:1", "the signatures differ"),
        (TARGET.replace("@f", "@g"), "src.mlir:1", "the target has no function of this name"),
        ("\n" + "module {" * 5000, "tgt.mlir:2", "nested beyond the limit of 200"),
        (" " * (17 << 20), "tgt.mlir:1", "larger than the limit of 16 MiB"),
        (TARGET.encode("utf-16"), "tgt.mlir:1", "not UTF-8"),
    ],
    ids=["empty", "syntax", "signature", "another name", "nesting", "size", "encoding"],
)
def test_bad_input(target, location, reason, tmp_path):
    status, [result, *_] = tv(tmp_path, SOURCE, target)
    assert (status, result["verdict"], result["location"]) == (2, "error", location)
    assert reason in result["reason"]


def test_a_missing_or_hanging_compiler(tmp_path):
    (tmp_path / "a.mlir").write_text(SOURCE)
    (hanging := tmp_path / "hanging-opt").write_text("#!/bin/sh\nsleep 600\n")
    hanging.chmod(0o755)
    for compiler, message in (("no-such-opt", "no such compiler"), (hanging, "hangs")):
        done = verify("tv", "a.mlir", "a.mlir", "--mlir-opt", compiler, "--timeout", "0.5", cwd=tmp_path)
        assert done.returncode == 2
        assert message in done.stderr


def test_an_unsupported_function_hides_no_other_and_its_attribute_can_be_waived(tmp_path):
    noted = SOURCE.replace("%x : i8\n ", "%x {acme.note} : i8\n ") + SOURCE.replace("@f", "@g")
    plain = noted.replace("{acme.note} ", "")
    status, results = tv(tmp_path, noted, plain)
    assert (status, [each["reason"] for each in results]) == (
        3,
        ["arith.addi with the attribute acme.note, at src.mlir:2", None],
    )
    assert tv(tmp_path, noted, plain, "--allow-unsupported")[0] == 0
    status, [result, _] = tv(tmp_path, noted, plain, "--ignore-attribute", "acme.note")
    assert (status, result["scope"]["attributes passed over"]) == (0, "acme.note")


def test_a_name_stays_text_and_stays_in_the_folder(tmp_path):
    names = ['"../../up"', '"/etc/x"', '"..\\0A// RUN: evil"', '"' + "n" * 300 + '"', '"_._up"', '"_-_up"']
    source, target = ("".join(text.replace("@f", f"@{name}") for name in names) for text in (SOURCE, TARGET))
    _, results = tv(tmp_path, source, target, "--export", "deep/out")
    paths = {tmp_path / result["counterexample"] for result in results}
    reports = {tmp_path / result["faults"][0]["report"] for result in results}
    assert paths | reports == set((tmp_path / "deep" / "out").iterdir())
    assert len(paths) == len(reports) == len(names)
    assert sorted(os.listdir(tmp_path)) == ["deep", "src.mlir", "tgt.mlir"]
    assert all(path.read_text().count("RUN:") == 1 for path in paths)


def test_a_module_without_a_name_is_no_named_one(tmp_path):
    source, target = (f'module {{\n{own}}}\nmodule @"1" {{\n{SOURCE}}}\n' for own in (SOURCE, TARGET))
    assert [result["verdict"] for result in tv(tmp_path, source, target)[1]] == ["refuted", "proved"]


def test_an_assumption_is_not_about_what_a_loop_carries(tmp_path):
    def program(zero):
        return f"""func.func @f(%n: index) -> f32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %zero = arith.constant {zero} : f32
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %one) -> f32 {{
    %is_first = arith.cmpi eq, %i, %c0 : index
    %new = arith.select %is_first, %zero, %old : f32
    scf.yield %new : f32
  }}
  %signed = math.copysign %one, %last : f32
  return %signed : f32
}}
"""

    [result] = validated(tmp_path, [(program("0.0"), program("-0.0"))], "--assume-no", "signed-zero")
    assert result["verdict"] == "refuted"
