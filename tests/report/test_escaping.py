"""What a user wrote stays text, in everything that the command prints or writes."""

import json
import re
from xml.etree import ElementTree

import pytest
from attrs import evolve
from support import ROOT, compiler_for, first, passes_lit, tool, write_rules
from support.ci import CHANGED, KEPT
from support.forked import verify

from verify.frontends.rules.results import Detail
from verify.report.pages import proof_pages
from verify.reproduce.escaping import comment, inert_code
from verify.reproduce.reproducer import lit_test, read_reproducer

ODD = "\x1b[2J\x07\x9b\u202e\u2066\u2028\x85\rboom\nproved      fake"
SHOWN = r"\x1b[2J\x07\x9b\u202e\u2066\u2028\x85\rboom\nproved      fake"
RULES = f"""
@fold("arith.addi")
def a(op):
    raise ValueError({ODD!r})

@fold("arith.addi", upstream={ODD + chr(0)!r}, summary={ODD!r})
def b(op):
    return op.lhs if guard("g", op.type.is_scalar, missing_in=22, report={ODD!r}) else None
"""
WRITING = ("-j1", "--export", "out", "--junit", "out/r.xml", "--sarif", "out/r.sarif")


def assert_inert(text):
    assert [c for c in text if not c.isprintable() and c != "\n"] == []
    assert not re.search(r"^\W*proved +fake", text, re.MULTILINE)


def assert_all_inert(done, folder):
    """Reports are decoded, as their readers will."""
    assert "Traceback" not in done.stderr
    assert_inert(done.stdout + done.stderr)
    for path in (folder / "out").glob("*"):
        assert_inert(path.name)
        assert_inert(text := path.read_bytes().decode())
        if path.suffix == ".xml":
            for element in ElementTree.parse(path).iter():
                assert_inert("\n".join([element.text or "", *element.attrib.values()]))
        if path.suffix == ".sarif":
            for result in json.loads(text)["runs"][0]["results"]:
                assert_inert(result["message"]["text"])


@pytest.mark.parametrize("name", ["rules.py", f"{ODD}.py"], ids=["plain-name", "odd-name"])
def test_check(tmp_path, name):
    done = verify("check", write_rules(tmp_path / name, RULES).name, *WRITING, cwd=tmp_path)
    assert done.returncode == 2
    assert f"ValueError: {SHOWN}" in done.stdout
    assert f"// Rule: arith.b ({SHOWN}\\x00)\n" in (tmp_path / "out" / "arith.b.mlir").read_text()
    assert_all_inert(done, tmp_path)


def test_json_keeps_the_text_itself(tmp_path):
    done = verify("check", write_rules(tmp_path / "rules.py", RULES), "-k", "arith.a", "--json")
    assert_inert(done.stdout)
    assert json.loads(done.stdout)["results"][0]["reason"] == f"ValueError: {ODD}"


@pytest.mark.compiler
@pytest.mark.parametrize(
    "args",
    [
        ["conform", "rules.py", "-k", "arith.a"],
        ["conform", f"{ODD}.py"],
        ["replay", f"{ODD}.mlir"],
        ["tv", f"{ODD}.mlir", "other.mlir"],
        ["opt", f"{ODD}.mlir"],
        ["opt", "rules.py", "--expect", ODD],
        ["check", "rules.py", "-k", ODD],
        ["check", "rules.py", "--junit", f"rules.py/{ODD}"],
        ["replay", "x", "--mlir-opt", ODD],
        ["show", ODD],
        ["list", ODD],
        ["list", f"--{ODD}"],
        [f"--{ODD}"],
    ],
    ids=lambda args: " ".join(args).replace(ODD, "ODD"),
)
def test_errors(tmp_path, args):
    write_rules(tmp_path / "rules.py", RULES)
    done = verify(*args, cwd=tmp_path, env={"MLIR_OPT": tool("mlir-opt-22")})
    assert done.returncode == 2
    assert SHOWN in done.stdout + done.stderr
    assert_all_inert(done, tmp_path)


def test_help_keeps_its_lines():
    assert "\nCommands:\n" in verify().stderr


