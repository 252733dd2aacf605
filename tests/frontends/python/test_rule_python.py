"""Ordinary Python that could get a wrong rule proved. Each use is followed rightly, or is an error that says why."""

import py_compile
import textwrap
import zipfile

import pytest
from support import ROOT, first, tool, verify, verify_json, write_rules

from verify.frontends.rules.judge import Judge
from verify.run.loader import RuleFile, loaded_once

IMPORTS = """
import builtins, collections, contextlib, contextvars, copy, dataclasses, datetime, enum, functools, importlib.util
import io, itertools, json, logging, math, operator, os, pathlib, pickle, pprint, random, re, runpy, sys, time, types
"""
RULE = """
@fold("arith.addi", name={name!r})
def rule(op):
    if op.lhs.type != op.type or op.rhs.type != op.type:
        return None
    return op.lhs if is_zero(op.rhs) else op.rhs if condition(op) else None
"""
"""addi(x, 0) -> x is right, and addi(x, y) -> y is wrong. So it is proved only if `condition` is never seen to hold."""


def source(body, top="", name="rule"):
    body = body if "return " in body else f"return {body}"
    return f"{IMPORTS}{top}\ndef condition(op):\n{textwrap.indent(body, '    ')}\n{RULE.format(name=name)}"


def outcome(body, top=""):
    result = first(source(body, top))
    return result.reason if result.verdict == "error" else result.verdict


def test_no_wrong_rule_of_a_whole_file_is_proved():
    status, found = verify_json("check", ROOT / "tests" / "escapes" / "own" / "escapes.py", "-j1")
    errors = {each["name"]: each["reason"] for each in found if each["verdict"] != "refuted"}
    causes = {"f-string": TEXT, "str-in-variable": TEXT, "method-with-state": "a list method", "operator-is": "`is`"}
    assert (status, len(found), errors.keys()) == (2, 11, causes.keys())
    assert all(cause in errors[name] for name, cause in causes.items())


IS_MUL = "(op.lhs.defining_op('arith.muli') is not None)"
TEXT, KEY, CLASS = "cannot have the text of this", "cannot be a key", "bypasses forking; use `isa`"

