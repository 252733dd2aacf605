"""`verify check` on files of the user's."""

import py_compile
import re

import pytest
from support import PRELUDE, compiler_for, passes_lit, write_rules
from support.forked import verify, verify_json

from verify.frontends.python import watchdog
from verify.run.loader import RuleFile, load

GOOD = '''
@fold("arith.subi", upstream="SubIOp::fold")
def subi_self(op):
    """subi(x, x) -> 0"""
    if op.lhs != op.rhs:
        return None
    if not guard("static-shape", op.type.is_scalar | op.type.has_static_shape):
        return None
    return zero_attr(op.type)
'''
EXPECTED = [("arith.subi-self", None, "proved"), ("arith.subi-self", "static-shape", "refuted")]


def outline(results):
    return [(result["name"], result["without_guard"], result["verdict"]) for result in results]


@pytest.mark.compiler
def test_a_new_fold_is_proved_and_refuted_without_its_guard(tmp_path):
    status, results = verify_json("check", write_rules(tmp_path / "mine.py", GOOD), "--export", tmp_path / "out")
    assert (status, outline(results)) == (0, EXPECTED)
    assert results[0]["location"] == f"{tmp_path}/mine.py:3"
    assert results[1]["counterexample"] == str(tmp_path / "out" / "arith.subi-self.static-shape.mlir")
    # Upstream has this guard.
    assert passes_lit((tmp_path / "out" / "arith.subi-self.static-shape.mlir").read_text(), compiler_for("mlir-opt-22"))


def test_a_refutation_reads_like_a_diagnostic(tmp_path):
    write_rules(tmp_path / "wrong.py", '@fold("arith.subi")\ndef swap(op):\n    return op.lhs\n')
    done = verify("check", "wrong.py", cwd=tmp_path)
    assert done.returncode == 1
    assert (
        "wrong.py:2: miscompile in arith.swap\n\n  %0 = arith.subi %x, %y : i8\nbecomes\n  %x\n\n"
        "with %x = 2, %y = 2 the source gives 0, and the target gives 2\n"
    ) in done.stdout


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "my rules ü.py"
    path.write_bytes(b"\xef\xbb\xbf" + ("# 注釈, примечание\n\n" + PRELUDE + GOOD).replace("\n", "\r\n").encode())
    assert outline(verify_json("check", path)[1]) == EXPECTED


def test_what_a_rule_prints_stays_out_of_the_json(tmp_path):
    path = write_rules(
        tmp_path / "noisy.py", "print('loading')\n" + GOOD.replace("    if op.lhs", "    print('{')\n    if op.lhs")
    )
    assert outline(verify_json("check", path)[1]) == EXPECTED


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "LIMIT_SECONDS", 1)


HEAD = '@fold("arith.addi")\ndef broken(op):\n'
BROKEN = {
    "exception": (HEAD + "    return 1 / 0\n", 4, "ZeroDivisionError"),
    "exception on one path": (
        HEAD + "    if op.type.is_vector:\n        return op.nope\n",
        5,
        "arith.addi has no `nope`",
    ),
    "exception at load": ("raise ValueError('no')\n", 2, "ValueError: no"),
    "exit at load": ("import sys\nsys.exit(0)\n", 3, "SystemExit"),
    "unknown root": (
        HEAD.replace("addi", "adddi") + "    return None\n",
        2,
        'unknown op "arith.adddi"; did you mean "arith.addi"',
    ),
    "unknown operand": (HEAD + "    return op.lhs.defining_op('arith.adi')\n", 4, 'did you mean "arith.addi"'),
    "unknown release": (HEAD + "    guard('g', True, missing_in=18)\n", 4, "unknown release '18'"),
    "endless loop": (HEAD + "    while True: op.lhs\n", 4, "endless loop"),
    "endless symbolic loop": (
        HEAD + "    n = Int64(op.type.element.width)\n    while n != 0: n = n - 1\n",
        5,
        "endless loop",
    ),
    "endless recursion": ("def f(x): return f(x)\n" + HEAD + "    return f(op)\n", 2, "RecursionError"),
    "is": (HEAD + "    return op.lhs is op.rhs\n", 4, "`is` bypasses forking"),
    "isinstance": (HEAD + "    return isinstance(op.lhs, Value)\n", 4, "`isinstance` bypasses forking"),
    "text": (HEAD + "    return op.lhs if str(op.type) == 'i32' else None\n", 4, "a test of text bypasses"),
    "wrong return": (HEAD + "    return 7\n", 2, "returns a value or an attribute"),
    "assignment": (HEAD + "    op.lhs = op.rhs\n", 4, "op.updated(lhs=...)"),
    "bare decorator": ("@fold\ndef broken(op):\n    return None\n", 2, "needs the name of an op"),
}


