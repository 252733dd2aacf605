"""C++'s preprocessor, as far as it can be run without a build. Each line stays where it is."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import define, field

from verify.asm.lexical import BadFile, blank
from verify.cpp.source.macros import LITERAL, NUMBER, WORD, Expander, Macro

_COMMENT = re.compile(rf"//(?:\\\n|[^\n])*|/\*(?s:.*?)(?:\*/|(?P<open>\Z))|{LITERAL}|(?<!\w){NUMBER}")
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
_EFFECT = re.compile(r"\b(return|break|continue|goto)\b|(^|[;{})])\s*[\w.]+\s*[-+|&^]?=(?!=)")
"""A jump or an assignment, by which code that only asserts could change what the code around it does."""
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
BITMASK_MARK = "LLVM_BITMASK_LARGEST_ENUMERATOR"
"""An enum with this case has a `~` that keeps to its own bits."""
_OF_LLVM = f"""
    LLVM_DEBUG(...); DEBUG_WITH_TYPE(...); LLVM_LIKELY(x) (x); LLVM_UNLIKELY(x) (x); LLVM_FALLTHROUGH; LLVM_ABI;
    LLVM_ATTRIBUTE_UNUSED; LLVM_ATTRIBUTE_USED; LLVM_ATTRIBUTE_ALWAYS_INLINE; LLVM_ATTRIBUTE_NOINLINE; LLVM_NODISCARD;
    LLVM_DUMP_METHOD; LLVM_READONLY; LLVM_DEPRECATED(...); __attribute__(...);
    LLVM_MARK_AS_BITMASK_ENUM(x) {BITMASK_MARK} = x;
    MLIR_DECLARE_EXPLICIT_TYPE_ID(...); MLIR_DEFINE_EXPLICIT_TYPE_ID(...);
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(...)
"""
"""The macros of the headers that are modelled, and so are not read."""
_LEVELS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
)


def predefined(definitions: list[str]) -> dict[str, Macro]:
    """Each of `definitions` is what follows a `#define`."""
    return dict(filter(None, map(Macro.named_in, (*_OF_LLVM.split(";"), *definitions))))


@define
class Preprocessed:
    """A file without its comments, directives and macros."""

    text: str = ""
    macros: dict[str, Macro] = field(factory=dict)
    """Those that hold at its end."""
    includes: dict[str, int] = field(factory=dict)
    """The line of each."""
    doubts: dict[int, str] = field(factory=dict)
    """The lines that a real build may read otherwise, each with why."""


def without_comments(text: str) -> str:
    def kept(found: re.Match[str]) -> str:
        if found["open"] is not None:
            raise BadFile(text.count("\n", 0, found.start()) + 1, "this comment has no end")
        if found[0][0] != "/":
            return found[0]
        # A comment does not end the directive that it is in.
        is_in_directive = text[text.rfind("\n", 0, found.start()) + 1 : found.start()].lstrip().startswith("#")
        return " " + "\\\n" * found[0].count("\n") if is_in_directive else " " + blank(found[0])

    return _COMMENT.sub(kept, text)


def _value(tokens: list[str], level: int = 0) -> int:
    """Takes an expression from the front of `tokens`. Raises if it has a name, or an operator that is seldom used."""
    if level == len(_LEVELS):
        if (first := tokens.pop(0)) == "!":
            return not _value(tokens, level)
        if first != "(":
            return int(first.rstrip("uUlL"), 0)
        inner = _value(tokens)
        if tokens.pop(0) != ")":
            raise ValueError
        return inner
    value = _value(tokens, level + 1)
    while tokens and tokens[0] in _LEVELS[level]:
        value = _LEVELS[level][tokens.pop(0)](value, _value(tokens, level + 1))
    return value


@define
class _Conditional:
    line: int
    is_active: bool = False
    is_settled: bool = False
    """An arm has been taken, or it is all inside one that was not."""
    doubt: str | None = None
    is_for_assertions: bool = False


class _Reader:
    def __init__(self, macros: Mapping[str, Macro], include: Callable[[str], Mapping[str, Macro]]) -> None:
        self._result, self._include = Preprocessed(macros=dict(macros)), include
        self._expander = Expander(self._result.macros, self._result.doubts)
        self._open: list[_Conditional] = []
        self._undefined: set[str] = set()

    @property
    def _is_active(self) -> bool:
        return all(each.is_active for each in self._open)

    @property
    def _doubt(self) -> str | None:
        return next((each.doubt for each in self._open if each.doubt), None)

    def _holds(self, condition: str, line: int) -> bool | None:
        macros = self._result.macros

        def defined(found: re.Match[str]) -> str:
            name = found[1] or found[2]
            return "1" if name in macros and not macros[name].doubt else "0" if name in self._undefined else "?"

        text = re.sub(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))", defined, condition)
        tokens = re.findall(r"\w+|[<>=!]=|&&|\|\||\S", self._expander.expanded(text, line))
        try:
            value = _value(tokens)
        except (ValueError, IndexError, RecursionError):
            return None
        return None if tokens or line in self._result.doubts else bool(value)

    def _enter_arm(self, condition: str, line: int, shown: str) -> None:
        own = self._open[-1]
        holds = not own.is_settled and self._holds(condition, line)
        if holds is None:
            own.doubt = own.doubt or f"`{shown}` at line {line}"
        own.is_active, own.is_settled = holds is not False, own.is_settled or bool(holds)

    def _follow(self, name: str, rest: str, line: int, following: list[tuple[str, str]]) -> None:
        result = self._result
        if name in ("if", "ifdef", "ifndef"):
            self._open.append(_Conditional(line, is_settled=not self._is_active))
            # A header is read once. Code that only a build with assertions has is read, as `assert` is.
            is_guard = following[:1] and following[0][0] == "define" and WORD.findall(following[0][1])[:1] == [rest]
            is_for_assertions = rest == "NDEBUG" and following[:1] and following[0][0] == "endif"
            if name == "ifndef" and (is_for_assertions or (is_guard and rest not in result.macros)):
                self._enter_arm("1", line, "")
                self._open[-1].is_for_assertions = bool(is_for_assertions)
            else:
                test = {"if": "{}", "ifdef": "defined {}", "ifndef": "!defined {}"}[name].format(rest)
                self._enter_arm(test, line, f"#{name} {rest}")
        elif name in ("elif", "else", "endif", "elifdef", "elifndef"):
            if not self._open:
                raise BadFile(line, f"#{name} has no #if")
            if name == "endif":
                self._open.pop()
            else:
                self._enter_arm({"elif": rest, "else": "1"}.get(name, "?"), line, f"#{name} {rest}")
        elif self._is_active:
            self._obey(name, rest, line)

    def _obey(self, name: str, rest: str, line: int) -> None:
        result, doubt = self._result, self._doubt and f"depends on {self._doubt}, which only a build can decide"
        if name == "define" and (found := Macro.named_in(rest, doubt)):
            result.macros[found[0]] = found[1]
        elif name == "undef" and doubt:
            result.macros[rest] = Macro(None, (rest,), doubt)
        elif name == "undef":
            result.macros.pop(rest, None)
            self._undefined.add(rest)
        elif name == "include":
            result.includes.setdefault(header := rest.strip('"<>'), line)
            result.doubts[line] = f"`#include {rest}` is not read in the middle of a function"
            for own, macro in self._include(header).items() if header.endswith(HEADER_SUFFIXES) else ():
                is_new = result.macros.get(own) != macro
                result.macros[own] = Macro(macro.parameters, macro.body, doubt) if doubt and is_new else macro

    def _code(self, text: str, line: int) -> str:
        if not self._is_active:
            return blank(text)
        has_effect = any(each.is_for_assertions for each in self._open) and _EFFECT.search(text)
        if doubt := self._doubt or (has_effect and "`#ifndef NDEBUG`"):
            words = f"it depends on {doubt}, which only a build can decide"
            self._result.doubts |= dict.fromkeys(range(line, line + text.count("\n") + 1), words)
        return self._expander.expanded(text.replace("\\\n", " \n"), line)

    def _pieces(self, text: str) -> Iterator[str]:
        found = list(_DIRECTIVE.finditer(text))
        directives = [(each[1], each[2].replace("\\\n", " ").strip()) for each in found]
        start, line = 0, 1
        for number, each in enumerate(found):
            yield self._code(code := text[start : each.start()], line)
            line += code.count("\n")
            self._follow(*directives[number], line, directives[number + 1 : number + 2])
            yield blank(each[0])
            start, line = each.end(), line + each[0].count("\n")
        if self._open:
            raise BadFile(self._open[-1].line, "this #if has no #endif")
        yield self._code(text[start:], line)

    def read(self, text: str) -> Preprocessed:
        self._result.text = "".join(self._pieces(without_comments(text)))
        return self._result


def preprocessed(text: str, macros: Mapping[str, Macro], include: Callable[[str], Mapping[str, Macro]]) -> Preprocessed:
    """`include` gives the macros that a header defines."""
    return _Reader(macros, include).read(text)
