"""The faults in `findings/` are real: MLIR 22 has each, and `mlir-runner` shows those that a value can."""

import re
from pathlib import Path

import pytest
from support import ROOT, tool, verify_json
from test_tv import assert_main_shows_a_difference

FINDINGS = sorted((ROOT / "findings").glob("*.mlir"))
# For these the exported `main` is not enough. Their Runner lines say what they were run with.
WITHOUT_A_MAIN = ("complex-div-by-one", "complex-mul-by-one", "linalg-vectorize-gather-across-rows")
NEED_OTHER_FLAGS = (
    *("arith-expand-extf-least-e8m0", "arith-expand-truncf-f4-rounding"),
    *("vector-narrow-mask-overflow", "vector-slice-of-create-mask"),
)
IN_THE_LOWERING = (
    *("memref-collapse-stride-of-unit-axis", "memref-subview-drops-wrong-axis", "scf-index-switch-truncated"),
    *("tosa-reduce-sum-unit-axis", "tosa-transpose-conv-padded-weights"),
)
NOT_BY_THE_EXPORTED_MAIN = {*WITHOUT_A_MAIN, *NEED_OTHER_FLAGS, *IN_THE_LOWERING}


@pytest.mark.compiler
@pytest.mark.slow
def test_each_is_refuted_and_shown(tmp_path):
    _, results = verify_json("opt", *FINDINGS, "--mlir-opt", tool("mlir-opt-22"), "--export", tmp_path, "-j1")
    found = {Path(each["location"]).stem: each for each in results if each["verdict"] == "refuted"}
    assert sorted(found) == sorted(path.stem for path in FINDINGS)
    for path in FINDINGS:
        if not re.search("Runner: none", path.read_text()) and path.stem not in NOT_BY_THE_EXPORTED_MAIN:
            assert_main_shows_a_difference(tmp_path / found[path.stem]["main"])
