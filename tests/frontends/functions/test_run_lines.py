"""What `verify opt` makes of a lit test's directives, before any pass runs."""

import platform
from pathlib import Path

import pytest
from support import compiler_for

from verify.asm.lexical import BadFile
from verify.frontends.functions.inputs import Input
from verify.frontends.lit.planning import plan_of
from verify.frontends.lit.steps import Run, Unfollowed
from verify.toolchain.compiler import Compiler

pytestmark = pytest.mark.compiler

SYSTEM = f"system-{platform.system().lower()}"


def planned(lines, path="dir/t.mlir", compiler=None):
    text = "".join(f"// {line}\n" for line in lines.split("\n"))
    return plan_of(Input.of(path, text), Path(path), compiler or compiler_for("mlir-opt-22"))


def summary(lines, **options):
    def shown(step):
        if isinstance(step, Run):
            return str(step.command) + f" if {step.assumed}" * bool(step.assumed)
        return "unsupported" if isinstance(step, Unfollowed) else "skipped"

    return list(map(shown, planned(lines, **options).steps))


FOLLOWED = {
    "RUN: mlir-opt -cse %s 2>&1 | FileCheck %s": ["-cse"],
    "RUN: mlir-opt < %s -pass-pipeline='builtin.module(a{b=c d=e})' > %t": [
        "'-pass-pipeline=builtin.module(a{b=c d=e})'"
    ],
    "RUN: mlir-opt -p 'builtin.module(cse)' %s": ["'-p=builtin.module(cse)'"],
    "RUN: mlir-opt -verify-diagnostics -split-input-file %s -a": ["-a"],
    "RUN: mlir-opt -mlir-print-ir-after cse -mlir-elide-elementsattrs-if-larger 8 %s -a": ["-a"],
    "RUN: mlir-opt %s -a | mlir-opt -b --mlir-print-local-scope | mlir-opt | FileCheck %s": ["-a | -b"],
    "RUN: mlir-opt %s -a -o %t && iree-opt %s -b=%S/x": ["-a", "-b=dir/x"],
    "RUN: mlir-opt %s -a -o=%t.1\nRUN: mlir-opt - -b < %t.1 > %t.2\nRUN: mlir-opt -c %t.2": [
        "-a",
        "-a | -b",
        "-a | -b | -c",
    ],
    "RUN: mlir-opt %s -a -o %t\nRUN: mlir-opt %s -b -o %t\nRUN: mlir-opt %t -c": ["-a", "-b", "-b | -c"],
    "RUN: mlir-opt %s -a -emit-bytecode -o %t; cat %t | mlir-opt -b": ["-a", "-a | -b"],
    "RUN: mlir-opt %s -a | cat | mlir-opt -b": ["-a | -b"],
    "RUN: mlir-opt %s -a | tee %t | FileCheck %s\nRUN: mlir-opt %t -b": ["-a", "-a | -b"],
    "RUN: mlir-opt %s -a 2> %t.log 1> %t\nRUN: diff %t %s\nRUN: mlir-opt %t -b": ["-a", "-a | -b"],
    "RUN: mlir-opt %s -a > %t\nRUN: mlir-runner %t\nRUN: mlir-opt %t -b": ["-a", "-a | -b"],
    "RUN: rm -rf %t && mkdir %t && cp %s %t/a.mlir && cd %t && mlir-opt ./a.mlir -a": ["-a"],
    "RUN: mlir-opt %s -a > %t\nRUN: rm %t\nRUN: mlir-opt %s -b >> %t\nRUN: mlir-opt %t -c": ["-a", "-b", "-b | -c"],
    "RUN: mlir-opt %S/%{s:basename} -a || mlir-opt %p/../dir/t.mlir -b": ["-a", "-b"],
    "DEFINE: %{passes} = -a \\\nDEFINE: -b\nRUN: env X=1 mlir-opt %s %{passes}": ["X=1 -a -b"],
    "DEFINE: %{p} = -a\nDEFINE: %{go} = mlir-opt %s %{p}\nRUN: %{go}\nREDEFINE: %{p} = -b\nRUN: %{go}": ["-a", "-b"],
    "REDEFINE: %{of_the_suite} = -a\nRUN: mlir-opt %s %{of_the_suite}": ["-a"],
    "RUN: export X=1 Y=2\nRUN: env -u Y mlir-opt %s -a": ["X=1 -a"],
    "RUN: cat %s | mlir-opt -a\nRUN: mlir-opt %s -a -verify-diagnostics": ["-a"],
    "RUN: (mlir-opt %s -a | mlir-opt -b) | FileCheck %s": ["-a | -b"],
    "RUN: mlir-opt %s -a |& FileCheck %s": ["-a"],
    "RUN: %acme-opt %s -a": ["-a"],
    "RUN: /build/bin/acme-opt %s -a=x?y -b=%%0": ["'-a=x?y' -b=%0"],
    "RUN: not not mlir-opt %s -a": ["-a"],
    "RUN: mlir-opt %s -a\nEND. is only prose here\nRUN: mlir-opt %s -b\nEND.\nRUN: mlir-opt %s -c": ["-a", "-b"],
    "RUN: mlir-opt %s -a | mlir-translate | FileCheck %s --check-prefix opt": ["-a"],
    "RUN: mlir-opt %s -a | myopt -b": ["-a", "unsupported"],
    "RUN: mlir-translate %s\nRUN: mlir-opt --help": ["skipped", "skipped"],
}


