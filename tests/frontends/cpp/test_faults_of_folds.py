"""The faults in `findings/cpp/` are real: each compiler does with them what they say."""

import pytest
from support import tool, verify_json

from verify.report.root_causes import OF_CPP, Trial, fields_of, trials_of

FINDINGS = sorted(OF_CPP.glob("*.mlir"))


def seen(replay):
    if replay["verdict"] == "reproduced":
        return {Trial.SHOWS}
    return {Trial.REJECTS, Trial.FORBIDS} if "rejects the input" in replay["reason"] else {Trial.CLEAN}


@pytest.mark.compiler
@pytest.mark.parametrize(("release", "program"), [("19", "mlir-opt-19"), ("22", "mlir-opt-22"), ("main", "iree-opt")])
def test_a_compiler_has_the_faults_that_name_it(release, program):
    _, results = verify_json("replay", *FINDINGS, "--mlir-opt", tool(program))
    stated = {path.stem: trials_of(fields_of(path.read_text())["Compilers"])[release] for path in FINDINGS}
    assert [name for name, each in zip(stated, results, strict=True) if stated[name] not in seen(each)] == []
    assert Trial.SHOWS in stated.values()
