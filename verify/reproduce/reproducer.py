"""A counterexample as a lit test: writing one, and reading it back."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from attrs import frozen

from verify.asm.printing import resources_text
from verify.base.faults import Fault
from verify.base.releases import ALL_RELEASES, Releases
from verify.frontends.rules.results import Counterexample, Example, Program, Result
from verify.reproduce.escaping import comment, inert_code, printable

FORMAT = 2
"""Of the notes. Format 1 does not state itself, and lists as having the fault the releases that were only modelled."""
FORMAT_NOTE = f"Format: {FORMAT}"

_RUN = re.compile(r"// RUN: mlir-opt %s (.*?)(?:\| mlir-opt|-o %t\.0 && mlir-opt %t\.0) \| FileCheck %s")
_SSA_NAME = re.compile(r"%[\w.$-]+")
_NEXT_LINE = "{{[[:space:]]+(%[^=]*= )?}}"
_FLOAT = re.compile(r"\b0x[0-9A-F]+|\b\d+\.\d+")
_CONSTANT = re.compile(r'arith\.constant|ub\.poison|"tosa\.const"')
_ANY_NAME = "%{{[^ ,)]+}}"
_MAX_NAME = 160


def quoted_flag(flag: str) -> str:
    """A pipeline may be written over several lines, and a RUN line is one."""
    flag = printable(re.sub(r"[\t\r\n]", " ", flag))
    name, equals, value = flag.partition("=")
    is_plain = shlex.quote(name) == name and re.fullmatch(r"[\w.,(){}= -]+", value)
    return (f'{name}{equals}"{value}"' if shlex.quote(flag) != flag and is_plain else shlex.quote(flag)).replace(
        "%", "%%"
    )


def function_text(name: str, example: Example) -> str:
    arguments = ", ".join(f"{argument}: {type_}" for argument, type_ in example.arguments)
    types = ", ".join(type_ for _, type_ in example.source.results)
    signature = f" -> ({types})" if len(example.source.results) > 1 else types and f" -> {types}"
    body = "".join(f"  {line}\n" for line in (*example.source.lines, return_line(example.source)))
    text = f"func.func @{name}({arguments}){signature} {{\n{body}}}\n"
    text += "".join(f"func.func private @{callee}{type_}\n" for callee, type_ in example.declarations)
    return text + resources_text(example.resources.items())


def return_line(program: Program) -> str:
    names, types = (", ".join(column) for column in zip(*program.results, strict=True)) if program.results else ("", "")
    return f"return {names} : {types}" if names else "return"


def _as_printed(line: str, example: Example) -> str:
    """A FileCheck pattern for `line` as the compiler would print it."""
    arguments = {name: f"%arg{number}" for number, (name, _) in enumerate(example.arguments)}
    text = line.partition(" = ")[2] if line.startswith("%") else line
    text = re.sub(r"affine_map<.*?-> \(.*?\)>", "#map{{[0-9]*}}", text)
    return _SSA_NAME.sub(lambda name: arguments.get(name[0], _ANY_NAME), text).replace("[[", "{{\\[\\[}}")


def _as_float_pattern(literal: re.Match[str]) -> str:
    """The compiler has its own digits for a float, and its own payload for a NaN."""
    text = literal[0]
    return "0x{{[0-9A-F]+}}" if text.startswith("0x") else f"{float(text):.6e}"


def matches(pattern: str, text: str) -> re.Match[str] | None:
    """For the FileCheck patterns that are written here."""
    parts = re.split(r"\{\{(.*?)\}\}", pattern)
    return re.search(
        "".join(part.replace("[[:space:]]", r"\s") if i % 2 else re.escape(part) for i, part in enumerate(parts)),
        text,
        re.MULTILINE,
    )


def _checks_against(example: Example) -> Iterator[str]:
    """Rules out the wrong rewrite by its text if that tells it apart, and else by wanting the source's ops."""
    assert example.target is not None
    source = [*example.source.lines, return_line(example.source)]
    arguments = {name: f"%arg{number}" for number, (name, _) in enumerate(example.arguments)}
    printed = _SSA_NAME.sub(lambda name: arguments.get(name[0], name[0]), "\n".join(source))
    # The compiler moves constants away, and spells them and generic ops in its own way.
    lines = [line for line in example.target.lines if not _CONSTANT.search(line)]
    constants = {line.partition(" = ")[0] for line in example.target.lines if line not in lines}
    plain = all(line.startswith("%") and not re.search('["{]', line) for line in lines)
    if plain and not any(name in constants for name, _ in example.target.results):
        pattern = _NEXT_LINE.join(_as_printed(line, example) for line in (*lines, return_line(example.target)))
        if not matches(pattern, printed):
            yield f"// CHECK-NOT: {pattern}"
            return
    if not lines and len(example.target.lines) == 1:
        constant = _FLOAT.sub(_as_float_pattern, _as_printed(example.target.lines[0], example))
        # Releases agree on how `tosa.const` prints its value, and on nothing around it.
        constant = re.sub(r'"tosa\.const".*? = (.*)\}> :.*', r"\1{{.*}}", constant)
        # A fold of the index dialect gives an `index.constant`, which prints no type.
        constant = re.sub(r"arith(\.constant \S+) : index$", r"\1{{( : index)?}}", constant)
        yield f"// CHECK-NOT: {constant}{_NEXT_LINE}return"
        return
    for line in example.source.lines:
        if (op := re.match(r'%.*? = "?([\w.]+)', line)) and op[1] not in ("arith.constant", "ub.poison"):
            yield f"// CHECK: {op[1]}"