REFUSED = {
    "f'{op.type}' == 'i32'": f"{TEXT} Type",
    "name = str(op.type)\nreturn name == 'i32'": f"{TEXT} Type",
    "'%s' % op.type == 'i32'": TEXT,
    "'{}'.format(op.type).startswith('i3')": TEXT,
    "format(op.type, '>4') == ' i32'": TEXT,
    "repr(op.lhs) == repr(op.rhs)": f"{TEXT} Value",
    "'muli' in str([op])": f"{TEXT} Operation",
    "op.type.is_integer and f'{op.type.width}' == '32'": f"{TEXT} Int64",
    "op.type.is_vector and str(op.type.shape) == '[4]'": f"{TEXT} SmallVector",
    "op.type.is_vector and '4' in list(op.type.shape.map(str))": f"{TEXT} Int64",
    "(c := op.rhs.constant) is not None and '7' in ascii(c)": f"{TEXT} Attribute",
    "(c := constant_int(op.rhs)) is not None and str(c) == '7'": f"{TEXT} APInt",
    "str(op.type.is_vector) == 'True'": f"{TEXT} Bool",
    "str(op.overflow_flags) == 'nsw'": f"{TEXT} OverflowFlags",
    "'i32' in pprint.pformat(op.type)": TEXT,
    "'i32' in json.dumps(op.type, default=str)": TEXT,
    "'i32' in str(ValueError(op.type))": TEXT,
    "print(op.type, file=(out := io.StringIO()))\nreturn 'i32' in out.getvalue()": TEXT,
    "with contextlib.redirect_stdout(out := io.StringIO()): print(op.type)\nreturn 'i32' in out.getvalue()": TEXT,
    "log = logging.Logger('own')\nlog.addHandler(logging.StreamHandler(out := io.StringIO()))\n"
    "log.error('%s', op.type)\nreturn 'i32' in out.getvalue()": TEXT,
    "pickle.dumps(op.lhs) == pickle.dumps(op.rhs)": "cannot be pickled",
    "op.type.name == 'i32'": "`.name` is the engine's own",
    "op.lhs.name == op.rhs.name": "`.name` is the engine's own",
    "op.lhs.producer is not None": "`.producer` is the engine's own",
    "op.type.is_integer and op.type.width.value.is_constant": "`.is_constant` is the engine's own",
    "op.fields.update(lhs=op.rhs)": "`.fields` is the engine's own",
    "class C:\n    flag = property(lambda _: op.type.is_vektor)\nreturn hasattr(C(), 'flag')": "is_vektor",
    "op.lhs._alias is not None": "`._alias` is the engine's own",
    "vars(op.lhs) == vars(op.rhs)": "`vars` bypasses",
    "len({op.lhs, op.rhs}) == 1": f"Value {KEY}",
    "{I1: True}.get(op.type, False)": f"Type {KEY}",
    "op.type.is_integer and op.type.width in {8, 16}": f"Int64 {KEY}",
    "op.type.element in {I1.element}": KEY,
    "op.type.element == I1.element": "`==` is not modelled for this Element",
    "op.lhs is op.rhs": "`is` bypasses",
    "op.type.is_vector is True": "`is` bypasses",
    "op.lhs is op.rhs is not None": "`is` bypasses",
    "operator.is_(op.lhs, op.rhs)": "`is` bypasses",
    "not functools.partial(operator.is_not, op.lhs)(op.rhs)": "`is` bypasses",
    "any(map({'same': operator.is_}['same'], [op.lhs], [op.rhs]))": "`is` bypasses",
    "address = id\nreturn address(op.lhs) == address(op.rhs)": "`id` bypasses",
    "len(set(map(builtins.id, (op.lhs, op.rhs)))) == 1": "`id` bypasses",
    "kind = type\nreturn kind(op.rhs) == Attribute": CLASS,
    "Attribute in map(type, [op.rhs])": CLASS,
    "test = isinstance\nreturn test(op.rhs, Attribute)": CLASS,
    "op.rhs.__class__ == Attribute": "`.__class__`",
    "getattr(op.rhs, '__class__') == Attribute": "`.__class__`",
    "operator.attrgetter('rhs.__class__')(op) == Attribute": "`.__class__`",
    "f = functools.singledispatch(lambda x: False)\nf.register(Attribute, lambda x: True)\nreturn f(op.rhs)": CLASS,
    "hasattr(op.lhs, 'rhs')": CLASS,
    "getattr(op.type, 'is_vektor', False)": "a default for `.is_vektor`",
    "getattr(op, 'overflow_flag', None)": "no op has `.overflow_flag`",
    "match op.rhs:\n    case Attribute(): return True": "this `case`",
    "match (op.type.is_vector, 1):\n    case (True, _): return True": "this `case`",
    "match op.type.is_vector and op.type.shape:\n    case [_, _]: return True": "this `case`",
    "eval('op.lhs is op.rhs')": "`is` bypasses",
    "exec(compile('same = a is b', 'text', 'exec'), own := {'a': op.lhs, 'b': op.rhs})\nreturn own['same']": "`is`",
    "try: return op.type == 'i32'\nexcept TypeError: return False": "a type is compared with str",
    "try: return op.type.is_vektor\nexcept AttributeError: return False": "is_vektor",
    "try: return op.type.is_integer and op.type.width >> 5\nexcept Exception: return False": "unsupported operand",
    "try: return is_won(op.rhs)\nexcept Exception: return False": "NameError",
    "try: return str(op.type) == 'i32'\nexcept: return False": TEXT,
    "try: op.lhs.defining_op('arith.mul')\nfinally: return False": 'unknown op "arith.mul"',
    "with contextlib.suppress(Exception): return op.lhs.defining_op('arith.mul')": 'unknown op "arith.mul"',
    "with contextlib.suppress(Exception), op.lhs.defining_op('arith.mul'): return True": 'unknown op "arith.mul"',
    "try: when(op.type.is_vector, lambda: {}['size'], 0)\nexcept KeyError: return False\nreturn True": "KeyError",
    "not list(map(lambda _: when(op.type.is_vector, iter(()).__next__, 0), [1])) == []": "StopIteration",
    "random.random() < 1e-9": "`random` gives another answer",
    "random.Random().randrange(10**9) == 0": "`randrange` gives another answer",
    "time.time() < 0": "`time` gives another answer",
    "datetime.datetime.now().year < 2000": "`now` gives another answer",
    "op.lhs.seen = True\nreturn False": "cannot set `.seen`",
    "setattr(math, 'seen', True)": "cannot set `.seen`",
    "Type.seen = True\nreturn False": "cannot set `.seen`",
}