@pytest.mark.parametrize("lines", FOLLOWED)
def test_what_is_followed(lines):
    assert summary(lines) == FOLLOWED[lines]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("sed s/a/b/ %s | mlir-opt -a", "the output of sed"),
        ("cp %s %t && sed -i s/a/b/ %t && mlir-opt %t -a", "the output of sed"),
        ("mlir-translate --import-llvm %s -o %t && mlir-opt %t -a", "the output of mlir-translate"),
        ("mlir-opt %t -a", "t.mlir.tmp, which is no file"),
        ("mlir-opt %S/missing.mlir -a", "dir/missing.mlir, which is no file"),
        ("mlir-opt %s -a -o /dev/null | mlir-opt -b", "what a pass prints"),
        ("mlir-opt %s -a 2>&1 >/dev/null | mlir-opt -b", "the messages of mlir-opt"),
        ("mlir-opt %s -a > %t && mlir-opt %s -b >> %t && mlir-opt %t -c", "joined to other text"),
        ("mlir-opt %s -a -o %t && mlir-opt %s -library=%t", "which another command makes"),
        ("mlir-opt %s %flags", "the substitution %flags"),
        ("mlir-opt %s -a=%pipeline", "the substitution %pipeline"),
        ("mlir-opt %s -a=x%shlibext", "the substitution %shlibext"),
        ("%{compile} %s", "runs %{compile}"),
        ("mlir-opt %s -a=$(id)", "has to be expanded"),
        ("mlir-opt %s @%S/flags.rsp", "has to be expanded"),
        ("bash -c 'cat %s|mlir-opt -a'", "runs bash"),
        ("diff <(mlir-opt %s -a) %s", "in a subshell"),
        ('echo "$(mlir-opt %s -a)"', "in a subshell"),
        ("true && (mlir-opt %s -a)", "runs (mlir-opt"),
        ("$TOOL %s -a", "runs $TOOL"),
        ("timeout 10 mlir-opt %s -a", "runs timeout"),
        ("iree-compile %s", "runs iree-compile"),
        ("mlir-transform-opt %s", "runs mlir-transform-opt"),
        ("mlir-opt %s --load-pass-plugin %S/passes.so -a", "loads code"),
        ("env LD_PRELOAD=%S/x.so mlir-opt %s -a", "loads code"),
        ("mlir-opt %s -split-input-file=//", "too short"),
    ],
)
def test_a_compiler_that_cannot_be_followed_is_never_dropped(lines, reason):
    last = planned(f"\nRUN: {lines}").steps[-1]
    assert (type(last), last.line) == (Unfollowed, 2)
    assert reason in last.reason


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("REQUIRES: asserts", ["skipped"]),
        ("REQUIRES: false", ["skipped"]),
        (f"REQUIRES: noasserts, {SYSTEM} && !system-windows", ["-a"]),
        ("REQUIRES: system-{{.*}}", ["-a"]),
        (f"UNSUPPORTED: system-windows, {SYSTEM}", ["skipped"]),
        ("UNSUPPORTED: hwasan, target=aarch64{{.*}}", ["-a"]),
        ("REQUIRES: asserts || gpu", ["-a if gpu"]),
        ("REQUIRES: asserts && gpu", ["skipped"]),
        ("REQUIRES: target=x86{{.*}}", ["-a if target=x86{{.*}}"]),
        ("UNSUPPORTED: !gpu", ["-a if gpu"]),
        ("RUN: %if asserts %{ mlir-opt %s -b %} %else %{ mlir-opt %s -c %}", ["-c", "-a", "skipped"]),
        ("RUN: %if gpu %{ mlir-opt %s -b %}", ["-a", "-b if gpu"]),
        ("RUN: mlir-opt %s %if !gpu %{ -b %} %else %{ -c %}", ["-b", "-a", "-c if gpu"]),
        ("DEFINE: %{p} = %if noasserts %{ -b %}\nRUN: mlir-opt %s %{p} -c", ["-b -c", "-a", "skipped"]),
    ],
)
def test_features(lines, expected):
    assert summary(f"{lines}\nRUN: mlir-opt %s -a") == expected


