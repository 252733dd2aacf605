"""The cache saves work, and never changes a verdict."""

import json
import os
import pickle
import resource
import subprocess
import sys

import pytest
from support import PRELUDE, ROOT, tool, verify

from verify.run.cache import store
from verify.run.cache.records import decoded

RULES = """
from _limits import NEUTRAL

@fold("arith.addi")
def add(op):
    return op.lhs if NEUTRAL(op.rhs) else None

@fold("arith.muli")
def mul(op):
    return op.lhs if guard("one", is_one(op.rhs)) else None
"""
SOUND = [("arith.add", "proved"), ("arith.mul", "proved"), ("arith.mul", "refuted")]


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.write("rules.py", RULES)
        self.write("_limits.py", "NEUTRAL = is_zero\n")

    def write(self, name, text):
        (self.folder / name).write_text(PRELUDE * name.endswith(".py") + text)

    def check(self, *arguments, **variables):
        variables["VERIFY_CACHE"] = str(self.cache)
        done = verify("check", *(arguments or ["rules.py"]), "--json", cwd=self.folder, env=variables)
        assert not done.stderr
        self.results = json.loads(done.stdout)["results"]
        return [(each["name"], each["verdict"]) for each in self.results]

    @property
    def recalled(self):
        return {each["name"] for each in self.results if each["seconds"] == 0}

    @property
    def entries(self):
        return sorted(self.cache.glob("*/*"))


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    assert (project.check(), project.recalled) == (SOUND, set())
    return project


def test_only_what_changed_is_proved_again(project):
    fresh = [each | {"seconds": 0} for each in project.results]
    project.check()
    assert project.results == fresh
    project.write("rules.py", "# moved down\n" + RULES.replace("op.lhs if NEUTRAL", "op.rhs if NEUTRAL"))
    assert (project.check()[0], project.recalled) == (("arith.add", "refuted"), {"arith.mul"})
    assert project.results[1]["location"] == "rules.py:10"
    project.write("rules.py", RULES)
    project.write("_limits.py", "NEUTRAL = is_one\n")
    assert project.check()[0] == ("arith.add", "refuted")
    for option in ("--no-cache", "--max-rank=2"):
        project.check("rules.py", option)
        assert project.recalled == set()


def test_a_helper_that_now_resolves_to_another_file_is_noticed(tmp_path):
    project = Project(tmp_path)
    for folder in ("own", "other"):
        (tmp_path / folder).mkdir()
    (tmp_path / "rules.py").rename(tmp_path / "own" / "rules.py")
    right, helper = (tmp_path / "_limits.py").rename(tmp_path / "right.py"), tmp_path / "own" / "_limits.py"
    helper.symlink_to(right)
    project.write("other/_limits.py", "NEUTRAL = is_one\n")
    wrong = tmp_path / "other" / "_limits.py"

    def verdict(**variables):
        return project.check("own/rules.py", "-k", "add", **variables)[0][1]

    assert verdict() == "proved"
    assert verdict(PYTHONPATH=os.pathsep.join([str(wrong.parent), str(ROOT)])) == "refuted"
    # The first is in the working folder, which `python -m` searches.
    for shadow in (tmp_path / "_limits.py", tmp_path / "own" / "_limits" / "__init__.py"):
        assert (verdict(), project.recalled) == ("proved", {"arith.add"})
        shadow.parent.mkdir(exist_ok=True)
        shadow.symlink_to(wrong)
        assert verdict() == "refuted"
        shadow.unlink()
    helper.unlink()
    helper.symlink_to(wrong)
    assert verdict() == "refuted"


def test_rules_that_come_in_another_order_keep_their_verdicts(tmp_path):
    project = Project(tmp_path)
    text = "for side in {'lhs', 'rhs'}:\n"
    text += "    fold('arith.subi', name=side)(lambda op, side=side: getattr(op, side) if is_zero(op.rhs) else None)\n"
    project.write("rules.py", text)
    command = [sys.executable, "-c", "print(*{'lhs', 'rhs'})"]
    seeds = {subprocess.check_output(command, env={"PYTHONHASHSEED": seed}): seed for seed in "123456"}
    assert len(seeds) == 2
    for rank, seed in enumerate(seeds.values()):
        verdicts = project.check("rules.py", f"--max-rank={rank}", PYTHONHASHSEED=seed)
        assert dict(verdicts) == {"lhs": "proved", "rhs": "refuted"}


def test_a_rule_that_another_reaches_through_a_decorator_is_in_its_key(tmp_path):
    project = Project(tmp_path)
    decorator = "api_fold, ALL = fold, []\ndef fold(op):\n    return lambda f: ALL.append(f) or api_fold(op)(f)\n"
    project.write("_listing.py", decorator)
    text = "from _listing import ALL, fold\n"
    text += '@fold("arith.addi")\ndef add(op):\n    return op.lhs if is_zero(op.rhs) else None\n'
    text += '@fold("arith.xori")\ndef xor(op):\n    return ALL[0](op)\n'
    for side, verdict in (("lhs", "proved"), ("rhs", "refuted")):
        project.write("rules.py", text.replace("op.lhs if", f"op.{side} if"))
        assert project.check()[1] == ("arith.xor", verdict)


