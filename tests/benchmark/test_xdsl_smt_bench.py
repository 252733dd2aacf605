"""The comparison with xdsl-smt, on stand-ins for both tools."""

import json
import sys

import pytest

from bench import xdsl_smt
from bench.measuring import Cost

pytestmark = pytest.mark.compiler

PEER = """import sys, time
time.sleep(60 * ("slow" in sys.argv[-1]))
sys.exit("not-theirs" in sys.argv[-1])
"""


def test_a_timeout_counts_and_a_rejected_file_is_left_out(tmp_path, monkeypatch, capsys):
    def ours(*command, **_):
        verdict = "unsupported" if "not-ours" in str(command) else "proved"
        return Cost(0.25, 0, 0, 0, json.dumps({"results": [{"verdict": verdict, "reason": "no model"}]}), 0)

    monkeypatch.setattr(xdsl_smt, "measured", ours)
    folder, tool = tmp_path / "tests" / "arith-canonicalization-mlir", tmp_path / "verify-pdl"
    folder.mkdir(parents=True)
    for name in ("slow", "not-ours", "not-theirs"):
        (folder / f"{name}.mlir").touch()
    tool.write_text(f"#!{sys.executable}\n{PEER}")
    tool.chmod(0o755)
    xdsl_smt.run(tmp_path, tool, timeout=3)
    assert capsys.readouterr().out.splitlines()[3:] == [
        "| slow.mlir | 0.25 s (1 proved) | 3.00 s (out of time) | 12.0 |",
        "| all 1, ours in one call | 0.25 s (1 proved) | 3.00 s (the sum) | 12.0 |",
        "",
        "Left out: not-ours.mlir (`verify`: no model)",
        "Left out: not-theirs.mlir (`verify-pdl` exits with 1)",
    ]
