"""Runs calls on the real library: MLIR 22, compiled with assertions."""

import fcntl
import json
import os
import subprocess
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from support import ROOT, tool

from cpp_api.kinds import kind_of

DRIVER = Path(__file__).with_name("driver.h")
PROGRAMS = ROOT / "build" / "cpp_api"

LEFT_OUT, ABORTS, BREAKS_NEED, INVALID_IR = "left out", "aborts", "breaks its precondition", "builds invalid IR"

# Without NDEBUG. Undefined arithmetic traps, and so does a misuse of the standard library.
_CHECKS = [
    "-D_GLIBCXX_ASSERTIONS",
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent",
    "-fsanitize-undefined-trap-on-error",
]


def _output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr[-6000:]
    return done.stdout


@cache
def _library():
    """Its version, and the options that compile against it."""
    version, headers, libraries = _output(tool("llvm-config-22"), "--version", "--includedir", "--libdir").splitlines()
    if not all(Path(headers, name).is_dir() for name in ("llvm", "mlir")):
        (pytest.fail if os.getenv("CI") else pytest.skip)("the headers of LLVM and MLIR 22 are not installed")
    return version, [f"-I{headers}", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lMLIR", "-lLLVM"]


def _function(call):
    parsed = (
        f"auto {name} = parse<{kind_of(kind).cpp}>(arguments[{number}]);"
        for number, (kind, name) in enumerate(call.parameters)
    )
    return f"""[](const StringRef *arguments) -> Json {{
  {" ".join(parsed)}
  if (!({call.only})) return R"("{LEFT_OUT}")";
  isCalling = true;
  if (!({call.needs.condition if call.needs else "true"})) return R"("{BREAKS_NEED}")";
  return show({call.expression});
}},
"""


def _source(table):
    return (
        DRIVER.read_text(encoding="utf-8")
        + "".join(f'#include "{header}"\n' for header in table.headers)
        + f"static const Call calls[] = {{\n{''.join(map(_function, table.calls))}}};\n"
        + f"int main() {{ return serve<{', '.join(table.dialects)}>(calls); }}\n"
    )


def _program(table):
    """It is compiled once for each content, by whichever test process comes first."""
    source, (version, linking) = _source(table), _library()
    command = [
        tool("g++"),
        "-std=c++17",
        "-w",
        "-fmax-errors=8",
        "-fno-exceptions",
        "-fno-rtti",
        *_CHECKS,
        "-x",
        "c++",
        "-",
        *linking,
    ]
    program = PROGRAMS / f"{table.name}-{sha256(repr((source, version, command)).encode()).hexdigest()[:16]}"
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    with open(PROGRAMS / f"{table.name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            for outdated in PROGRAMS.glob(f"{table.name}-*"):
                outdated.unlink()
            _output(*command, "-o", program.with_suffix(".partial"), input=source)
            program.with_suffix(".partial").rename(program)
    return program


def outcomes(table, trials):
    """What each trial gives, as JSON. A trial is a call of the table, and its arguments."""
    numbers = {call: str(number) for number, call in enumerate(table.calls)}
    lines = "".join("\t".join((numbers[call], *arguments)) + "\n" for call, arguments in trials)
    return list(map(json.loads, _output(_program(table), input=lines).splitlines()))