def test_a_rule_that_moves_past_an_assignment_is_proved_again(tmp_path):
    project = Project(tmp_path)
    rule = '@fold("arith.addi")\ndef add(op, test=NEUTRAL):\n    return op.lhs if test(op.rhs) else None\n'
    project.write("rules.py", f"NEUTRAL = is_zero\n{rule}NEUTRAL = is_one\n")
    assert project.check() == [("arith.add", "proved")]
    project.write("rules.py", f"NEUTRAL = is_zero\nNEUTRAL = is_one\n{rule}")
    assert project.check() == [("arith.add", "refuted")]


def test_a_rule_that_calls_another_or_reads_a_file_follows_it(tmp_path):
    project = Project(tmp_path)
    calling = '\n@fold("arith.ori")\ndef bit_or(op):\n    return add.function(op)\n'
    reading = '@fold("arith.xori")\ndef xor(op):\n    wanted = open("flag").read() == "1"\n'
    reading += "    return op.lhs if is_zero(op.rhs) == wanted else None\n"
    project.write("reading.py", reading)
    for flag, side, verdict in (("1", "lhs", "proved"), ("0", "rhs", "refuted")):
        project.write("flag", flag)
        project.write("rules.py", RULES.replace("op.lhs if NEUTRAL", f"op.{side} if NEUTRAL") + calling)
        assert project.check("rules.py", "reading.py")[-2:] == [("arith.bit-or", verdict), ("arith.xor", verdict)]


@pytest.mark.compiler
def test_a_pattern_follows_its_includes_its_natives_and_its_ops(tmp_path):
    tool("llvm-tblgen-22")
    project, acme = Project(tmp_path), (ROOT / "tests" / "cases" / "declared-ops" / "acme.py").read_text()
    definitions = (ROOT / "tests" / "cases" / "declared-ops" / "acme.td").read_text().partition("def Swapped")[0]
    project.write(
        "p.td",
        'include "ops.td"\ndef P : Pat<(Acme_DistanceOp $x, $y, $s), (Acme_DistanceOp $y, $y, $s), [(When $x, $y)]>;',
    )

    def verdict(condition="same($0, $1)", native="a == b", meaning="larger, lhs, rhs"):
        project.write("ops.td", f'{definitions}def When : Constraint<CPred<"{condition}">>;')
        project.write("n.py", f'@native("same")\ndef same(a, b):\n    return {native}\n')
        (tmp_path / "acme.py").write_text(acme.partition("@fold")[0].replace("larger, lhs, rhs", meaning))
        return project.check("p.td", "n.py", "acme.py", "--mlir-opt", tool("mlir-opt-22"))[0][1]

    assert (verdict(), verdict(), project.recalled) == ("proved", "proved", {"P"})
    assert verdict(condition="true") == verdict(native="True") == "refuted"
    assert (verdict(meaning="larger, rhs, lhs"), project.recalled) == ("proved", set())


def test_the_key_covers_the_engine_and_the_solver(monkeypatch):
    usual = store._engine.__wrapped__()
    with monkeypatch.context() as patch:
        patch.setattr(store, "solver_version", lambda: "another")
        assert store._engine.__wrapped__() != usual
    read = store.Path.read_bytes
    monkeypatch.setattr(store.Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == "lemmas.py"))
    assert store._engine.__wrapped__() != usual


def test_a_damaged_cache_changes_no_verdict_and_runs_no_code(project):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(project.folder / "ran"),)

    for damage in (lambda data: data.replace(b"refuted", b"proved")[:-1] + b" ]", lambda _: pickle.dumps(Payload())):
        for entry in project.entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert (project.check(), project.recalled) == (SOUND, set())
    assert not (project.folder / "ran").exists()
    with pytest.raises(KeyError):
        decoded(["eval", "1"])


def test_a_cache_that_cannot_be_written_and_two_runs_at_once(tmp_path):
    project = Project(tmp_path)

    def start(cache, **options):
        command = [sys.executable, "-B", "-m", "verify", "check", "rules.py", "--json", "-j1"]
        environment = os.environ | {"VERIFY_CACHE": str(cache)}
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, **options)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    # No folder can be made below a file, even by root.
    runs = [start(tmp_path / "rules.py" / "cache"), start(tmp_path / "full", preexec_fn=fill_the_disk)]
    for run in [*runs, start(project.cache), start(project.cache)]:
        results = json.loads(run.communicate()[0])["results"]
        assert (run.returncode, [(each["name"], each["verdict"]) for each in results]) == (0, SOUND)
    assert not list(tmp_path.glob("full/*/*"))
    assert (project.check(), project.recalled) == (SOUND, {"arith.add", "arith.mul"})
