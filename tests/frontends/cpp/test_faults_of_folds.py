"""The faults in `findings/cpp/` are real: each compiler has just those that name it."""

import pytest
from support import tool, verify_json

from verify.report.findings import OF_CPP, fields_of

FINDINGS = sorted(OF_CPP.glob("*.mlir"))


@pytest.mark.compiler
@pytest.mark.parametrize(("release", "program"), [("19", "mlir-opt-19"), ("22", "mlir-opt-22"), ("main", "iree-opt")])
def test_a_compiler_has_the_faults_that_name_it(release, program):
    _, results = verify_json("replay", *FINDINGS, "--mlir-opt", tool(program))
    shown = [path.stem for path, each in zip(FINDINGS, results, strict=True) if each["verdict"] == "reproduced"]
    assert shown == [path.stem for path in FINDINGS if release in fields_of(path)["Reproduced on"].split(", ")]
    assert shown