@pytest.mark.parametrize("case", BROKEN)
@pytest.mark.slow
def test_a_broken_rule_has_its_line_and_the_others_still_report(tmp_path, impatient, case):
    text, line, message = BROKEN[case]
    write_rules(tmp_path / "rules.py", text + GOOD)
    status, (error, *rest) = verify_json("check", "rules.py", cwd=tmp_path)
    assert (status, error["verdict"], error["location"]) == (2, "error", f"rules.py:{line}")
    assert message in error["reason"]
    assert outline(rest) == EXPECTED


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        (b"x = 1\ndef broken(:\n", 2, "syntax error"),
        (b"", 1, "no rules here"),
        (b"x = 1\nwhile True: pass\n", 2, "endless loop"),
        (b"import os\nos._exit(3)\n", 1, "worker died"),
        (b"# \xff\xfe\n", 1, "encoding"),
        (b"#" * (2 << 20), 1, "at most 1048576 bytes"),
        (None, 1, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_does_not_hide_another(tmp_path, impatient, content, line, message):
    if content is not None:
        (tmp_path / "bad.py").write_bytes(content)
    write_rules(tmp_path / "good.py", GOOD)
    done = verify("check", "bad.py", "good.py", cwd=tmp_path)
    assert done.returncode == 2
    assert re.search(f"^bad.py:{line}: error.*{message}", done.stdout, re.MULTILINE)
    assert re.search("^proved +arith.subi-self", done.stdout, re.MULTILINE)
    assert "Traceback" not in done.stdout + done.stderr


def test_a_duplicate_name_points_at_both(tmp_path):
    write_rules(tmp_path / "twice.py", GOOD + GOOD)
    status, (error, *rest) = verify_json("check", "twice.py", cwd=tmp_path)
    assert (status, error["location"], outline(rest)) == (2, "twice.py:12", EXPECTED)
    assert error["reason"] == 'duplicate name "arith.subi-self"; the first is at twice.py:3'


def test_a_helper_module_is_found_and_linted(tmp_path):
    (tmp_path / "helpers.py").write_text("def same(a, b):\n    return a == b\n")
    write_rules(
        tmp_path / "mine.py",
        "from helpers import same\n" + GOOD.replace("op.lhs != op.rhs", "not same(op.lhs, op.rhs)"),
    )
    assert outline(verify_json("check", tmp_path / "mine.py")[1]) == EXPECTED
    (tmp_path / "helpers.py").write_text("def same(a, b):\n    return (a is b)\n")
    status, [error] = verify_json("check", "mine.py", cwd=tmp_path)
    assert (status, error["location"]) == (2, "helpers.py:2")


HIDES_A_FAULT = """
@fold("arith.subi")
def rule(op):
    {}
    if is_zero(op.rhs):
        return op.lhs
    return None if absent(op.rhs.defining_op("arith.addi")) else op.lhs
"""


@pytest.mark.parametrize(
    ("helper", "at_top", "in_rule"),
    [
        ("helpers.py", "from helpers import absent", ""),
        ("helpers.py", "", "from helpers import absent"),
        ("helpers.py", "import importlib; absent = importlib.import_module('helpers').absent", ""),
        ("helpers.py", "import sys; sys.path.insert(0, '.'); from helpers import absent", ""),
        ("helpers/inner.py", "from helpers.inner import absent", ""),
    ],
    ids=["plain", "in-the-rule", "by-name", "on-the-path", "in-a-package"],
)
@pytest.mark.parametrize(
    ("test", "verdict"), [("~(op is not None)", "refuted"), ("op is op", "error")], ids=["invert", "is"]
)
def test_a_helper_cannot_hide_a_path(tmp_path, helper, at_top, in_rule, test, verdict):
    (tmp_path / helper).parent.mkdir(exist_ok=True)
    (tmp_path / helper).write_text(f"def absent(op):\n    return {test}\n")
    py_compile.compile(tmp_path / helper)
    write_rules(tmp_path / "mine.py", at_top + HIDES_A_FAULT.format(in_rule))
    assert outline(verify_json("check", "mine.py", cwd=tmp_path)[1])[0][2] == verdict


def test_each_folder_has_its_own_helpers(tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "own_name.py").write_text(f"NAME = {name!r}")
        text = "from own_name import NAME\nfold('arith.subi', name=NAME)(lambda op: None)"
        loaded = load(RuleFile(write_rules(tmp_path / name / "rules.py", text), "rules.py"))
        assert [rule.name for rule in loaded.rules] == [name]


@pytest.mark.parametrize("place", [".", "common"])
@pytest.mark.parametrize("way", ["import own_name", "own_name = importlib.import_module('own_name')"])
def test_an_import_that_runs_late_seeks_its_own_folder(tmp_path, way, place):
    natives = []
    for name in ("first", "second"):
        (tmp_path / name / place).mkdir(parents=True)
        (tmp_path / name / place / "own_name.py").write_text(f"NAME = {name!r}")
        text = f"import importlib, sys\nsys.path.append({str(tmp_path / name / 'common')!r})\n"
        text += f"@native('own')\ndef own():\n    {way}\n    return own_name.NAME"
        natives += load(RuleFile(write_rules(tmp_path / name / "natives.py", text), "natives.py")).natives
    assert [each.function() for each in natives * 2] == ["first", "second"] * 2
    [error] = load(RuleFile(write_rules(tmp_path / "third.py", "import own_name"), "third.py")).errors
    assert "No module named 'own_name'" in error.reason


def test_running_out_of_time_is_unknown(tmp_path):
    path = write_rules(tmp_path / "slow.py", "import time\n" + HEAD + "    time.sleep(1000)\n")
    status, [result] = verify_json("check", path, "--timeout", 3)
    assert (status, result["verdict"], result["reason"]) == (3, "unknown", "no answer within 3 s")


def test_unsupported_fails_unless_allowed(tmp_path):
    path = write_rules(tmp_path / "index.py", '@fold("linalg.index")\ndef f(op):\n    return None\n')
    assert verify("check", path).returncode == 3
    assert verify("check", path, "--allow-unsupported").returncode == 0