@pytest.mark.parametrize("body", REFUSED)
def test_what_would_bypass_forking_is_an_error_that_says_so(body):
    assert REFUSED[body] in outcome(body)


@pytest.mark.parametrize(
    "body",
    [
        "op.type == integer_type(32)",
        "op.lhs in [op.rhs]",
        "op.type in (I1, INDEX)",
        "op.type.is_integer and op.type.width in range(8, 10)",
        "op.type.is_integer and int(op.type.width == 8 and op.type.width) in {8, 16}",
        "[op.lhs].count(op.rhs) == 1",
        "copy.deepcopy([op.lhs]) == [copy.copy(op.rhs)]",
        f"not ~{IS_MUL}",
        f"not operator.invert({IS_MUL})",
        f"not all(map(operator.inv, [{IS_MUL}]))",
        f"not {IS_MUL}.__invert__()",
        f"not bool.__invert__({IS_MUL})",
        f'not eval("~{IS_MUL}")',
        "match op.type.is_integer and op.type.width:\n    case 32: return True",
        "getattr(op, 'exact', True) and hasattr(op, 'overflow_flags')",
        "try: return op.lhs.defining_op('arith.muli').lhs == op.rhs and False\nexcept AttributeError: return False",
        "try: op.type.width\nfinally: return False",
    ],
)
def test_what_can_be_followed_is_refuted(body):
    assert outcome(body) == "refuted"


STATE = {
    "list": ("state = []", "state.append(1)"),
    "nested dict": ("state = ({'a': {}},)", "state[0]['a'].update(b=1)"),
    "key of a dict": ("state = {'a': 1}", "state.update(b=state.pop('a', 1))"),
    "set": ("state = set()", "state.add(1)"),
    "deque": ("state = collections.deque([1], maxlen=1)", "state.append(2)"),
    "counter": ("state = collections.Counter()", "state.update('a')"),
    "bytearray": ("state = bytearray(1)", "state.__setitem__(0, 1)"),
    "text buffer": ("state = io.StringIO()", "state.write('a')"),
    "namespace": ("state = types.SimpleNamespace(n=0)", "setattr(state, 'n', 1)"),
    "instance": ("class C:\n    def note(self): self.n = 1\nstate = C()", "state.note()"),
    "slot": ("class C:\n    __slots__ = ('n',)\n    def __call__(self): self.n = 1\nstate = C()", "state()"),
    "frozen dataclass": (
        "@dataclasses.dataclass(frozen=True)\nclass C:\n    seen: list\nstate = C([])",
        "state.seen.append(1)",
    ),
    "class": ("class C:\n    n = 0\n    @classmethod\n    def note(cls): cls.n += 1", "C.note()"),
    "base class": ("class B:\n    seen = []\nclass C(B): pass\nstate = C()", "state.seen.append(1)"),
    "function attribute": ("def note(): note.n = 1", "note()"),
    "default argument": ("def note(*, seen=[]): seen.append(1)", "note()"),
    "closure": (
        "def make(n=0):\n    def note():\n        nonlocal n\n        n += 1\n    return note\nf = make()",
        "f()",
    ),
    "new global": ("def note():\n    global calls\n    calls = 1", "note()"),
    "globals()": ("def note(): globals()['calls'] = 1", "note()"),
    "eval": ("seen = []\ndef note(): eval('seen.append(1)')", "note()"),
    "computed name": ("seen = []\ndef do_1(): seen.append(1)\ndef note(n): globals()[f'do_{n}']()", "note(1)"),
    "partial": ("note = functools.partial(list.append, [])", "note(1)"),
    "iterator": ("state = iter([1] * 99)", "next(state)"),
    "enumerate": ("state = enumerate(range(99))", "next(state)"),
    "count": ("state = itertools.count()", "next(state)"),
    "cycle": ("state = itertools.cycle([True, False])", "next(state)"),
    "generator": ("state = (0 for _ in range(99))\nnext(state)", "next(state)"),
    "context variable": ("state = contextvars.ContextVar('n')", "state.set(1)"),
    "cached list": ("@functools.cache\ndef seen(): return []", "seen().append(1)"),
    "context manager": (
        "seen = []\n@contextlib.contextmanager\ndef f():\n    seen.append(1)\n    yield",
        "f().__enter__()",
    ),
}