@pytest.mark.compiler
def test_functions(tmp_path):
    name = '"' + "".join(f"\\{byte:02X}" for byte in f"{ODD} aRUN: x".encode()) + '"'
    for file, form in ((f"{ODD}.mlir", KEPT), ("tgt.mlir", CHANGED)):
        (tmp_path / file).write_text(form.format(name))
    done = verify("tv", f"{ODD}.mlir", "tgt.mlir", *WRITING, "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert done.returncode == 1
    assert f"@{SHOWN}" in done.stdout
    assert_all_inert(done, tmp_path)
    assert [path.read_text().count("RUN:") for path in (tmp_path / "out").glob("*.mlir")] == [1]


@pytest.mark.compiler
def test_names_and_strings_of_an_exported_function_are_no_directives(tmp_path):
    text = (ROOT / "tests" / "exported" / "format-1" / "merge-merge.mlir").read_text()
    text = text.replace("%x", "%RUN").replace("-> i8 {\n", '-> i8 attributes {note = "\x1b\u202e CHECK: x"} {\n')
    (tmp_path / "in.mlir").write_text(text[text.index("\nfunc.func") :].replace("%RUN:", "%RUN :"))
    args = ("--ignore-attribute", "note", "--mlir-opt", tool("mlir-opt-22"), "--", "--canonicalize")
    done = verify("opt", "in.mlir", *WRITING, *args, cwd=tmp_path)
    assert done.returncode == 1
    assert_all_inert(done, tmp_path)
    exported = (tmp_path / "out" / "in-merge.mlir").read_text()
    assert exported.count("RUN:") == 1
    assert [passes_lit(exported, compiler_for(name)) for name in ("mlir-opt-22", "iree-opt")] == [False, True]


@pytest.mark.compiler
def test_inert_code_is_the_same_code():
    code = 'func.func @f(%RUN: i8) attributes {a = "\x1b\u202e é xRUN: CHECK-COUNT-2 CHECK{LITERAL}: END."} { return }'
    inert, compiler = inert_code(code), compiler_for("mlir-opt-22")
    assert_inert(inert)
    assert not re.search(r"RUN:|CHECK|END\.", inert)
    assert compiler.run(inert).output == compiler.run(code).output != ""


@pytest.mark.compiler
@pytest.mark.parametrize(
    "text", ["CHECK: x", "CHECK{LITERAL}: x", "CHECK-NEXT: x", "CHECK-COUNT-2: x", "CHECK_NOT: x", "a\nnot IR", "\rb"]
)
def test_a_note_changes_nothing_for_the_compiler_or_filecheck(text):
    result = first('@fold("arith.subi")\ndef r(op):\n    return op.lhs')
    assert passes_lit(lit_test(evolve(result, report=text)), compiler_for("mlir-opt-22"))


@pytest.mark.parametrize("keyword", ["RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "DEFINE:", "END."])
def test_a_note_has_no_keyword_of_lit_even_inside_a_word(keyword):
    assert keyword not in comment(f"{keyword} a{keyword} _{keyword} A{keyword}")


def test_flags_stay_on_the_run_line():
    flags = "--pass-pipeline='builtin.module(\n  cse)' '--x=\x1b\n// RUN: other' --%s='a b'"
    text = lit_test(first(f'@fold("arith.subi", flags={flags!r})\ndef r(op):\n    return op.lhs'))
    assert_inert(text)
    assert "%s=" not in text.replace("%%", "")
    assert read_reproducer(text).flags == (
        "--pass-pipeline=builtin.module(   cse)",
        r"--x=\x1b // RUN: other",
        "--%s=a b",
    )


def test_proof_pages():
    result = first(
        '@fold("arith.andi")\ndef r(op):\n    return op.lhs if op.lhs == op.rhs else None', detail=Detail.ARGUMENT
    )
    rule = evolve(result.rule, upstream=ODD, description=f"\x1b\n\n{ODD}", source="# \u202e\n````\n# Heading")
    pages = proof_pages([evolve(result, rule=rule)])
    assert_inert("".join(pages.values()))
    assert "`````python\n# \\u202e\n````\n# Heading\n`````\n" in pages["rules/arith.r.md"]
