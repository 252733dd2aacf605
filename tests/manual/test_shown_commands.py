"""Runs each command that the manual shows, and compares its output. `docs/testing.md` says what is narrowed."""

import glob
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import warnings
from contextlib import chdir
from pathlib import Path
from string import Template
from unittest import mock

import click
import pytest
from attrs import frozen
from support import ROOT, tool
from support.cpp import git
from support.forked import verify
from support.manual import PAGES, blocks
from support.patterns import compiler_22

from verify.toolchain.companions import include_folders

NO_COMMANDS = {"cpp", "diff", "json", "mlir", "pdll", "python", "smt2", "tablegen", "text", "toml", "yaml"}
"""A block in any other language, or in none, is taken to hold commands."""
VARIABLES = {"RUN_NUMBER": "7"}
FOLDERS = ("PATH", "../xdsl-smt", "docs")
"""They must exist for the arguments of some `make` target to parse."""


@frozen
class File:
    name: str
    text: str


@frozen
class Command:
    line: str
    output: str = ""

    @property
    def status(self):
        stated = re.search(r"# exits with (\d+)", self.line)
        return int(stated[1]) if stated else 0


def steps_of(page):
    """The files and the commands that it shows, in order."""
    for language, text in blocks(page):
        if language in NO_COMMANDS:
            if named := re.match(r"(?:#|//) ([\w-]+\.\w+)\n", text):
                yield File(named[1], text)
            continue
        text = text.replace("\\\n", " ")
        if language == "console":
            before, *shown = re.split(r"(?m)^\$ ", text)
            assert not before, f"output without a command: {before}"
            yield from (Command(*each.split("\n", 1)) for each in shown)
        else:
            yield from (Command(line) for line in text.split("\n") if shlex.split(line, comments=True))