@pytest.mark.parametrize("kind", STATE)
def test_a_callback_cannot_leave_state_behind(kind):
    setup, change = STATE[kind]
    body = f"when(op.type.is_vector, lambda: [{change}] and 0, 0)\nreturn False"
    reason = outcome(body, setup) if kind in ("eval", "computed name") else outcome(f"{setup}\n{body}")
    assert "a function given to `when`" in reason or (kind == "cached list" and "`seen()`" in reason)


@pytest.mark.parametrize("kind", STATE)
def test_a_run_cannot_leave_state_behind(kind):
    setup, change = STATE[kind]
    assert "which outlives it" in outcome(f"{change}\nreturn False", setup)


SIZES = """
class Sizes:
    def __init__(self): self.seen = []
    def note(self, size): return self.seen.append(size) or size
"""
CONSTANTS = "if (found := elements(op.lhs, op.rhs)) is None: return False\n"


@pytest.mark.parametrize(
    "body",
    [
        "sizes = Sizes()\nreturn op.type.is_ranked_tensor and op.type.shape.map(sizes.note) and len(sizes.seen) == 2",
        "sizes = Sizes()\nreturn op.type.is_ranked_tensor and op.type.shape.any(lambda n: sizes.note(n) < -1)",
        "return SmallVector([Sizes()]).all(lambda sizes: sizes.note(True)) and False",
        "when(op.type.is_vector, lambda: SHARED.append(1) or 0, 0)\nSHARED.clear()\nreturn False",
        CONSTANTS + "sizes = Sizes()\nfound.map(lambda a, b: sizes.note(a), op.type)\nreturn False",
        CONSTANTS + "seen = SmallVector()\nfound.any(lambda a, b: seen.push_back(1) or True)\nreturn seen.size == 2",
    ],
)
def test_no_kind_of_callback_leaks(body):
    assert "a function given to `when`, a list method or a constant folder" in outcome(body, f"SHARED = []\n{SIZES}")


def test_the_state_that_a_run_leaves_is_named(monkeypatch):
    monkeypatch.setenv("SEEN", "no")
    assert "`SIZES`" in outcome("SIZES.push_back(1)\nreturn False", "SIZES = SmallVector()")
    assert "`os.environ`" in outcome("os.environ.update(SEEN='yes')")


@pytest.mark.parametrize("change", ["extra[0] = 0", "extra = [0]"])
def test_a_folder_cannot_read_a_variable_that_changes_afterwards(change):
    body = "    extra = [1]\n    folded = fold_constants((op.lhs, op.rhs), lambda a, b: a + b + extra[0])\n"
    result = first(f'@fold("arith.addi")\ndef rule(op):\n{body}    {change}\n    return folded')
    assert (result.verdict, "changes afterwards" in result.reason) == ("error", True)


def test_a_cache_hides_no_fork_and_no_precondition():
    top = "@functools.lru_cache(maxsize=8)\ndef is_old(): return bool(release_in(19))"
    assert outcome("not is_old()", top) == "refuted"
    body = "width = functools.cache(lambda: op.type.width)\nwhen(op.type.is_integer, width, 0)\nreturn width() < 0"
    assert outcome(body) == "refuted"


