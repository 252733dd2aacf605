"""The faults in `findings/` and `findings/hunt/` are real: each compiler does with them what they say."""

from pathlib import Path

import pytest
from support import tool, verify_json
from test_tv import assert_main_shows_a_difference

from verify.report.root_causes import FINDINGS, Trial, fields_of, trials_of

FIELDS = {
    path: fields_of(path.read_text()) for path in sorted([*FINDINGS.glob("*.mlir"), *FINDINGS.glob("hunt/*.mlir")])
}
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


def checked(paths, program, *options):
    """The results of each file. A hang takes the whole of the timeout."""
    _, results = verify_json("opt", *paths, "--mlir-opt", tool(program), "--timeout", "20", "-j1", *options)
    return {path: [each for each in results if Path(each["location"].rpartition(":")[0]) == path] for path in paths}


def seen(results, fault):
    """Whether a fault is a crash or invalid IR may turn on a build's assertions."""
    verdicts = {each["verdict"] for each in results}
    if kinds := {each["kind"] == "miscompile" for each in results if each["verdict"] == "refuted"}:
        return {Trial.SHOWS} if fault.startswith("miscompile") in kinds else set()
    if "error" in verdicts:
        lacks_pass = any("does not take the flags" in (each["reason"] or "") for each in results)
        return {Trial.LACKS_PASS} if lacks_pass else {Trial.REJECTS, Trial.FORBIDS}
    if verdicts & {"unknown", "unsupported"}:
        return {Trial.UNDECIDED}
    return {Trial.CLEAN} if verdicts else set()


@pytest.mark.compiler
@pytest.mark.slow
@pytest.mark.parametrize(("release", "program"), [("19", "mlir-opt-19"), ("22", "mlir-opt-22"), ("main", "iree-opt")])
def test_a_compiler_does_what_each_says(release, program):
    stated = {path: trials_of(fields["Compilers"]).get(release) for path, fields in FIELDS.items()}
    found = checked([path for path, trial in stated.items() if trial], program)
    assert [path.stem for path, own in found.items() if stated[path] not in seen(own, FIELDS[path]["Fault"])] == []
    assert Trial.SHOWS in stated.values()


def test_each_was_run_on_22():
    assert [path.stem for path, fields in FIELDS.items() if "22" not in trials_of(fields["Compilers"])] == []


@pytest.mark.compiler
@pytest.mark.slow
def test_the_runner_shows_those_that_a_value_can(tmp_path):
    paths = [
        path for path, fields in FIELDS.items() if "Runner" in fields and path.stem not in NOT_BY_THE_EXPORTED_MAIN
    ]
    assert paths
    for results in checked(paths, "mlir-opt-22", "--export", tmp_path).values():
        [main] = (each["main"] for each in results if each["verdict"] == "refuted")
        assert_main_shows_a_difference(tmp_path / main)
