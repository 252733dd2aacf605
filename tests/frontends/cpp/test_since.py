"""`verify check --since REV`."""

import pytest
from support.cpp import HEAD, fold, git, pattern, write_tree
from support.forked import verify, verify_json
from support.patterns import DRR_PRELUDE, compiler_22

from verify.frontends.cpp.changes import Changes

pytestmark = pytest.mark.compiler

ONLY_I8 = "if (!getType().isInteger(8)) return {};\n"
FILES = {
    "include/acme/Utils/Same.h": "namespace mlir { bool isSame(Value a, Value b); }\n",
    "lib/Utils/Same.cpp": '#include "acme/Utils/Same.h"\nbool mlir::isSame(Value a, Value b) { return a == b; }\n',
    "lib/IR/Folds.cpp": HEAD
    + '#include "acme/Utils/Same.h"\n'
    + fold("arith::AndIOp", ONLY_I8 + "return isSame(getLhs(), getRhs()) ? getLhs() : Value();")
    + fold("arith::AddIOp", ONLY_I8 + "if (matchPattern(getRhs(), m_One())) return getLhs();\nreturn {};"),
}


@pytest.fixture
def tree(tmp_path):
    write_tree(tmp_path, FILES)
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "first")
    return tmp_path


def edit(tree, name, old, new):
    text = (tree / name).read_text()
    assert old in text
    (tree / name).write_text(text.replace(old, new))


def since(tree, *files):
    status, results = verify_json("check", *files, "--since", "main", "--mlir-opt", compiler_22(), cwd=tree)
    return status, {each["name"]: [fault["change"] for fault in each["faults"]] for each in results}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return {};\n}", "return Value();\n}", (0, {"AddIOp::fold": ["kept"]})),
        ("m_One", "m_Zero", (0, {"AddIOp::fold": ["fixed"]})),
        ("? getLhs() : Value()", "? Value() : getLhs()", (1, {"AndIOp::fold": ["new"]})),
        # The same line breaks the same claim as before, and now on further inputs too.
        (
            "matchPattern(getRhs(), m_One())",
            "matchPattern(getRhs(), m_One()) || (adaptor.getRhs() && adaptor.getLhs())",
            (1, {"AddIOp::fold": ["new"]}),
        ),
        ("OpFoldResult", "// Only moved.\n\nOpFoldResult  ", (0, {})),
    ],
)
def test_only_what_changed_is_checked_and_only_a_new_fault_counts(tree, old, new, expected):
    edit(tree, "lib/IR/Folds.cpp", old, new)
    assert since(tree) == expected


def test_an_edit_to_a_helper_in_another_file_and_nothing_is_written(tree):
    edit(tree, "lib/Utils/Same.cpp", "a == b", "a != b")

    def contents():
        return {path: path.read_bytes() for path in tree.rglob("*") if path.is_file()}

    before = contents()
    assert since(tree) == (1, {"AndIOp::fold": ["new"]})
    assert contents() == before


def test_later_commits_of_the_other_branch_are_not_held_against_this_one(tree):
    git(tree, "branch", "topic")
    edit(tree, "lib/IR/Folds.cpp", "m_One", "m_Zero")
    git(tree, "commit", "-am", "mend")
    git(tree, "checkout", "topic")
    assert since(tree) == (0, {})


def test_a_renamed_file_keeps_its_faults_and_a_new_one_has_new_ones(tree):
    git(tree, "mv", "lib/IR/Folds.cpp", "lib/IR/Moved.cpp")
    write_tree(tree, {"lib/IR/Added.cpp": HEAD + fold("arith::OrIOp", ONLY_I8 + "return getLhs();")})
    assert since(tree) == (1, {"OrIOp::fold": ["new"]})


def test_a_pattern_file_that_is_named_is_compared_too(tree):
    wrong = "def {} : Pat<(Arith_{}Op I8:$x, $y), (replaceWithValue $x)>;\n"
    write_tree(tree, {"Rules.td": DRR_PRELUDE + wrong.format("Old", "AndI")})
    git(tree, "add", ".")
    git(tree, "commit", "-m", "rules")
    edit(tree, "Rules.td", "def Old", wrong.format("Added", "OrI") + "def Old")
    assert since(tree, "Rules.td") == (1, {"Old": ["kept"], "Added": ["new"]})