HARMLESS = {
    "print(op.type, f'{op.lhs} of {op.type!r}', file=sys.stderr)": "",
    "logging.getLogger('rules').debug('%s', op.type)": "",
    "LOG.debug('%s', op.type) or str(HERE / 'a') is None or NAME.match('a') is None": (
        "LOG, HERE, NAME = logging.getLogger('rules'), pathlib.Path('a') / 'b', re.compile('a')"
    ),
    "table('a')['a'] == 2 or has_bits(op.type) & False": (
        "@functools.cache\ndef table(key): return {key: 1}\n@functools.cache\ndef has_bits(t): return t.is_integer"
    ),
    "isinstance(op.name, int) or type(op.name) is not str or op.lhs is MISSING": "MISSING = object()",
    "Kind.A | Kind.B is Kind.A or Kind(1) is not Kind.A": "class Kind(enum.Flag):\n    A, B = 1, 2",
    "seen = []\nfor value in (op.lhs, op.rhs): seen.append(value)\nreturn len(seen) == 3": "",
    "kept = SmallVector()\nwhen(op.type.is_vector, lambda: kept.push_back(1) or 0, 0)\nreturn kept.size > 1": "",
    "when(op.type.is_vector, lambda: sum(n for n in Pair(1, 2).parts()), 0) > 3": (
        "@dataclasses.dataclass\nclass Pair:\n    a: int\n    b: int\n"
        "    def parts(self): return list(dataclasses.astuple(self))"
    ),
    "try: return {}[op.name]\nexcept KeyError: return False": "",
    "match (op.lhs, op.name):\n    case (_, 'arith.subi'): return True": "",
    "os.environ.get('NO_SUCH_VARIABLE')": "",
}


@pytest.mark.parametrize("body", HARMLESS)
def test_harmless_python_is_left_alone(body):
    assert outcome(body, HARMLESS[body]) == "proved"


def test_print_shows_the_text_of_a_counterexample(capfd):
    assert outcome("print(f'at {op.type}', op.lhs)\nreturn True") == "refuted"
    assert {"at <Type> <Value>", "at i8 <Value>"} <= set(capfd.readouterr().out.splitlines())


def test_a_range_of_operands_is_false_when_it_is_empty():
    text = '@fold("tensor.from_elements")\ndef rule(op):\n    return None if op.elements else op.elements[0]'
    assert first(text).verdict == "refuted"


HELPER = """
seen = []
def not_mul(value): return ~(value.defining_op("arith.muli") is not None)
def same(a, b): return a is b
def first_operand(op): return op.lhs
"""
WAYS = {
    "sibling folder": "sys.path.append(f'{HERE}/common'); import shared",
    "installed package": "sys.path.append(f'{HERE}/site-packages'); import package.shared as shared",
    "by path": "spec = importlib.util.spec_from_file_location('attrs', f'{HERE}/common/shared.py')\n"
    "spec.loader.exec_module(shared := importlib.util.module_from_spec(spec))",
    "runpy": "shared = types.SimpleNamespace(**runpy.run_path(f'{HERE}/common/shared.py'))",
    "exec": "shared = types.ModuleType('any'); exec(open(f'{HERE}/common/shared.py').read(), vars(shared))",
    "archive": "sys.path.append(f'{HERE}/helpers.zip'); import shared",
}


def results(path):
    """One for each rule, as a worker takes them in a row."""
    file = RuleFile(path, path.name)
    yield from loaded_once(file).errors
    for number, info in enumerate(loaded_once(file).infos):
        loaded = loaded_once(file)
        yield next(Judge(loaded.rules[number], info, ops=loaded.registry).results())


