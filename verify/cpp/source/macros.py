"""Expands macros. The text keeps its lines: an expansion stands on the line of the macro's name."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from verify.asm.lexical import BadFile

MAX_TOKENS = 300_000
"""That the macros of one file may make."""
MAX_NESTING = 100

LITERAL = r"""(?:u8|[uUL])?(?:R"(?P<end>[^\s()\\]*)\((?s:.*?)\)(?P=end)"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')"""
NUMBER = r"\.?\d(?:[eEpP][+-]|'\w|[\w.])*"
WORD = re.compile(r"[A-Za-z_$][\w$]*")
_TOKEN = re.compile(rf"{LITERAL}|{NUMBER}|{WORD.pattern}|\s+|##|\.\.\.|.")

_Token = tuple[str, frozenset[str]]
"""Its text, and the macros that made it. Those do not expand it again."""


@frozen
class Macro:
    """One `#define`."""

    parameters: tuple[str, ...] | None
    body: tuple[str, ...]
    doubt: str | None = None
    """Why it may be defined otherwise in a real build."""

    @staticmethod
    def named_in(definition: str, doubt: str | None = None) -> tuple[str, Macro] | None:
        """`definition` is what follows `#define`."""
        if not (found := re.fullmatch(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", definition, re.DOTALL)):
            return None
        listed = found[2] and found[2].replace("...", "__VA_ARGS__")
        parameters = None if listed is None else tuple(WORD.findall(listed))
        return found[1], Macro(parameters, tuple(tokens_of(found[3].strip())), doubt)


def tokens_of(text: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(text)]


def _stripped(tokens: Sequence[_Token]) -> list[_Token]:
    solid = [number for number, (text, _) in enumerate(tokens) if not text.isspace()]
    return list(tokens[solid[0] : solid[-1] + 1]) if solid else []


class Expander:
    """For one file, whose macros change as it is read."""

    def __init__(self, macros: Mapping[str, Macro], doubts: dict[int, str]) -> None:
        """`doubts` gains each line that uses a macro whose definition is not certain."""
        self._macros, self._doubts = macros, doubts
        self._budget, self._line = MAX_TOKENS, 1

    def expanded(self, text: str, first_line: int) -> str:
        if self._macros.keys().isdisjoint(WORD.findall(text)):
            return text
        self._line = first_line
        return "".join(text for text, _ in self._scanned([(each, frozenset()) for each in tokens_of(text)], 0))

    def _scanned(self, tokens: Sequence[_Token], depth: int) -> list[_Token]:
        if depth > MAX_NESTING:
            raise BadFile(self._line, f"the arguments of macros nest more than {MAX_NESTING} deep")
        pending, done = list(reversed(tokens)), list[_Token]()
        while pending:
            name, hidden = token = pending.pop()
            macro = None if name in hidden else self._macros.get(name)
            if macro is None or not (macro.parameters is None or _is_called(pending)):
                done.append(token)
                self._line += name.count("\n")
                continue
            arguments = [] if macro.parameters is None else self._arguments(name, macro, pending)
            if macro.doubt:
                self._doubts[self._line] = f"the macro {name} {macro.doubt}"
            made = self._substituted(macro, arguments, depth)
            self._budget -= len(made) + 1
            if self._budget < 0:
                raise BadFile(self._line, f"the macros here expand to more than {MAX_TOKENS} tokens")
            marked = hidden | {name}
            # The spaces keep it from running into its neighbours.
            pending += [(" ", marked), *((text, own | marked) for text, own in reversed(made)), (" ", marked)]
        return done

    def _arguments(self, name: str, macro: Macro, pending: list[_Token]) -> list[list[_Token]]:
        """Takes them from `pending`, and leaves their line breaks there."""
        assert macro.parameters is not None
        is_variadic = macro.parameters[-1:] == ("__VA_ARGS__",)
        arguments, level, breaks = [list[_Token]()], 0, 0
        while pending:
            text, hidden = pending.pop()
            breaks += text.count("\n")
            level += (text == "(") - (text == ")")
            if text == ")" and not level:
                break
            if text == "," and level == 1 and not (is_variadic and len(arguments) == len(macro.parameters)):
                arguments.append([])
            elif level > (text == "("):
                arguments[-1].append((" " if text.isspace() else text, hidden))
        else:
            raise BadFile(self._line, f"the arguments of the macro {name} have no end")
        pending += [("\n" * breaks, frozenset())] * bool(breaks)
        arguments += [[]] * (is_variadic and len(arguments) < len(macro.parameters))
        if len(arguments) != max(len(macro.parameters), 1):
            raise BadFile(self._line, f"the macro {name} takes {len(macro.parameters)} arguments")
        return list(map(_stripped, arguments))

    def _substituted(self, macro: Macro, arguments: Sequence[list[_Token]], depth: int) -> list[_Token]:
        given = dict(zip(macro.parameters or (), arguments, strict=False))
        solid = [(place, text) for place, text in enumerate(macro.body) if not text.isspace()]
        made: list[_Token] = []
        for number, (place, text) in enumerate(solid):
            before, after = (solid[n][1] if 0 <= n < len(solid) else "" for n in (number - 1, number + 1))
            if text == "##" or (text == "#" and after in given):
                continue
            own = given.get(text, [(text, frozenset())])
            if text in given and before == "#":
                escaped = re.sub(r'["\\]', r"\\\g<0>", "".join(each for each, _ in own))
                own = [(f'"{escaped}"', frozenset())]
            elif text in given:
                own = own if "##" in (before, after) else self._scanned(own, depth + 1)
                own = [(" ", frozenset())] * (before != "##") + own
            if before == "##" and made and own:
                pasted = made.pop()[0] + own[0][0]
                own = [*((each, frozenset[str]()) for each in tokens_of(pasted)), *own[1:]]
            elif place and (macro.body[place - 1].isspace() or before in given):
                made.append((" ", frozenset()))
            made += own
            if len(made) > self._budget:
                break
        return made


def _is_called(pending: Sequence[_Token]) -> bool:
    return next((text for text, _ in reversed(pending) if not text.isspace()), "") == "("