def matches(shown, printed):
    """A line `...` stands for any lines, and `...` within a line for any text."""
    lines = (
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


def run_module(module, arguments):
    """As `python -m` would, but in this process, which has already imported most of it."""
    with (
        mock.patch.object(sys, "argv", [module, *arguments]),
        mock.patch.object(sys, "path", [str(ROOT), *sys.path]),
        warnings.catch_warnings(action="ignore", category=RuntimeWarning),
    ):
        runpy.run_module(module, run_name="__main__")


def parse_only(module, arguments):
    """Runs a program up to where click would call its command. Bad arguments raise or exit with 2."""
    with mock.patch.object(click.Command, "invoke") as invoke, pytest.raises(SystemExit) as exited:
        run_module(module, arguments)
    assert (exited.value.code, invoke.called) == (0, True), f"{module} refuses {arguments}"


class Terminal:
    """A new Git repository that holds `examples/` and the stand-ins. `run_NAME` runs the program of that name."""

    def __init__(self, folder):
        self.cwd, self.settings = folder / "clone", {}
        shutil.copytree(ROOT / "examples", self.cwd / "examples", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copytree(Path(__file__).with_name("stand-ins"), self.cwd, dirs_exist_ok=True)
        for name in FOLDERS:
            (self.cwd / name).mkdir()
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "first"]):
            git(self.cwd, *step)

    def take(self, step):
        if isinstance(step, File):
            (self.cwd / step.name).write_text(step.text, encoding="utf-8")
            return
        words = shlex.split(Template(step.line).substitute(VARIABLES), comments=True)
        words = [each for word in words for each in self._expanded(word)]
        self.settings.clear()
        while assignment := re.fullmatch(r"(\w+)=(.*)", words[0]):
            self.settings[assignment[1]] = assignment[2]
            del words[0]
        run = getattr(self, f"run_{words[0]}", None)
        assert run, f"no test can run `{step.line}`"
        done = run(*words[1:]) or subprocess.CompletedProcess(words, 0, "", "")
        story = f"$ {step.line}\n{done.stdout}{done.stderr}"
        assert done.returncode == step.status, story
        assert "Traceback" not in done.stderr, story
        assert not step.output or matches(step.output, done.stdout), f"{story}\nThe page shows:\n{step.output}"

    def _expanded(self, word):
        return sorted(glob.glob(word, root_dir=self.cwd)) if "*" in word else [word]

    def _tool(self, *command, cwd=None):
        """The `make` that runs the tests must not pass its settings on."""
        env = {name: each for name, each in os.environ.items() if name not in ("CI", "MAKEFLAGS")} | self.settings
        return subprocess.run(command, cwd=cwd or self.cwd, env=env, capture_output=True, text=True, check=False)

    def run_cd(self, folder):
        self.cwd = (self.cwd / folder).resolve(strict=True)

    def run_git(self, *arguments):
        return self._tool(tool("git"), *arguments)

    def run_verify(self, name, *arguments):
        if name == "docs":
            with chdir(self.cwd):
                return parse_only("verify", [name, *arguments])
        takes_catalogue = name in ("all", "conform") and not any(re.search(r"^-k|\.(py|cpp)$", a) for a in arguments)
        is_long_hunt = name == "hunt" and "--programs" not in arguments
        narrowing = ["-k", "arith.xori-self"] * takes_catalogue + ["--programs", "4"] * is_long_hunt
        done = verify(name, *narrowing, *arguments, cwd=self.cwd, env={"MLIR_OPT": compiler_22()} | self.settings)
        if is_long_hunt and done.returncode == 1:
            done.returncode = 0
        return done

    def run_make(self, *arguments):
        done = self._tool(tool("make"), "-n", "--no-print-directory", *arguments, cwd=ROOT)
        for line in done.stdout.replace("\\\n", " ").splitlines():
            match shlex.split(line):
                case [".venv/bin/verify", *rest]:
                    module = "verify"
                case [".venv/bin/python", "-m", module, *rest]:
                    pass
                case _:
                    continue
            with chdir(self.cwd):
                parse_only(module, rest)
        return done

    def run_pip(self, *arguments):
        narrowing = ["--dry-run", "--no-deps", "--no-index", "--no-build-isolation"]
        return self._tool(sys.executable, "-m", "pip", *arguments, *narrowing, cwd=ROOT)

    def run_python(self, *arguments):
        option, module, *folders = arguments
        assert (option, module) == ("-m", "verify.ods.snapshotting"), f"no test can run `python {arguments}`"
        [headers] = include_folders(compiler_22())
        (self.cwd / "INCLUDE" / "mlir" / "IR").symlink_to(Path(headers, "mlir", "IR"))
        written = self.cwd / "core.json"
        with chdir(self.cwd), mock.patch("verify.ods.snapshot.SNAPSHOT", written):
            run_module(module, folders)
        assert list(json.loads(written.read_text())["ops"]) == ["ub.poison"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    "name", [name for name, page in PAGES.items() if any(isinstance(step, Command) for step in steps_of(page))]
)
def test_the_commands_of_a_page_do_what_it_shows(name, tmp_path):
    terminal = Terminal(tmp_path)
    for step in steps_of(PAGES[name]):
        terminal.take(step)


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("sh\ncurl somewhere", "no test can run"),
        ("\npython other.py now", "no test can run"),
        ("bash\nverify list --no-such-option", "No such option"),
        ("sh\nverify --help  # exits with 1", "Usage"),
        ("console\n$ verify --help\nOther words\n...", "The page shows"),
        ("sh\nmake no-such-target", "no-such-target"),
        ('sh\nmake hunts BENCH="--only nothing"', "bench.hunts refuses"),
        ("sh\nverify docs --no-such-option", "verify refuses"),
    ],
)
def test_a_wrong_page_fails(block, complaint, tmp_path):
    [step] = steps_of(f"```{block}\n```\n")
    with pytest.raises(AssertionError, match=complaint):
        Terminal(tmp_path).take(step)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("a b\nc\n", True), ("a ...\nc\n", True), ("...\nc\n...\n", True), ("a b\n", False), ("a ...c\n", False)],
)
def test_only_dots_stand_for_other_output(shown, expected):
    assert matches(shown, "a b\nc\n") == expected