@pytest.fixture
def folders(tmp_path):
    for name in ("common/shared.py", "site-packages/package/shared.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(HELPER)
        py_compile.compile(tmp_path / name)
    with zipfile.ZipFile(tmp_path / "helpers.zip", "w") as archive:
        archive.writestr("shared.py", HELPER)
    (tmp_path / "own").mkdir()
    return tmp_path


@pytest.mark.parametrize("way", WAYS)
def test_a_helper_is_held_to_the_same_however_it_is_loaded(folders, way):
    conditions = [
        "not shared.not_mul(op.lhs)",
        "shared.same(op.lhs, op.rhs)",
        "shared.seen.append(1)",
        "len(shared.seen) > 0",
        "shared.first_operand(op.lhs.defining_op('arith.muli')) and False",
    ]
    rules = [RULE.format(name=f"r{n}").replace("condition(op)", f"({each})") for n, each in enumerate(conditions)]
    text = f"{IMPORTS}HERE = {str(folders)!r}\n{WAYS[way]}{''.join(rules)}"
    inverted, same, writer, reader, null = results(write_rules(folders / "own" / "rules.py", text))
    assert (inverted.counterexample.kind, null.counterexample.kind) == ("miscompile", "crash")
    assert "`is` bypasses" in same.reason
    assert str(same.error_location).endswith("shared.py:4") or way == "exec"
    # The next rule in the worker gets the file as it was loaded.
    assert ("which outlives it" in writer.reason, reader.verdict) == (True, "proved")


def test_a_helper_without_source_is_refused(folders):
    py_compile.compile(folders / "common" / "shared.py", folders / "own" / "shared.pyc")
    write_rules(folders / "own" / "rules.py", source("not shared.not_mul(op.lhs)", "import shared"))
    assert "shared has no source" in next(results(folders / "own" / "rules.py")).reason


@pytest.mark.parametrize(
    "way",
    [
        "from shared import seen",
        "seen = importlib.import_module('shared').seen",
        "import shared as m\nheld = getattr(m, 'SEEN'.lower())",
    ],
)
def test_state_in_a_helper_that_is_imported_late(folders, way):
    name = "held" if "held" in way else "seen"
    body = f"{way}\n{name} or {name}.append(1)\nreturn False"
    write_rules(folders / "common" / "rules.py", source(body))
    assert "`seen`" in next(results(folders / "common" / "rules.py")).reason


def test_a_library_can_be_used(tmp_path):
    top = "import jsonschema\njsonschema.validate({'a': 1}, {'type': 'object'})"
    assert verify_json("check", write_rules(tmp_path / "rules.py", source("False", top)))[0] == 0


ACME = (ROOT / "tests" / "cases" / "declared-ops" / "acme.py").read_text()
MEANING = "    def meaning(self, rewriter, lhs, rhs):\n"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("if f'{lhs.type}' == 'i7': return lhs", TEXT),
        ("DistanceOp.calls = 1", "a run changes `DistanceOp`"),
        ("self.seen = []; when(~self.is_signed, lambda: self.seen.append(1) or 0, 0)", "a function given to `when`"),
    ],
)
def test_the_meaning_of_an_op_is_rule_code(tmp_path, line, reason):
    write_rules(tmp_path / "acme.py", ACME.replace(MEANING, f"{MEANING}        {line}\n"))
    assert reason in next(results(tmp_path / "acme.py")).reason


@pytest.mark.compiler
def test_so_is_an_op_that_a_function_has(tmp_path):
    write_rules(tmp_path / "acme.py", ACME.replace(MEANING, f"{MEANING}        if str(lhs.type) == 'i7': return lhs\n"))
    before, after = (ROOT / "tests" / "cases" / "declared-ops" / f"{name}.mlir" for name in ("before", "after"))
    done = verify("tv", before, after, "--ops", tmp_path / "acme.py", "--mlir-opt", tool("mlir-opt-22"))
    assert (done.returncode, TEXT in done.stdout) == (2, True)


def test_the_message_of_a_verifier_may_show_a_type(tmp_path):
    text = ACME.replace('"needs one type"', 'f"needs one type, such as {self.type}"')
    assert next(results(write_rules(tmp_path / "acme.py", text))).verdict == "proved"


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("body", "reason"), [("'?' not in f'{type_}'", TEXT), ("seen.append(1) or True", "a run changes `seen`")]
)
def test_a_native_is_rule_code(tmp_path, body, reason):
    write_rules(tmp_path / "natives.py", f"seen = []\n@native('isStatic')\ndef is_static(type_):\n    return {body}")
    (tmp_path / "zero.pdll").write_text(
        "Constraint isStatic(type: Type);\nPattern P => replace op<arith.andi>(x: Value<type: isStatic>, x) with x;\n"
    )
    tool("mlir-pdll-22")
    [result] = verify_json("check", "zero.pdll", "natives.py", "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)[1]
    assert reason in result["reason"]
