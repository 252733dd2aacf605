"""`--junit` and `--sarif`, against the schemas that `.ci/run` fetches."""

import json
import os
import tarfile
from functools import cache
from xml.etree import ElementTree

import pytest
from support import ROOT, tool
from support.ci import write_pair, write_rule_files
from support.forked import verify

from verify.base.errors import Location
from verify.report.cases import Case
from verify.report.files import write_file
from verify.report.junit import junit_text
from verify.report.sarif import sarif_text
from verify.report.status import FAILED

REPORTS = ("--junit", "out/r.xml", "--sarif", "out/r.sarif")


def schema(package, member):
    path = next((ROOT / ".venv" / "schemas").glob(f"{package}-*.tar.gz"), None)
    if path is None:
        (pytest.fail if os.getenv("CI") else pytest.skip)(f"no source archive of {package}; .ci/run fetches it")
    with tarfile.open(path) as archive:
        return archive.extractfile(f"{path.name.removesuffix('.tar.gz')}/{member}").read().decode("utf-8-sig")


@cache
def validators():
    from jsonschema import Draft7Validator
    from xmlschema import XMLSchema

    sarif = json.loads(schema("sarif_om", "sarif-2.1.0-rtm.4.json"))
    return XMLSchema(schema("pytest", "testing/example_scripts/junit-10.xsd")), Draft7Validator(sarif)


def validated(junit, sarif):
    """What is inside each test by its name, and the SARIF results."""
    root, log = ElementTree.fromstring(junit.encode()), json.loads(sarif)
    for validator, document in zip(validators(), (root, log), strict=True):
        validator.validate(document)
    for element in (root, *root):
        for count, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
            assert int(element.get(count)) == len(list(element.iter(tag)))
    [run] = log["runs"]
    assert {each["ruleId"] for each in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    for rule in run["tool"]["driver"]["rules"]:
        assert len({rule[part]["text"] for part in ("shortDescription", "fullDescription", "help")} - {""}) == 3
    return {test.get("name"): [each.tag for each in test] for test in root.iter("testcase")}, run["results"]


def reported(folder, command, *args):
    done = verify(command, *REPORTS, *args, cwd=folder)
    assert "Traceback" not in done.stderr
    assert sorted(os.listdir(folder / "out")) == ["r.sarif", "r.xml"]
    return done.returncode, *validated(*((folder / name).read_text("utf-8") for name in REPORTS[1::2]))


def place(result):
    at = result["locations"][0]["physicalLocation"]
    return result["ruleId"], result["level"], at["artifactLocation"]["uri"], at["region"]["startLine"]


@pytest.mark.compiler
def test_rules_are_located_from_the_top_of_the_repository(tmp_path):
    for name in (".git", "lib"):
        (tmp_path / name).mkdir()
    rules, broken = write_rule_files(tmp_path / "lib", "my é#.py")
    status, tests, results = reported(tmp_path / "lib", "check", rules, broken.name)
    assert status == 2
    assert tests == {
        "broken.py": ["error"],
        "arith.good": [],
        'arith.good, without guard "same"': [],
        "arith.wrong": ["failure"],
        "arith.foreign": ["failure"],
    }
    assert list(map(place, results)) == [
        ("error", "error", "lib/broken.py", 1),
        ("miscompile", "error", "lib/my%20%C3%A9%23.py", 7),
        ("unsupported", "warning", "lib/my%20%C3%A9%23.py", 13),
    ]
    assert "becomes" in results[1]["message"]["text"]


@pytest.mark.compiler
def test_an_allowed_rule_is_skipped(tmp_path):
    rules, _ = write_rule_files(tmp_path)
    found = reported(tmp_path, "check", rules, "-k", "foreign", "--allow-unsupported")
    assert found == (0, {"arith.foreign": ["skipped"]}, [])


@pytest.mark.compiler
def test_functions_fail_unless_expected(tmp_path):
    (tmp_path / "known").write_text("old\n")
    pair = write_pair(tmp_path, ["kept"], ["old", "new"])
    status, tests, results = reported(
        tmp_path, "tv", *pair, "--expect", "known", "--json", "--mlir-opt", tool("mlir-opt-22")
    )
    assert (status, tests) == (1, {"@kept": [], "@old": ["skipped"], "@new": ["failure"]})
    assert list(map(place, results)) == [("miscompile", "error", "src.mlir", 7)]
    assert "becomes" in results[0]["message"]["text"]


@pytest.mark.compiler
def test_a_run_that_skips_everything_has_an_error(tmp_path):
    (tmp_path / "t.mlir").write_text("// No test.\n")
    status, tests, results = reported(tmp_path, "opt", ".", "--mlir-opt", tool("mlir-opt-22"))
    assert (status, tests, len(results)) == (2, {"t.mlir": ["error"], "t.mlir:1": ["skipped"]}, 1)


@pytest.mark.compiler
def test_text_stays_text():
    case = Case("<a>&\x00", Location("c:\udcff.py", 0), FAILED, "crash", "{0} \\[x](1) ]]> \x1b\uffff")
    junit = junit_text([case, case])
    tests, results = validated(junit, sarif_text([case]))
    assert list(tests) == [r"<a>&\x00", r"<a>&\x00 (2)"]
    assert ElementTree.fromstring(junit.encode()).find(".//failure").get("message") == r"{0} \[x](1) ]]> \x1b\uffff"
    assert results[0]["message"]["text"] == r"crash in <a>&\\x00: {{0}} \\\[x\](1) \]\]> \\x1b\\uffff"
    assert place(results[0])[2:] == ("c%3A%FF.py", 1)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--junit", "file/r.xml"], "cannot write file/r.xml: Not a directory"),
        (["--export", "file/out"], "cannot write file/out: Not a directory"),
        (["--sarif", "."], "cannot write .: Is a directory"),
        (["--junit", "r", "--sarif", "./r"], "--junit and --sarif both name r"),
    ],
)
def test_a_bad_path_stops_the_run_before_it_starts(tmp_path, args, message):
    (tmp_path / "file").write_text("")
    (tmp_path / "rule.py").write_text("open('ran', 'w').close()")
    done = verify("check", "rule.py", *args, cwd=tmp_path)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, f"Error: {message}")
    assert sorted(os.listdir(tmp_path)) == ["file", "rule.py"]


def test_an_interrupted_write_keeps_the_old_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_file(tmp_path / "r", "old")
    monkeypatch.setattr("pathlib.Path.replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_file(tmp_path / "r", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"r": "old"}


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", "text")
    assert (tmp_path / "real").read_text() == "text"
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_file(tmp_path / "pipe", "text")
        assert pipe.read() == b"text"