def test_asserts_and_the_name_of_the_tool_come_from_the_compiler(tmp_path):
    (tool := tmp_path / "acmec").write_text("#!/bin/sh\necho '  Optimized build with assertions.'\n")
    tool.chmod(0o755)
    lines = "REQUIRES: asserts\nRUN: acmec %s %if asserts %{ -a=1 %} %else %{ -b=1 %}"
    assert summary(lines, compiler=Compiler(str(tool))) == ["-a=1", "skipped"]


@pytest.mark.parametrize(("condition", "fails"), [("*", True), (SYSTEM, True), ("asserts", False), ("gpu", False)])
def test_xfail(condition, fails):
    assert planned(f"XFAIL: {condition}\nRUN: mlir-opt %s").is_expected_to_fail == fails


def test_a_path_is_never_read_as_part_of_a_command():
    assert summary("RUN: mlir-opt %s -a=%S/x", path="a b'|%s;/t (1).ml ir") == ["'-a=a b'\"'\"'|%s;/x'"]


@pytest.mark.parametrize(
    "line",
    [
        "RUN: mlir-opt %s 'open",
        "RUN: mlir-opt %s \\",
        "RUN: mlir-opt %s |",
        "RUN: mlir-opt %s >",
        "RUN: mlir-opt %s \0",
        "RUN: %if asserts mlir-opt %s",
        "RUN: %if a b %{ mlir-opt %s %}",
        "RUN: %if {{(}} %{ mlir-opt %s %}",
        "REQUIRES: a &&",
        "DEFINE: name = x",
    ],
)
def test_a_broken_directive_is_named(line):
    with pytest.raises(BadFile) as raised:
        planned(f"RUN: mlir-opt %s\n{line}")
    assert raised.value.line == 2


def test_definitions_that_double_are_stopped():
    doubling = [f"DEFINE: %{{a{n + 1}}} = %{{a{n}}} %{{a{n}}}" for n in range(60)]
    with pytest.raises(BadFile, match="longer than the limit"):
        planned("\n".join(["DEFINE: %{a0} = -a", *doubling, "RUN: mlir-opt %s %{a60}"]))
