"""The patterns of `examples/cpp`, as we read them and as they run once they are compiled."""

import subprocess

import pytest
from support import ROOT, tool, verify_json
from support.patterns import compiler_22

pytestmark = pytest.mark.compiler

FOLDER = ROOT / "examples" / "cpp"
WRONG = {"DivToShift<DivSIOp, ShRSIOp>": "miscompile", "PadNothing": "invalid-ir"}
RIGHT = ("DivToShift<DivUIOp, ShRUIOp>", "FlipComparison", "AddNegatedElements", "ExtractOfSplat")


def _by_name(results, field):
    return {each["name"].removesuffix("::matchAndRewrite"): each[field] for each in results}


def test_its_verdicts():
    _, results = verify_json("check", FOLDER / "Simplify.cpp", "--mlir-opt", compiler_22())
    assert _by_name(results, "kind") == WRONG | dict.fromkeys(RIGHT)
    assert _by_name(results, "verdict") == dict.fromkeys(WRONG, "refuted") | dict.fromkeys(RIGHT, "proved")


@pytest.mark.slow
def test_the_compiled_patterns_do_what_we_read_and_have_the_faults_that_we_found(tmp_path):
    compiler_22()
    folders = subprocess.check_output([tool("llvm-config-22"), "--includedir", "--libdir"], text=True)
    (headers, libraries), built = folders.splitlines(), tmp_path / "simplify-opt"
    linking = f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lMLIR", "-lLLVM"
    subprocess.run(
        [tool("g++"), "-std=c++17", "-w", "-DNDEBUG", f"-I{headers}", *FOLDER.glob("*.cpp"), *linking, "-o", built],
        check=True,
    )
    options = FOLDER / "Simplify.cpp", "-I", headers, "--mlir-opt", built

    _, compared = verify_json("conform", *options)
    assert _by_name(compared, "verdict") == dict.fromkeys((*WRONG, *RIGHT), "agreeing")

    verify_json("check", *options, "--export", tmp_path / "out")
    _, replayed = verify_json("replay", tmp_path / "out", "--mlir-opt", built)
    assert _by_name(replayed, "verdict") == dict.fromkeys(WRONG, "reproduced")