ODS = "class Base<string n> : Op<Acme, n> { let hasFolder = 1; }\n"
ODS += 'def Acme_FirstOp : Base<"first"> {\n  let summary = "a";\n}\ndef Acme_SecondOp : Op<Acme, "second">;\n'
MORE = {
    "include/acme/Ops.td": ODS,
    "include/acme/Limits.h": "#define LIMIT 3\nconstexpr int kWidth = 8;\ninline int width() { return kWidth; }\n",
    "lib/IR/More.cpp": '#include "one.h"\nMAKE(0);\nenum { A, B };\n'
    + "static bool operator==(S a, S b) { return a.x == b.x; }\n"
    + "".join(fold(*each) for each in (("FirstOp", "return {};"), ("SecondOp", "return width();"))),
    "lib/IR/Macro.cpp": fold("ThirdOp", "return LIMIT;"),
}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("include/acme/Ops.td", "hasFolder = 1", "hasFolder = 0", {"More.cpp": ["FirstOp"]}),
        ("include/acme/Ops.td", '"a"', '"another"', {}),
        *(
            ("lib/IR/More.cpp", old, new, {"More.cpp": ["FirstOp", "SecondOp"]})
            for old, new in (("one.h", "two.h"), ("MAKE(0)", "MAKE(1)"), ("a.x == b.x", "true"), ("A, B", "B, A"))
        ),
        ("lib/IR/More.cpp", '"one.h"', '"one.h"\n#include "two.h"', {}),
        ("include/acme/Limits.h", "= 8", "= 9", {"More.cpp": ["SecondOp"]}),
        # All of a file is taken to depend on a macro that it mentions.
        ("include/acme/Limits.h", "LIMIT 3", "LIMIT 4", {"Macro.cpp": ["ThirdOp"], "More.cpp": ["SecondOp"]}),
        (
            "lib/IR/More.cpp",
            "OpFoldResult FirstOp",
            "using namespace other;\nOpFoldResult FirstOp",
            {"More.cpp": ["FirstOp", "SecondOp"]},
        ),
    ],
)
def test_what_a_change_bears_on(tree, monkeypatch, name, old, new, expected):
    write_tree(tree, MORE)
    git(tree, "add", ".")
    git(tree, "commit", "-m", "more")
    edit(tree, name, old, new)
    monkeypatch.chdir(tree)
    changes, words = Changes("main", tree), {"FirstOp": [], "SecondOp": ["width"], "ThirdOp": []}
    found = {
        (path := tree / file).name: [
            op for op in words if op in path.read_text() and changes.bear_on(path, f"{op}::fold", [op, *words[op]])
        ]
        for file in changes.files_to_check([])
    }
    assert found == expected


@pytest.mark.parametrize(
    ("revision", "is_repository", "message"),
    [
        ("gone", True, "gone is no revision"),
        ("--output=x", True, "is no revision"),
        ("main", False, "needs a Git repository"),
    ],
)
def test_a_bad_revision(tree, tmp_path_factory, revision, is_repository, message):
    done = verify("check", f"--since={revision}", cwd=tree if is_repository else tmp_path_factory.mktemp("plain"))
    assert (done.returncode, message in done.stderr) == (2, True)


def test_namesakes_are_each_compared_with_their_own_past(tree):
    def both(first):
        body = "if (!op.getType().isInteger(8) || {}) return failure();"
        body += "rewriter.replaceOp(op, op.getLhs()); return success();"
        tests = {"a": first, "b": "false"}
        return HEAD + "".join(
            f"namespace {n} {{ {pattern('P', 'arith::AndIOp', body.format(tests[n]))} }}\n" for n in tests
        )

    write_tree(tree, {"Same.cpp": both("op.getLhs() != op.getRhs()")})
    git(tree, "add", ".")
    git(tree, "commit", "-m", "same")
    write_tree(tree, {"Same.cpp": both("false")})
    assert since(tree)[0] == 1


def test_moving_an_overload_past_its_caller_bears_on_it(tree):
    wide, narrow = "static bool f(long) { return true; }\n", "static bool f(int) { return false; }\n"
    caller = fold("FirstOp", "return f(0);")
    write_tree(tree, {"Order.cpp": wide + narrow + caller})
    git(tree, "add", ".")
    git(tree, "commit", "-m", "order")
    write_tree(tree, {"Order.cpp": wide + caller + narrow})
    assert Changes("main", tree).bear_on(tree / "Order.cpp", "FirstOp::fold", ["FirstOp", "f"])


@pytest.mark.parametrize("named", [(), ("lib/IR/Folds.CPP",)])
def test_a_suffix_in_capitals_hides_no_change(tree, named):
    git(tree, "mv", "lib/IR/Folds.cpp", "lib/IR/Folds.CPP")
    git(tree, "commit", "-m", "renamed")
    edit(tree, "lib/IR/Folds.CPP", "? getLhs() : Value()", "? Value() : getLhs()")
    assert since(tree, *named) == (1, {"AndIOp::fold": ["new"]})
