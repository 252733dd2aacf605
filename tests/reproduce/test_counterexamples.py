"""Each exported file breaks the real compilers that lack its guard, and no other."""

import resource

import pytest
from support import ROOT, compiler_for, passes_lit, tool
from support.forked import verify, verify_json

from verify.reproduce.replay import CRASH_ATTEMPTS, judge
from verify.reproduce.reproducer import read_reproducer
from verify.toolchain.compiler import Compiler

# `verify docs --check` keeps these equal to what `--export` writes.
FOLDER = ROOT / "proofs" / "counterexamples"
FILES = sorted(FOLDER.glob("*.mlir"))


class Recording(Compiler):
    """The real compiler. Once `repeats` is set, it gives its last answer to a question that it has had."""

    def __init__(self, real):
        super().__init__(real.path)
        self.release, self.repeats, self._answers = real.release, False, {}

    def run(self, text, flags=()):
        question = (text, *flags)
        if not (self.repeats and question in self._answers):
            self._answers[question] = super().run(text, flags)
        return self._answers[question]


@pytest.fixture
def bounded_memory():
    """A compiler that has gone astray may ask for all of it, and the system would then kill the test instead."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    used = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
    resource.setrlimit(resource.RLIMIT_DATA, (used + (3 << 30), before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)


@pytest.mark.compiler
@pytest.mark.slow
@pytest.mark.usefixtures("bounded_memory")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_fails_exactly_where_the_guard_is_missing(path, compiler):
    text = path.read_text()
    test = read_reproducer(text)
    if compiler.release not in test.present_in:
        pytest.skip("the rule is not modelled for this release")
    if test.rule.partition(".")[0] not in compiler.dialects:
        pytest.skip("the build lacks the dialect")
    expected = compiler.release in test.faulty_in and not test.latent
    compiler = Recording(compiler)
    verdict, _ = judge(test, compiler, CRASH_ATTEMPTS if expected else 1)
    compiler.repeats = True
    if compiler.release in test.faulty_in:
        assert verdict == "reproduced" or (test.latent and verdict == "latent")
        # Some crashes turn on the layout of memory, and show in only some runs.
        again = (passes_lit(text, Compiler(compiler.path)) for _ in range(CRASH_ATTEMPTS))
        assert test.latent or not passes_lit(text, compiler) or not all(again)
    elif compiler.run(text).succeeded:
        assert verdict == "fixed"
        assert passes_lit(text, compiler)
    else:
        assert verdict == "not-applicable"


@pytest.mark.compiler
def test_main_accepts_the_file_of_an_op_that_no_release_has():
    assert passes_lit((FOLDER / "arith.subui-extended-self.static-shape.mlir").read_text(), compiler_for("iree-opt"))


@pytest.mark.compiler
def test_a_zero_tile_is_shown_as_the_division():
    test = read_reproducer((FOLDER / "linalg.pack-fold-cast.nonzero-tile.mlir").read_text())
    assert judge(test, compiler_for("mlir-opt-22")) == ("reproduced", "SIGFPE")


def test_a_verifier_crash_needs_no_flags():
    text = (FOLDER / "linalg.pack-verifier.nonzero-outer-size.mlir").read_text()
    assert text.startswith("// RUN: mlir-opt %s | mlir-opt | FileCheck %s\n")


XORI = FOLDER / "arith.xori-self.static-shape.mlir"


def replayed(path, name):
    status, [result] = verify_json("replay", path, "--mlir-opt", tool(name))
    return status, result["verdict"]


@pytest.mark.compiler
def test_replay_verdicts_and_statuses(tmp_path):
    assert replayed(XORI, "mlir-opt-22") == (0, "reproduced")
    assert replayed(XORI, "iree-opt") == (0, "fixed")
    assert replayed(FOLDER / "tosa.expand-rank.nonzero-rank.mlir", "mlir-opt-22") == (0, "not-applicable")
    harmless = tmp_path / "harmless.mlir"
    # A crash would be tried many times.
    harmless.write_text(XORI.read_text().replace("?x", "2x").replace("Fault: crash", "Fault: invalid-ir"))
    assert replayed(harmless, "mlir-opt-22") == (1, "not-reproduced")
    harmless.write_text(harmless.read_text().replace("// Rule:", "// Latent: yes\n// Rule:"))
    assert replayed(harmless, "mlir-opt-22") == (0, "latent")
    harmless.write_text(XORI.read_text().replace("--canonicalize", "--no-such-pass"))
    assert replayed(harmless, "mlir-opt-22") == (0, "not-applicable")


@pytest.mark.compiler
def test_replay_reads_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "my test ü.mlir"
    path.write_bytes(b"\xef\xbb\xbf\r\n" + (XORI.read_text() + "// 注釈\n").replace("\n", "\r\n").encode())
    assert replayed(path, "mlir-opt-22") == (0, "reproduced")


@pytest.mark.compiler
def test_replay_names_what_is_wrong(tmp_path):
    (tmp_path / "plain.mlir").write_text("func.func @f() { return }\n")
    done = verify("replay", tmp_path / "plain.mlir", tmp_path / "gone.mlir", XORI, "--mlir-opt", tool("mlir-opt-22"))
    assert done.returncode == 2
    assert "plain.mlir:1: not an exported counterexample" in done.stdout
    assert "gone.mlir:1: cannot read the file" in done.stdout
    assert "reproduced" in done.stdout


@pytest.mark.parametrize(
    ("args", "env", "message"),
    [
        (["--mlir-opt", "/no/such/mlir-opt"], {}, "no such compiler"),
        ([], {"MLIR_OPT": "no-such-compiler"}, "no such compiler"),
        (["--mlir-opt", "true"], {}, "does not answer --version"),
    ],
)
def test_a_missing_compiler_is_an_error(args, env, message):
    done = verify("replay", XORI, *args, env=env)
    assert (done.returncode, message in done.stderr) == (2, True)
