"""Chunks and expected diagnostics, against real compilers."""

import random
import re

import pytest

from verify.asm.lexical import plain_code
from verify.frontends.functions.chunks import SPLIT_MARKER, Chunk, sections, split_at


@pytest.mark.compiler
@pytest.mark.parametrize("marker", [SPLIT_MARKER, "// next"])
def test_a_file_is_split_where_the_compiler_splits_it(marker, compiler):
    near = [marker, f"// {marker}", f"  {marker}  ", f"{marker}// more", marker[:-1], f"{marker}0", f"//{marker}//"]
    rng, ends = random.Random(marker), ["", "\n"]
    text = "".join(f'"a.b"() {{n = {n}}} : () -> () {rng.choice(ends)}{rng.choice(near)}\n' for n in range(60))
    flags = ["--allow-unregistered-dialect", f"--split-input-file={marker}", "--output-split-marker=// cut"]
    ran = compiler.run(text + marker, flags)
    assert ran.succeeded, ran.errors
    ours = list(split_at(text + marker, marker))
    numbers = re.compile(r"n = (\d+)")
    assert [numbers.findall(each.text) for each in ours] == list(map(numbers.findall, ran.output.split("// cut")))
    lines = text.split("\n")
    assert all(marker in lines[each.first_line - 1] for each in ours[1:])


@pytest.mark.compiler
@pytest.mark.parametrize(
    "comment",
    [
        "expected-error {{x}}",
        "expected-error@+1{{x}}  ",
        "expected-error-re @below {{x{{.*}}}}",
        "not expected-error @above {{x}}",
        "No expected-error here",
        "expected-error {{x}} and more",
        "expected-error @ +1 {{x}}",
        "expected-errors {{x}}",
        "expected-error\n// {{x}}",
    ],
)
def test_an_error_is_expected_where_the_compiler_expects_one(comment, compiler):
    text = f"\n// {comment}\nmodule {{}}\n"
    assert Chunk(text, 1).expects_an_error == ("expected error" in compiler.run(text, ["--verify-diagnostics"]).errors)


def test_a_banner_splits_no_file_that_did_not_ask_for_it():
    text = "// -----\na\n// ----------\nb // -----\n// // -----\nc\n"
    assert [(each.first_line, each.text[:1]) for each in sections(text)] == [(1, ""), (2, "a"), (6, "c")]


def test_only_a_trailing_location_is_taken_out():
    kept = 'record_match benefit(1), loc([%root]) {a = loc(fused<loc("n")>["f":1:2]), b = [loc("x"), loc("y")]}\0'
    assert plain_code(f'{kept} loc("f":1:2)') == f"{kept} "
