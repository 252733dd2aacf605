"""Seeded random programs of the C++ that the interpreter takes.

Each defines `run(a, b, c, xs, ys)`. It may overflow, divide by zero, index out of range or read an empty optional. It
has no undefined behaviour that the compiled program could miss: no dangling reference, no uninitialised variable, and
no write that is unsequenced with another use.

What stands between `«` and `»` is hidden from the compiler's constant folder, which would else fold an overflow away.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count

PARAMETERS = "int64_t a, int64_t b, int64_t c, ArrayRef<int64_t> xs, ArrayRef<int64_t> ys"

SHARED = """
#define TWICE(x) ((x) | (x) << 1 >> 1)
#define LOOSE(x, y) x ^ y
#define PICK(c, x, y) ((c) ? (x) : (y))
#define GLUE(x, y) x##y
#define CALL(f, ...) f(__VA_ARGS__)
#define SEVEN 3 | 4
enum Colour { Red, Green = 5, Blue };
enum Wide { Low = 1, High = 0x80000000 };
enum Small : uint8_t { One = 1, Many = 200 };
enum class Mode : int16_t { Off = -1, On, Fast = On + 2 };
constexpr unsigned kLimit = 6;
static const int64_t kOffset = -3;
using Index = int64_t;
typedef unsigned short Half;
int which(int) { return 1; }
int which(unsigned) { return 2; }
int which(int64_t) { return 3; }
int which(uint64_t) { return 4; }
int which(bool) { return 5; }
int which(int16_t) { return 6; }
template <class T> int traits(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return 7;
  else if constexpr (std::is_same<T, uint8_t>::value)
    return 8;
  else
    return which(x);
}
template <class T, unsigned N = 2> T stepped(T x) { return «x - N»; }
template <int64_t N, bool Flip> auto scaled(int x) { return Flip ? «N - x» : «N * x»; }
int64_t padded(int8_t x, unsigned y = -1, int64_t z = kOffset) { return (x ^ y) ^ z; }
int sign(int64_t x) { if (x < 0) return -1; if (x > 0) return 1; return 0; }
unsigned depth(unsigned n, int fuel) { return fuel == 0 || n == 0 ? 0 : 1 + depth(n / 2, fuel - 1); }
std::optional<int> halved(int x) { if (x % 2) return std::nullopt; return x / 2; }
std::pair<int, uint8_t> split(int64_t x) { return {x >> 3, x}; }
template <class T> T &either(bool first, T &x, T &y) { if (first) return x; return y; }
template <class T> bool bump(T &x, int by = 1) { x ^= by; return x > 2; }
template <class T> void put(T *x, int64_t y) { if (x) *x = y; }
template <class T> uint64_t total(ArrayRef<T> items) { uint64_t n = 0; for (T x : items) n = n * 3 + x; return n; }
template <class T> size_t grown(SmallVector<T, 64> items) { items.push_back(1); items[0] = 9; return items.size(); }
template <class T> void grow(SmallVectorImpl<T> &items, int64_t x) { if (x & 1) items.push_back(x); }
int apply(function_ref<int8_t(unsigned)> f, int64_t x) { return f(x); }
struct Point {
  int x;
  uint8_t y = 7;
  int64_t z = y + 1;
  int64_t sum() const { return «x + y» ^ z; }
  bool isInside(int n) const { return x < 0 || x > (n); }
  Point &shift(int by) { x ^= by; ++y; return *this; }
  bool operator==(const Point &other) const { return x == other.x && y == other.y; }
};
class Counter {
public:
  Counter(int start, uint8_t step = 3) : y(step), x(start) { z = (x) - y / 2 * 0u; }
  int64_t sum() const { return [this] { return z ^ x; }() ^ this->y; }
  bool isInside(int n) const { return (x) & 1 ? n > y : !n; }
  Counter &shift(int by) { if (by > y) return *this; z ^= by; y += limit; return *this; }
  static constexpr int limit = 100;
  int x;
  uint8_t y;
  int64_t z;
};
bool operator==(const Counter &p, const Counter &q) { return p.z == q.z; }
template <class T> struct Alias { T &target; void set(int64_t x) { target = x; } };
"""

TYPES = ("int", "int", "unsigned", "int64_t", "int64_t", "uint64_t", "size_t", "int8_t", "uint8_t", "short", "Half")
ITEMS = ("int64_t", "int", "uint8_t")
FIELDS = {"x": "int", "y": "uint8_t", "z": "int64_t"}
USUAL = ("0", "1", "1", "2", "2", "3", "4", "5", "7", "-1", "-2", "1u", "3u", "2l", "1ul", "0x10", "017", "0b11")
RARE = ("200", "true", "false", "kLimit", "kOffset", "Green", "Many", "High", "Counter::limit", "INT64_MAX")
LARGE = ("0xFFFFFFFF", "2147483647", "4'000'000'000")
LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {sign: level for level, signs in enumerate(LEVELS, 2) for sign in signs.split()}
CONDITIONAL, UNARY, PRIMARY = 1, 12, 13


@dataclass(frozen=True)
class Variable:
    kind: str
    name: str
    type: str = ""
    is_writable: bool = True
    is_resizable: bool = False
    """No reference to an item is alive."""


class Generator:
    def __init__(self, seed):
        self.random, self.serials = random.Random(seed), count()
        self.variables = [Variable("number", name, "int64_t") for name in "abc"]
        self.variables += [Variable("view", name, "int64_t", False) for name in ("xs", "ys")]
        self.jumps, self.result, self.loops, self.may_observe = [], "int64_t(h * 7 + {})", 0, True

    def pick(self, *options):
        """An option that is a function is called, and another is tried if it gives None."""
        while True:
            chosen = self.random.choice(options)
            if (made := chosen() if callable(chosen) else chosen) is not None:
                return made

    def some(self, kinds, make, test=lambda _: True):
        """An option that needs a variable."""

        def option():
            listed = [each for each in self.variables if each.kind in kinds.split() and test(each)]
            return make(self.random.choice(listed[-6:])) if listed else None

        return option

    def writable(self, kinds, make):
        return self.some(kinds, make, lambda each: each.is_writable)

    def new(self, kind, type_="", is_writable=True, **more):
        self.variables.append(Variable(kind, name := f"{kind[0]}{next(self.serials)}", type_, is_writable, **more))
        return name

    def pin(self, vector):
        self.variables = [replace(each, is_resizable=False) if each == vector else each for each in self.variables]

    @contextmanager
    def scope(self, **changes):
        outer = {name: getattr(self, name) for name in ("variables", *changes)}
        vars(self).update({"variables": list(self.variables), **changes})
        yield
        vars(self).update(outer)

    def index(self, vector):
        return self.pick(*[lambda: f"{self.at_least(UNARY, 0)} % {vector.name}.size()"] * 3, "0", "0", "1")

    def place(self, is_written=True, type_=None):
        """An lvalue of an integer type, and that type. None if there is none."""

        def item(vector):
            self.pin(vector)
            index = self.pick(lambda: f"[{self.index(vector)}]", lambda: f"[{self.index(vector)}]", ".back()")
            return vector.name + index, vector.type

        def field(record):
            name = self.pick(*FIELDS)
            return f"{record.name}.{name}", FIELDS[name]

        def conditional():
            first = self.place(is_written)
            second = first and first[1] != "auto" and self.place(is_written, first[1])
            if not second:
                return None
            form = self.pick("({} ? {} : {})", "either({}, {}, {})" if is_written else None)
            return form.format(self.at_least(2, 1), first[0], second[0]), first[1]

        some = self.writable if is_written else self.some
        options = [
            *[some("number", lambda each: (each.name, each.type))] * 6,
            some("pointer", lambda each: (f"(*{each.name})", each.type)),
            *[some("vector", item), some("record", field)] * 2,
            some("pair", lambda each: self.pick((f"{each.name}.first", "int"), (f"{each.name}.second", "uint8_t"))),
            *[conditional] * (type_ is None and self.random.random() < 0.6),
        ]
        tried = (self.random.choice(options)() for _ in range(12))
        return next((each for each in tried if each and type_ in (None, each[1])), None)

    def at_least(self, level, depth=2):
        """An expression without effects, in no more parentheses than it needs, most of the time."""
        text, own = self.expression(depth)
        return text if own >= level and self.random.random() < 0.9 else f"({text})"

    def value(self, depth=2):
        return self.at_least(CONDITIONAL, depth)

    def binary(self, depth, signs):
        sign = self.pick(*signs.split())
        level = PRECEDENCE[sign]
        left, right = self.at_least(level, depth - 1), self.at_least(level + 1, depth - 1)
        if sign in ("<<", ">>", "/", "%") and self.random.random() < 0.8:
            right = f"({self.at_least(UNARY, depth - 1)} {'& 7' if sign in '<<>>' else '| 1'})"
        return (f"««{left}» {sign} «{right}»»" if level >= PRECEDENCE["<<"] else f"{left} {sign} {right}"), level

    def test(self, depth=2):
        return self.pick(
            *[lambda: self.binary(depth, "< <= > >= == !=")[0]] * 3,
            lambda: self.binary(depth, "&& ||")[0],
            lambda: f"{self.at_least(UNARY, 0)} & 1",
            self.some("optional", lambda each: self.pick(each.name, f"!{each.name}")),
            self.some("number", self.misparsed),
        )

    def misparsed(self, variable):
        x, y, z = variable.name, self.at_least(PRIMARY, 0), self.at_least(PRIMARY, 0)
        return self.pick(
            *(f"{x} < 0 || {x} > ({y})", f"{x} < {y} && {z} >= {x}", f"{x} < {y} == {z} > ({x})", f"({x}) & {y}"),
            *(f"«({x}) - «{y}»» > 0", f"«({x}) * «{y}»» < 3", f"{y} < {x} || {z} > -1", f"{x} < {y} > ({z})"),
        )

    def leaf(self):
        return self.pick(
            *[self.some("number", lambda each: each.name)] * 5,
            *[lambda: self.pick(*USUAL, *USUAL, *RARE, *LARGE)] * 3,
            self.some("flag", lambda each: each.name),
            self.some("pointer", lambda each: f"(*{each.name})"),
            self.some("record", lambda each: f"{each.name}.{self.pick(*FIELDS, 'sum()')}"),
            self.some("pair", lambda each: self.pick(f"{each.name}.first", f"std::get<1>({each.name})")),
            self.some("vector view", lambda each: each.name + self.pick(".size()", ".empty()")),
            self.some("optional", lambda each: each.name + self.pick(".has_value()", ".value_or(-3)")),
        )

    def call(self, depth):
        def x():
            return self.value(depth - 1)

        def of_range(each):
            name = each.name
            return self.pick(
                lambda: f"({name}.empty() ? {x()} : {name}[{self.index(each)}])",
                lambda: f"({name}.size() > 1 ? {name}.{self.pick('front', 'back')}() : {x()})",
                lambda: self.pick(f"total<{each.type}>({name})", f"{name}[{self.index(each)}]"),
                lambda: f"llvm::{self.pick('any_of', 'all_of', 'count_if')}({name}, {self.function('auto')})",
                lambda: f"llvm::is_contained({name}, {x()})",
                f"grown({name})" if each.kind == "vector" else None,
            )

        def of_optional(each):
            name = each.name
            return self.pick(f"({name} ? *{name} : {x()})", f"({name} == {self.at_least(UNARY, 0)})", f"(*{name})")

        def of_record(each):
            same = self.some("record", lambda other: f"({each.name} == {other.name})", lambda o: o.type == each.type)
            return self.pick(f"{each.name}.isInside({x()})", same)

        return self.pick(
            lambda: f"{self.pick('which', 'traits', 'sign', 'padded', 'TWICE')}(({x()}))",
            lambda: f"{self.pick('which', 'traits')}({self.conditional(depth)[0]})",
            lambda: self.pick(f"padded({x()}, {x()})", f"depth({x()}, 3)", f"CALL(padded, {x()}, 1, GLUE(1, 2))"),
            lambda: self.pick(f"PICK(({x()}), ({x()}), 1u)", f"(LOOSE(({x()}), 1 | 8u) & SEVEN)"),
            lambda: f"stepped<{self.pick(*TYPES)}{self.pick('', ', 1')}>({x()})",
            lambda: f"scaled<{self.pick('3', '-1', 'kLimit')}, {self.pick('true', 'false')}>({x()})",
            lambda: f"std::{self.pick('min', 'max')}<{self.pick(*TYPES)}>({x()}, {x()})",
            lambda: self.pick("static_cast<{}>({})", "{}({})").format(self.pick(*TYPES, "bool", "Index"), x()),
            lambda: self.pick(f"int(static_cast<Mode>({x()}))", f"(Mode({x()}) < Mode::Fast)", f"Small({x()})"),
            lambda: self.pick(f"halved({x()}).value_or({x()})", f"split({x()}).second", f"Counter({x()}).sum()"),
            lambda: f"apply({self.function()}, {x()})" if depth > 1 else None,
            *[self.some("function", lambda each: f"{each.name}({x()})")] * 3,
            *[self.some("vector view", of_range)] * 3,
            *[self.some("optional", of_optional), self.some("record", of_record)] * 2,
        )

    def conditional(self, depth):
        test = self.pick(lambda: self.at_least(2, depth - 1), lambda: f"({self.test(depth - 1)})")
        return f"{test} ? {self.value(depth - 1)} : {self.value(depth - 1)}", CONDITIONAL

    def expression(self, depth):
        if depth <= 0:
            return (text := self.leaf()), UNARY if text[0] == "-" else PRIMARY
        return self.pick(
            lambda: self.expression(0),
            *[lambda: self.binary(depth, "+ + - - * / % << >> & | ^")] * 4,
            lambda: self.binary(depth, "< <= > >= == != && ||"),
            lambda: self.conditional(depth),
            lambda: (f"«{self.pick(*'-~!+')} «{self.at_least(UNARY, depth - 1)}»»", UNARY),
            lambda: (f"({self.pick(*TYPES, 'bool')}){self.at_least(UNARY, depth - 1)}", UNARY),
            *[lambda: (self.call(depth), PRIMARY)] * 3,
        )

    def effect(self, depth=1):
        """An expression that writes something, and has a value."""

        def assignment():
            if (place := self.place()) is None:
                return None
            sign = self.pick("=", "=", "=", "+=", "-=", "^=", "|=", "&=", "*=", "/=", "%=", ">>=", "<<=")
            right = self.pick(self.value, self.value, lambda: self.effect(depth - 1) if depth else None)
            right = f"({right}) {'& 3' if len(sign) == 3 else '| 1'}" if len(sign) == 3 or sign[0] in "/%" else right
            # The compiler does this in the width of a narrow target, and so would miss an overflow of a wider sum.
            if sign[0] in "+-*" and place[1] != "int64_t":
                right = f"{self.pick('int16_t', 'unsigned')}(({right}))"
            return f"{place[0]} {sign} «{right}»"

        def update():
            place = self.place()
            return place and self.pick("++{}", "--{}", "{}++", "{}--", "bump({})", "bump({}, 6)").format(place[0])

        def sequenced():
            x, y = self.effect(depth - 1), self.effect(depth - 1)
            return self.pick(
                *(f"({x}, {y})", f"({x}) && ({y})", f"({self.test(1)}) || ({y})", f"({x}) ? {y} : {self.value(1)}"),
                *(f"({self.test(1)}) ? {x} : {y}", f"Point{{int({x}), uint8_t({y})}}.sum()"),
            )

        return self.pick(
            *[assignment] * 4,
            update,
            self.writable("flag", lambda each: f"{each.name} {self.pick('=', '|=', '&=')} bool({self.test()})"),
            *[self.some("action", lambda each: f"{each.name}({self.value(1)})")] * 2,
            self.writable("record", lambda each: f"{each.name}.shift({self.value(1)}).shift(1).y"),
            *[sequenced] * (depth > 0),
            lambda: "0" if self.random.random() < 0.1 else None,
        )

    def function(self, parameter=None, has_effects=False):
        """A lambda of one parameter."""
        numbers = [each for each in self.variables if each.kind == "number"]
        named, other = (self.random.choice(numbers) for _ in range(2))
        fresh = f"k{next(self.serials)}"
        captures, shared, seen = self.pick(
            *[("&", self.variables, self.variables)] * 2,
            ("=", [], self.variables),
            (f"=, &{named.name}", [named], self.variables),
            (f"&, {named.name}", [each for each in self.variables if each != named], self.variables),
            (f"{named.name}, &{other.name}" if named != other else f"&{other.name}", [other], [named, other]),
            (f"{fresh} = {named.name} ^ 1", [], [Variable("number", fresh, "auto")]),
            (f"&{fresh} = {named.name}", *[[replace(named, name=fresh)]] * 2),
        )
        visible = [
            replace(each, is_writable=each.is_writable and has_effects and each in shared, is_resizable=False)
            for each in seen
            if has_effects or each.kind != "action"
        ]
        result, observes = self.pick(*TYPES, "bool"), has_effects and captures[:2] in ("&", "&,") and self.may_observe
        is_declared = self.random.random() < 0.5
        returned = "{}" if is_declared else f"static_cast<{result}>({{}})"
        with self.scope(variables=visible, jumps=[], result=returned, may_observe=observes, loops=self.loops + 1):
            type_ = parameter or self.pick(*TYPES)
            name = self.new("number", type_)
            body = self.statements(self.pick(0, 1, 2) + has_effects, 1) if has_effects or not parameter else ""
            body += f" return {returned.format(self.value(1))};"
        return f"[{captures}]({type_} {name}){f' -> {result}' * is_declared} {{ {body} }}"

    def declaration(self):
        type_, item, x, y = self.pick(*TYPES), self.pick(*ITEMS), self.value(), self.value(1)

        def reference():
            is_written = self.random.random() < 0.7
            if (place := self.place(is_written)) is None:
                return None
            text, own = place
            if not is_written:
                declared = self.pick(own, "auto", type_)
                return (
                    f"const {declared} &{self.new('number', own if declared == 'auto' else declared, False)} = {text};"
                )
            return self.pick(
                lambda: f"{self.pick(own, 'auto')} &{self.new('number', own)} = {text};",
                lambda: f"auto &&{self.new('number', own)} = {text};",
                lambda: f"{self.pick(own, 'auto')} *{self.new('pointer', own)} = &{text};",
            )

        def copied(each):
            return f"({each.name}.begin(), {each.name}.end())"

        def vector():
            start = self.pick("", f" = {{{item}({x}), {item}({y})}}", f"(2, {item}({x}))", self.some("view", copied))
            start = self.pick(start, self.some("vector", lambda each: f" = {each.name}", lambda v: v.type == item))
            return f"SmallVector<{item}, 64> {self.new('vector', item, is_resizable=True)}{start};"

        def view(each):
            self.pin(each)
            window = self.pick("", ".take_front(2)", ".take_back(1)", ".drop_front()")
            return f"auto {self.new('view', each.type, False)} = ArrayRef<{each.type}>({each.name}){window};"

        def optional():
            start = self.pick(
                *("", " = std::nullopt", f" = {x}", f" = halved({x})", " = {}"),
                f" = ({y}) ? std::optional<{item}>({x}) : std::nullopt",
            )
            return f"std::optional<{item}> {self.new('optional', item)}{start};"

        def record():
            own, start = self.pick(
                *(("Point", each) for each in ("{}", " = Point()", f"{{int({x})}}", f" = {{int({x}), uint8_t({y})}}")),
                *(("Counter", each) for each in (f"({x})", f"({x}, {y})", f" = {x}")),
                self.some("record", lambda each: (each.type, f" = {each.name}")),
            )
            return f"{own} {self.new('record', own)}{start};"

        def binding(each):
            types = FIELDS.values() if each.kind == "record" else ("int", "uint8_t")
            form = self.pick("auto", "auto &", "const auto &")
            is_writable = form == "auto" or (form == "auto &" and each.is_writable)
            return f"{form} [{', '.join(self.new('number', own, is_writable) for own in types)}] = {each.name};"

        def late():
            test, name = self.test(), self.new("number", type_)
            return f"{type_} {name}; if ({test}) {name} = {x}; else {name} = {y};"

        def deduced(each):
            start = self.pick(each.name, f"({self.test(1)}) ? {each.name} : {y}", f"({y}) ^ {each.name}")
            return f"auto {self.new('number', 'auto')} = {start};"

        def function():
            has_effects = self.random.random() < 0.5
            text = self.function(has_effects=has_effects)
            return f"auto {self.new('action' if has_effects else 'function')} = {text};"

        def with_effect():
            start = self.effect()
            return f"{type_} {self.new('number', type_)} = ({start});"

        return self.pick(
            lambda: f"{type_} {self.new('number', type_)}{self.pick(' = {}', '({})').format(x)};",
            lambda: f"{type_} {self.new('number', type_)} = {x}, {self.new('number', type_)} = {y};",
            lambda: f"bool {self.new('flag')} = {x};",
            lambda: f"{self.pick('auto', 'std::pair<int, uint8_t>')} {self.new('pair')} = split({x});",
            *(reference, reference, vector, vector, optional, record, late, with_effect),
            self.some("vector", view),
            *[self.some("record pair", binding)] * 2,
            self.some("number", deduced, lambda each: each.type != "auto"),
            *[function] * 2 * (self.loops < 2),
        )

    def change(self):
        x = self.value()

        def resized(each):
            name, item = each.name, f"{each.type}({x})"
            return self.pick(
                *[f"{name}.push_back({x});"] * 3,
                *(f"grow({name}, {x});", f"if (!{name}.empty()) {name}.pop_back();", f"{name}.clear();"),
                *(f"{name}.resize(uint8_t({x}) % 3);", f"{name}.insert({name}.begin(), {item});"),
                *(f"if ({name}.size() > 1) {name}.erase({name}.begin() + 1);", f"{name} = {{{item}, 1}};"),
                f"{name}.append(2, {item});" if not self.loops else None,
            )

        def through_pointer():
            place = self.place()
            if place is None or place[1] == "auto":
                return None
            text, own = place
            other = self.place(type_=own)
            return self.pick(
                f"put(({self.test(1)}) ? &{text} : nullptr, {x});",
                f"Alias<{own}>{{{text}}}.set({x});",
                other and f"std::swap({text}, {other[0]});",
                other and f"std::tie({text}, std::ignore) = split({x});",
            )

        def optional(each):
            name = each.name
            return self.pick(
                f"{name} = {x};", f"{name}.reset();", f"if ({name}) *{name} ^= {x};", f"{name} = halved({x});"
            )

        def copied(each):
            return self.some(each.kind, lambda other: f"{each.name} = {other.name};", lambda o: o.type == each.type)()

        return self.pick(
            *[lambda: f"{self.effect()};"] * 4,
            *[self.some("vector", resized, lambda each: each.is_resizable)] * 4,
            *[self.writable("optional", optional)] * 2,
            self.writable("record optional pair", copied),
            through_pointer,
        )

    def observation(self, each):
        name = each.name
        seen = {
            "pointer": f"*{name}",
            "record": f"({name}.x ^ {name}.y * 5 ^ {name}.z)",
            "pair": f"({name}.first ^ {name}.second)",
            "optional": f"{name}.value_or(77)",
            **dict.fromkeys(("vector", "view"), f"total<{each.type}>({name}) + {name}.size()"),
            **dict.fromkeys(("function", "action"), "1"),
        }
        return f"h = h * 31 + {seen.get(each.kind, name)};"

    def block(self, depth, **changes):
        with self.scope(**changes):
            return f"{{\n{self.statements(self.pick(1, 2, 2, 3), depth - 1)}\n}}"

    def branch(self, depth):
        with self.scope():
            x, test = self.value(), self.test()
            head = self.pick(
                *[test] * 4,
                lambda: f"({self.effect()})",
                lambda: f"int {self.new('number', 'int')} = {x}",
                lambda: f"auto {self.new('optional', 'int')} = halved({x})",
                lambda: f"uint8_t {self.new('number', 'uint8_t')} = {x}; {self.test()}",
            )
            rest = self.pick("", lambda: f" else {self.block(depth)}", lambda: f" else if ({test}) {self.block(depth)}")
            return f"if ({head}) {self.block(depth)}{rest}"

    def switch(self, depth):
        subject, labels = self.pick(
            (f"{self.at_least(UNARY, 1)} % 4", ["0", "1", "2", "1 + 2"]),
            (f"int8_t({self.value(1)})", ["-1", "0", "1", "Green", "Many"]),
            (f"Mode({self.value(1)})", ["Mode::Off", "Mode::On", "Mode::Fast"]),
        )
        listed = self.random.sample([*(f"case {each}:" for each in labels), "default:"], self.pick(2, 3, 4))
        arms = (
            self.pick("", *[lambda: self.block(depth, jumps=[*self.jumps, "break"])] * 3)
            + self.pick(" break;", " break;", "", " [[fallthrough]];")
            for _ in listed
        )
        return f"switch ({subject}) {{\n{' '.join(map(' '.join, zip(listed, arms, strict=True)))} break; }}"

    def loop(self, depth):
        def body():
            return self.block(depth, jumps=["break", "continue"], loops=self.loops + 1)

        def counted():
            bound = self.pick("2", "3", f"uint8_t({self.value(1)}) % 4")
            type_, end = self.pick("int", "unsigned", "size_t", "int64_t"), self.new("number", "int", False)
            i = self.new("number", type_, False)
            form = self.pick(
                f"for ({type_} {i} = 0; {i} < {end}; ++{i}) BODY",
                f"for ({type_} {i} = 0; {i} != {end}; {i} += 1) BODY",
                f"for ({type_} {i} = {end}; {i}-- > 0;) BODY",
                f"{type_} {i} = 0; while ({i}++ < {end}) BODY",
                f"{type_} {i} = 0; do BODY while (++{i} < {end});",
                f"{type_} {i} = 0; while (true) {{ if (++{i} > {end}) break; BODY }}",
            )
            return f"{{ int {end} = {bound}; {form.replace('BODY', body())} }}"

        def over(each):
            other = self.pick(self.some("vector view", lambda other: other))
            self.pin(each)
            self.pin(other)

            def item(vector=each, is_copy=False):
                return self.new("number", vector.type, is_copy or vector.is_writable)

            type_ = self.pick(*TYPES)
            head = self.pick(
                lambda: f"{type_} {self.new('number', type_)} : {each.name}",
                lambda: f"auto {item(is_copy=True)} : llvm::reverse({each.name})",
                *[lambda: f"auto &{item()} : {each.name}"] * 2,
                lambda: f"auto [{self.new('number', 'size_t', False)}, {item()}] : llvm::enumerate({each.name})",
                lambda: f"auto [{item()}, {item(other)}] : llvm::zip({each.name}, {other.name})",
                lambda: f"int {self.new('number', 'int')} : {{1, -2}}",
            )
            return f"for ({head}) {body()}"

        with self.scope():
            return self.pick(counted, self.some("vector view", over))

    def statement(self, depth):
        def jump():
            own = self.pick(*self.jumps, *self.jumps, f"return {self.result.format(f'({self.value(1)})')}")
            return f"if ({self.test()}) {own};"

        return self.pick(
            *[self.declaration] * 4,
            *[self.change] * 5,
            *[jump] * (1 + bool(self.jumps)),
            *[lambda: f"h = h * 31 + {self.at_least(UNARY, 3)};"] * 2 * self.may_observe,
            *[lambda: self.branch(depth), lambda: self.branch(depth), lambda: self.switch(depth)] * (depth > 0),
            *[lambda: self.loop(depth)] * 2 * (depth > 0 and self.loops < 2),
        )

    def statements(self, number, depth):
        first = len(self.variables)
        listed = [self.statement(depth) for _ in range(number)]
        return "\n".join([*listed, *map(self.observation, self.variables[first:] * self.may_observe)])


def program(seed):
    """The branches of a function that gives an integer are merged. Those of one that gives `auto` fork."""
    generator = Generator(seed)
    start = "\n".join(generator.declaration() for _ in range(2))
    early = [each for each in generator.variables if each.name not in ("xs", "ys")]
    body = generator.statements(5, 2)
    end = " ".join(map(generator.observation, early))
    result = generator.pick("int64_t", "int64_t", "auto")
    return f"{result} run({PARAMETERS}) {{\nuint64_t h = 0;\n{start}\n{body}\n{end}\nreturn int64_t(h);\n}}"


def long_loop(seed):
    """A loop over lists of any length. Most have a summary, and the others must be refused or followed."""
    pick = random.Random(seed).choice
    head, start = pick(
        [
            ("for (int64_t x : xs)", "int64_t y = b, i = 1;"),
            ("for (auto [x, y] : llvm::zip(xs, ys))", "int64_t i = 2;"),
            ("for (auto [i, x] : llvm::enumerate(xs))", "int64_t y = b;"),
            ("for (size_t i = 0; i < xs.size(); ++i)", "int64_t x = xs[i], y = b;"),
            ("for (size_t i = 0, e = xs.size(); i != e; ++i)", "int64_t x = xs[i], y = ys[i];"),
            ("for (int64_t i = 1; i < int64_t(xs.size()); ++i)", "int64_t x = xs[i], y = xs[i - 1];"),
            ("for (int64_t i = 0; i <= int64_t(xs.size()) - 1; i++)", "int64_t x = xs[i], y = c;"),
            ("for (int64_t i = 0; i++ < int64_t(xs.size());)", "int64_t x = xs[i - 1], y = c;"),
            ("for (int64_t i = 0; i < int64_t(xs.size()); i += 2)", "int64_t x = xs[i], y = c;"),
            ("for (; at < int64_t(xs.size()); ++at)", "int64_t i = at, x = xs[i], y = a;"),
            ("for (auto it = xs.begin(); it != xs.end(); ++it, ++at)", "int64_t i = at, x = *it, y = a;"),
        ]
    )

    def test():
        return pick(["x < 0", "x == y", "x > a", "(x & 1)", "i == 2", "x == 0", "y > 1", "b > 0", "x != 1"])

    def number():
        return pick(
            ["x", "x ^ y", "«x + y»", "«12 / «x»»", "i", "f ? x : y", f"{test()} ? x : 3", "«6 / «(2 - int(i))»»"]
        )

    def flag():
        name = pick("ffg")
        forms = ["{0} = {1};", "{0} |= bool({1});", "{0} &= bool({1});", "if ({1}) {0} = true;", "{0} = {0} || {1};"]
        forms += ["[&] {{ if ({0}) return; {0} = {1}; }}();", "if ({1}) {0} = false;"]
        return pick([*forms, *forms, "{0} = !{0};", "{0} = g && {1};", "{0} ^= bool({1});"]).format(name, test())

    def leave():
        how = pick(["break;", "return -1;", "return x;", "{ found = i; break; }", "{ f = true; break; }", "continue;"])
        return f"if ({pick([test(), test(), test(), 'f', f'g && {test()}'])}) {how}"

    def other():
        return pick(
            [
                *("++n;", "n += 3;", "--n;", "++small;", f"int64_t unused = {number()};", f"assert({test()} || !f);"),
                *(f"if ({test()}) ++n;", "n ^= x;", "found = x;", f"if ({test()}) out.push_back(x);"),
            ]
        )

    parts = [pick([flag, flag, leave, leave, other])() for _ in range(pick([1, 2, 2, 3]))]
    parts.insert(pick(range(len(parts) + 1)), pick(["", f"out.push_back({number()});"]))
    body = " ".join(f"{{ {each} }}" for each in parts)
    return f"""int64_t run({PARAMETERS}) {{
bool f = {pick(["false", "false", "true", "a > 0"])}, g = {pick(["false", "true"])};
int64_t n = {pick(["0", "5"])}, at = 0, found = -1; uint8_t small = 254; SmallVector<int64_t> out;
{pick(["", "", "if (c != 1)"])} {head} {{ {start} {body} }}
{pick(["", "", "if (f) return -7;", "for (int64_t z : out) if (z == 3) return -9;"])}
uint64_t h = f + 2 * g + 4 * small;
for (int64_t z : {{n, at, found, int64_t(out.size()), uint64_t(c) < out.size() ? out[c] : 0}}) h = h * 31 + z;
return h;
}}"""