def _releases_notes(result: Result, found: Counterexample) -> list[str]:
    """Only a guard's `missing_in` says what a real compiler does. A rule by itself may be one that none has."""
    listed = ", ".join(found.releases) or "none"
    if result.without_guard is None:
        return [f"Checked against the models of: {listed}", "No compiler was run; `verify replay` runs one"]
    return [f"Releases with the rule: {', '.join(result.rule.releases)}", f"Releases with the fault: {listed}"]


def lit_test(result: Result) -> str:
    found, rule = result.counterexample, result.rule
    assert found is not None
    # An op that needs the generic form would not parse again if the compiler printed it in its own.
    generic = bool(rule.flags) and any(' = "' in line for line in found.example.source.lines)
    flags = "".join(f"{quoted_flag(flag)} " for flag in (*rule.flags, *["--mlir-print-op-generic"] * generic))
    notes = [
        FORMAT_NOTE,
        f"Rule: {rule.name}" + (f" ({rule.upstream})" if rule.upstream else ""),
        f"Without guard: {result.without_guard or 'none'}",
        f"Fault: {found.kind}: {result.reason}",
        *(["Latent: a build without assertions may survive this"] if found.latent else []),
        *([f"Needs: {', '.join(found.needs)}"] if found.needs else []),
        *_releases_notes(result, found),
        *([f"Upstream: {result.report}"] if result.report else []),
        *found.execution,
    ]
    name = "f_" * rule.name[0].isdigit() + re.sub(r"[^A-Za-z0-9]", "_", rule.name)
    checks = _checks_against(found.example) if found.kind is Fault.MISCOMPILE else ()
    lines = [
        f"// RUN: mlir-opt %s {flags}| mlir-opt | FileCheck %s",
        "",
        *map(comment, notes),
        "",
        f"// CHECK-LABEL: func.func @{name}",
        *checks,
        *(["// CHECK: {{^}}  }"] if found.kind is Fault.MISCOMPILE else ["// CHECK: return"]),
    ]
    return "\n".join(lines) + "\n" + inert_code(function_text(name, found.example))


def file_name(result: Result) -> str:
    name = re.sub(r"[^\w.-]+", ".", result.rule.name)[:_MAX_NAME]
    return ".".join(filter(None, (name, result.without_guard, "mlir")))


@frozen
class Reproducer:
    """An exported test, with what its header says."""

    text: str
    flags: tuple[str, ...]
    rule: str
    guard: str | None
    fault: Fault
    latent: bool
    present_in: Releases
    faulty_in: tuple[str, ...] | None
    """Where it was seen, or a guard says that it is. None for a rule that is wrong with all its guards."""
    checks: tuple[tuple[bool, str], ...]
    """In order: whether each pattern must be absent, and the pattern."""

    def passes_checks(self, output: str) -> bool:
        rest = output
        for absent, pattern in self.checks:
            found = matches(pattern, rest)
            if absent == bool(found):
                return False
            rest = rest[found.end() :] if found else rest
        return True


class NotAReproducer(Exception):
    """A file that lacks the header of an exported test, or has a damaged one."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_reproducer(text: str) -> Reproducer:
    lines = [line.strip() for line in text.split("\n")]

    def find(pattern: str, what: str) -> tuple[int, str]:
        for number, line in enumerate(lines, 1):
            if found := re.match(pattern, line):
                return number, found[1]
        raise NotAReproducer(1, f"not an exported counterexample: it has no {what}")

    def has(note: str) -> bool:
        return any(line.startswith(f"// {note}:") for line in lines)

    def releases(note: str) -> Releases:
        return tuple(find(f"// {note}: (.*)", f"list of {note.lower()}")[1].split(", "))

    format_line, format_ = find("// Format: (.*)", "format") if has("Format") else (1, "1")
    if format_ not in map(str, range(1, FORMAT + 1)):
        raise NotAReproducer(format_line, f"it has format {format_}, and this version reads up to {FORMAT}")
    run_line, flags = find(_RUN.pattern, "RUN line of the form `mlir-opt %s FLAGS | mlir-opt | FileCheck %s`")
    try:
        words = tuple(shlex.split(flags.replace("%%", "%")))
    except ValueError as error:
        raise NotAReproducer(run_line, f"cannot read the RUN line: {error}") from None
    if "|" in words or "&&" in words:
        raise NotAReproducer(run_line, "the RUN line runs passes in several steps; run it with lit")
    # What `verify opt` and `verify tv` export is about a function, and no rule.
    is_of_rule = not has("Function")
    guard = find(r"// Without guard: (\S+)", "guard")[1] if is_of_rule else "none"
    faulty_in: tuple[str, ...] | None
    if not is_of_rule:
        faulty_in = releases("Releases with the fault") if has("Releases with the fault") else ()
        present_in = ALL_RELEASES * bool(faulty_in)
    elif has("Checked against the models of"):
        present_in, faulty_in = releases("Checked against the models of"), None
    elif format_ == "1" and guard == "none":
        present_in, faulty_in = releases("Releases with the fault"), None
    else:
        present_in, faulty_in = releases("Releases with the rule"), releases("Releases with the fault")
    checks = (re.match(r"// CHECK(-NOT|-LABEL)?: (.*)", line) for line in lines)
    return Reproducer(
        text,
        words,
        find(r"// Rule: ([^\s<]+(?:<.*>\S*)?)" if is_of_rule else "// Function: (.*)", "rule")[1],
        None if guard == "none" else guard,
        Fault(find(f"// Fault: ({'|'.join(Fault)})", "fault")[1]),
        has("Latent"),
        present_in,
        faulty_in,
        tuple((check[1] == "-NOT", check[2]) for check in checks if check),
    )
