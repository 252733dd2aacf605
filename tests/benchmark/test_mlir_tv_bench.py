"""The comparison with mlir-tv, on a stand-in for it."""

import sys

import pytest

from bench import mlir_tv, pairs

PEER = r"""import re, sys
names = re.findall(r"func.func @(\w+)", open(sys.argv[1]).read())
said = {
    "same": ["Return value mismatch", "correct =="],
    "disputed": ["Return value mismatch"],
    "unmodelled": ["correct =="],
    "timeout": ["timeout =="],
    "stopped": ["Return value mismatch"],
}
# Of several functions it checks only the first.
if (kind := names[0].partition("_")[0]) in said:
    print(f"=========== Function {names[0]} ===========", *(f"== Result: {each}" for each in said[kind]), sep="\n")
sys.exit({"disputed": 102, "timeout": 101, "stopped": 91}.get(kind, 0))
"""


def pair(name):
    source = f"func.func @{name}(%x: i8) -> i8 {{\n  return %x : i8\n}}\n"
    target = source.replace("return %x", '%0 = "my.op"(%x) : (i8) -> i8\n  return %0')
    return pairs.Pair(name, source, target if name == "unmodelled" else source, name)


@pytest.mark.compiler
def test_only_pairs_that_both_decide_are_timed(tmp_path, capsys):
    tool = tmp_path / "mlir-tv"
    tool.write_text(f"#!{sys.executable}\n{PEER}")
    tool.chmod(0o755)
    names = "same", "disputed", "unmodelled", "timeout", "stopped", "unchecked"
    mlir_tv.run(tool, [pair(name).numbered(n) for n, name in enumerate(names)], tmp_path, timeout=60)
    lines = capsys.readouterr().out.splitlines()
    assert lines[3:7] == [
        "| in the project's tests | 6 |",
        "| that mlir-tv decides in 60 s | 3 |",
        "| of those, that `verify tv` decides | 2 |",
        "| of those, with the same verdict | 1 |",
    ]
    assert ["lost or changed" in line for line in lines[10:13]] == [False, False, True]
    assert lines[-1] == "Ours proved, theirs refuted: disputed"
    assert (tmp_path / "src.mlir").read_text().count("func.func") == 2


def test_each_pair_has_the_function_that_it_names():
    assert all(f"@{each.function}(" in text for each in pairs.own_pairs() for text in (each.source, each.target))


def test_numbering_renames_symbols_and_aliases_alone():
    text = "!t{0} = i8\n#m{0} = 1\n@f{0}(!t{0}, !llvm.ptr) @g{0} #m{0} #map %r#1 #arith.overflow<nsw>"
    plain, numbered = text.format(""), text.format("_7")
    assert pairs.Pair("", plain, plain).numbered(7) == pairs.Pair("", numbered, numbered, "f_7")
