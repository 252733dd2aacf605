"""Writes random functions on tiny types."""

from contextlib import contextmanager
from itertools import count

VECTOR, MASK, PAIR = "vector<3xi2>", "vector<3xi1>", "tensor<2xi2>"
DYNAMIC, STATIC, WINDOW = "memref<?xi2>", "memref<6xi2>", "memref<3xi2, strided<[{}], offset: ?>>"
CELL = "memref<1xi2>"
DECLARATIONS = f"func.func private @g(i2) -> i2\nfunc.func private @h({DYNAMIC})\n"

ASSOCIATIVE = ["addi", "muli", "andi", "ori", "xori", "minui", "maxsi"]
TOTAL = [*ASSOCIATIVE, "addi", "subi", "xori", "shli", "shrsi"]
DIVISIONS = ["divui", "floordivsi", "remsi"]

_SCALARS = "binary binary binary select branch"
_LOOPS = "binary binary select from_index index branch switch for_ for_ for_ while_ narrow_for"
_MEMORY = "load load store store store"
STATEMENTS = {
    "scalars": ("i2 i2", f"{_SCALARS} division tensor reduce"),
    "loops": ("i2 i2 index", f"{_LOOPS} division"),
    "calls": (f"i2 index {DYNAMIC}", "binary from_index branch for_ while_ call call call_on_memory load store"),
    "memory": (f"i2 index {DYNAMIC} {STATIC}", f"{_MEMORY} {_MEMORY} binary index branch for_ for_ window local size"),
    "buffers": ("i2 index", "allocate pick free peek peek poke poke from_index for_ for_"),
    "parallel": (f"i2 index {DYNAMIC} {STATIC}", f"{_MEMORY} binary from_index index parallel for_"),
    "vectors": (f"i2 index {VECTOR}", "lanewise lanewise mask blend shuffle insert extract reduction for_ from_index"),
    "masks": (f"i2 index {DYNAMIC} {STATIC}", "mask mask read read write write write lanewise extract for_ load store"),
}
"""The types of the arguments, and the kinds of statement."""
_NESTING = ("branch", "switch", "for_", "while_", "narrow_for", "parallel")


class _Writer:
    def __init__(self, rng, flavour):
        types, kinds = (each.split() for each in STATEMENTS[flavour])
        self._rng, self._kinds, self._names, self._depth = rng, kinds, count(), 0
        self._values = [(f"%a{number}", type_) for number, type_ in enumerate(types)]
        self._arguments, self._counters, self.lines = list(self._values), [], []

    def _name(self):
        return f"%v{next(self._names)}"

    def _define(self, text, type_=None):
        """With `type_`, later statements may use it."""
        self.lines.append(f"{(name := self._name())} = {text}")
        self._values += [(name, type_)] * bool(type_)
        return name

    def _constant(self, number, type_="index"):
        return self._define(f"arith.constant {number} : {type_}")

    def _value(self, type_):
        own = [name for name, each in self._values if each == type_]
        if own and self._rng.random() < 0.88:
            return self._rng.choice([own[-1], self._rng.choice(own)])
        if type_ == VECTOR:
            return self._define(f"vector.broadcast {self._value('i2')} : i2 to {VECTOR}")
        if type_ == CELL:
            return self.allocate()
        if type_ == MASK:
            return self._define(f"vector.create_mask {self._value('index')} : {MASK}")
        return self._constant(self._rng.choice([0, 1, 2] if type_ == "index" else [0, 1, -1, -2]), type_)

    def _place(self):
        if self._counters and self._rng.random() < 0.65:
            return self._rng.choice(self._counters)
        return self._value("index") if self._rng.random() < 0.4 else self._constant(self._rng.randrange(3))

    def _memref(self, is_contiguous=False):
        own = (each for each in self._values if each[1].startswith("memref"))
        return self._rng.choice([each for each in own if not (is_contiguous and "[2]" in each[1])])

    def _condition(self):
        type_ = self._rng.choice([each for _, each in self._values if each in ("i2", "index")])
        predicate = self._rng.choice(["eq", "ne", "ult", "slt", "sge"])
        other = self._constant(self._rng.choice([0, 1, 4, 5])) if type_ == "index" else self._value(type_)
        return self._define(f"arith.cmpi {predicate}, {self._value(type_)}, {other} : {type_}")

    def _operation(self, a, b, type_, names=TOTAL):
        name = self._rng.choice(names)
        flag = self._rng.choice([""] * 5 + [" overflow<nsw>", " overflow<nuw>"])
        return f"arith.{name} {a}, {b}{flag * (name in ('addi', 'subi', 'muli'))} : {type_}"

    def statements(self, count):
        for _ in range(count):
            kinds = [each for each in self._kinds if each not in _NESTING or self._rng.random() > 0.65 * self._depth]
            getattr(self, self._rng.choice(kinds))()

    @contextmanager
    def _region(self, head, arguments=(), counter=None):
        outer = list(self._values), list(self._counters)
        self.lines.append(f"{head} {{")
        self._values += arguments
        self._counters += [counter] * bool(counter)
        self._depth += 1
        self.statements(self._rng.randint(1, 3))
        yield
        self.lines.append("}")
        self._depth -= 1
        self._values, self._counters = outer

    def _yielding(self, head):
        with self._region(head):
            self.lines.append(f"scf.yield {self._value('i2')} : i2")

    def binary(self):
        self._define(self._operation(self._value("i2"), self._value("i2"), "i2"), "i2")

    def division(self):
        self._define(self._operation(self._value("i2"), self._value("i2"), "i2", DIVISIONS), "i2")

    def select(self):
        self._define(f"arith.select {self._condition()}, {self._value('i2')}, {self._value('i2')} : i2", "i2")

    def index(self):
        name = self._rng.choice(["addi", "addi", "subi", "muli", "minsi", "remui"])
        self._define(f"arith.{name} {self._value('index')}, {self._constant(self._rng.randint(1, 2))} : index", "index")

    def from_index(self):
        self._define(f"arith.index_cast {self._value('index')} : index to i2", "i2")

    def _pair(self):
        return self._define(f"tensor.from_elements {self._value('i2')}, {self._value('i2')} : {PAIR}")

    def tensor(self):
        splat = self._define(f"tensor.splat {self._value('i2')} : {PAIR}")
        result = self._define(self._operation(self._pair(), splat, PAIR, TOTAL + DIVISIONS))
        self._define(f"tensor.extract {result}[{self._constant(1)}] : {PAIR}", "i2")

    def reduce(self):
        init = self._define(f"tensor.splat {self._value('i2')} : tensor<i2>")
        body = f"(%e: i2, %s: i2) {{ %r = {self._operation('%s', '%e', 'i2')} linalg.yield %r : i2 }}"
        total = self._define(
            f"linalg.reduce ins({self._pair()} : {PAIR}) outs({init} : tensor<i2>) dimensions = [0] {body}"
        )
        self._define(f"tensor.extract {total}[] : tensor<i2>", "i2")

    def branch(self):
        self._yielding(f"{(result := self._name())} = scf.if {self._condition()} -> i2")
        self._yielding("else")
        self._values.append((result, "i2"))

    def switch(self):
        self._yielding(f"{(result := self._name())} = scf.index_switch {self._value('index')} -> i2 case 1")
        self._yielding("case 5")
        self._yielding("default")
        self._values.append((result, "i2"))

    def _bounds(self):
        lower = self._value("index") if self._rng.random() < 0.15 else self._constant(self._rng.choice([0, 0, 0, 1]))
        upper = self._value("index") if self._rng.random() < 0.7 else self._constant(self._rng.choice([0, 1, 3, 5, 6]))
        step = self._value("index") if self._rng.random() < 0.07 else self._constant(self._rng.choice([1, 1, 1, 2, 3]))
        return lower, upper, step

    def _for(self, bounds, counter_type, keyword=""):
        carried = [each for _, each in self._values if each in ("i2", VECTOR, CELL)]
        types = self._rng.choices(carried, k=self._rng.choice([0, 1, 1, 2]) or int("store" not in self._kinds))
        counter, result, arguments = self._name(), self._name(), [(self._name(), each) for each in types]
        head = "scf.for {}{} = {} to {} step {}".format(keyword, counter, *bounds)
        if types:
            inits = ", ".join(f"{name} = {self._value(each)}" for name, each in arguments)
            head = f"{result}:{len(types)} = {head} iter_args({inits}) -> ({', '.join(types)})"
        is_index = counter_type == "index"
        with self._region(head + " : i2" * (not is_index), [(counter, counter_type), *arguments], counter * is_index):
            if types:
                self.lines.append(f"scf.yield {', '.join(map(self._next, arguments))} : {', '.join(types)}")
        self._values += [(f"{result}#{number}", each) for number, each in enumerate(types)]

    def _next(self, argument):
        name, type_ = argument
        value = self._value(type_)
        is_plain = type_ == CELL or self._rng.random() < 0.4
        return value if is_plain else self._define(self._operation(name, value, type_))

    def for_(self):
        self._for(self._bounds(), "index")

    def narrow_for(self):
        bounds = self._value("i2"), self._value("i2"), self._constant(1, "i2")
        self._for(bounds, "i2", self._rng.choice(["", "unsigned "]))

    def while_(self):
        (lower, upper, _), (counter, value, result) = self._bounds(), (self._name() for _ in range(3))
        inits = f"{counter} = {lower}, {value} = {self._value('i2')}"
        self.lines.append(f"{result}:2 = scf.while ({inits}) : (index, i2) -> (index, i2) {{")
        goes_on = self._define(f"arith.cmpi slt, {counter}, {upper} : index")
        if self._rng.random() < 0.3:
            other = self._define(f"arith.cmpi ne, {value}, {self._value('i2')} : i2")
            goes_on = self._define(f"arith.andi {goes_on}, {other} : i1")
        self.lines.append(f"scf.condition({goes_on}) {counter}, {value} : index, i2 }}")
        start = len(self.lines)
        with self._region("do", [(counter, "index"), (value, "i2")], counter):
            following = self._define(f"arith.addi {counter}, {self._constant(self._rng.choice([1, 1, 2]))} : index")
            self.lines.append(f"scf.yield {following}, {self._next((value, 'i2'))} : index, i2")
        self.lines[start] += f" ^bb0({counter}: index, {value}: i2):"
        self._values += [(f"{result}#0", "index"), (f"{result}#1", "i2")]

    def parallel(self):
        counter, result = self._name(), self._name()
        head = "{} = scf.parallel ({}) = ({}) to ({}) step ({})".format(result, counter, *self._bounds())
        with self._region(f"{head} init ({self._value('i2')}) -> i2", [(counter, "index")], counter):
            body = f"^bb0(%p: i2, %q: i2): %r = arith.{self._rng.choice(ASSOCIATIVE)} %p, %q : i2"
            self.lines.append(f"scf.reduce({self._value('i2')} : i2) {{ {body} scf.reduce.return %r : i2 }}")
        self._values.append((result, "i2"))

    def call(self):
        self._define(f"func.call @g({self._value('i2')}) : (i2) -> i2", "i2")

    def call_on_memory(self):
        self.lines.append(f"func.call @h({self._memref()[0]}) : ({DYNAMIC}) -> ()")

    def load(self):
        name, type_ = self._memref()
        self._define(f"memref.load {name}[{self._place()}] : {type_}", "i2")

    def store(self):
        name, type_ = self._memref()
        self.lines.append(f"memref.store {self._value('i2')}, {name}[{self._place()}] : {type_}")

    def size(self):
        name, type_ = self._memref()
        self._define(f"memref.dim {name}, {self._constant(0)} : {type_}", "index")

    def window(self):
        (name, whole), stride = self._rng.choice(self._arguments[-2:]), self._rng.choice([1, 1, 2])
        type_ = WINDOW.format(stride)
        self._define(f"memref.subview {name}[{self._place()}] [3] [{stride}] : {whole} to {type_}", type_)

    def local(self):
        name = self._define(f"memref.alloca() : {STATIC}", STATIC)
        self.lines.append(f"linalg.fill ins({self._value('i2')} : i2) outs({name} : {STATIC})")

    def allocate(self):
        name = self._define(f"memref.{self._rng.choice(['alloc', 'alloc', 'alloc', 'alloca'])}() : {CELL}", CELL)
        self.lines.append(f"memref.store {self._value('i2')}, {name}[{self._constant(0)}] : {CELL}")
        return name

    def pick(self):
        self._define(f"arith.select {self._condition()}, {self._value(CELL)}, {self._value(CELL)} : {CELL}", CELL)

    def free(self):
        """An earlier buffer is seldom used after this, and never freed in a loop."""
        name = self.allocate() if self._depth else self._value(CELL)
        self.lines.append(f"memref.dealloc {name} : {CELL}")
        if self._rng.random() < 0.8:
            self._values.remove((name, CELL))

    def peek(self):
        self._define(f"memref.load {self._value(CELL)}[{self._constant(0)}] : {CELL}", "i2")

    def poke(self):
        self.lines.append(f"memref.store {self._value('i2')}, {self._value(CELL)}[{self._constant(0)}] : {CELL}")

    def lanewise(self):
        self._define(self._operation(self._value(VECTOR), self._value(VECTOR), VECTOR), VECTOR)

    def mask(self):
        if self._rng.random() < 0.3:
            self._define(f"arith.cmpi ult, {self._value(VECTOR)}, {self._value(VECTOR)} : {VECTOR}", MASK)
        elif self._rng.random() < 0.3:
            self._define(f"vector.constant_mask [{self._rng.randrange(4)}] : {MASK}", MASK)
        else:
            left = self._define(f"arith.subi {self._value('index')}, {self._place()} : index")
            self._define(f"vector.create_mask {left} : {MASK}", MASK)

    def blend(self):
        operands = ", ".join(map(self._value, (MASK, VECTOR, VECTOR)))
        self._define(f"arith.select {operands} : {MASK}, {VECTOR}", VECTOR)

    def shuffle(self):
        lanes = self._rng.choices(range(-1, 6), k=3)
        self._define(
            f"vector.shuffle {self._value(VECTOR)}, {self._value(VECTOR)} {lanes} : {VECTOR}, {VECTOR}", VECTOR
        )

    def insert(self):
        operands = f"{self._value('i2')}, {self._value(VECTOR)}[{self._place()}]"
        self._define(f"vector.insert {operands} : i2 into {VECTOR}", VECTOR)

    def extract(self):
        self._define(f"vector.extract {self._value(VECTOR)}[{self._place()}] : i2 from {VECTOR}", "i2")

    def reduction(self):
        kind = self._rng.choice(["add", "mul", "xor", "minui", "maxsi"])
        self._define(f"vector.reduction <{kind}>, {self._value(VECTOR)} : {VECTOR} into i2", "i2")

    def _transfer_options(self):
        return self._rng.choice(["", f", {self._value(MASK)}"]) + self._rng.choice(["", "", " {in_bounds = [true]}"])

    def read(self):
        (name, type_), kind = self._memref(is_contiguous=True), self._rng.randrange(5)
        place = f"{name}[{self._place()}]"
        if kind == 0:
            text = f"vector.load {place} : {type_}, {VECTOR}"
        elif kind < 3:
            operands = f"{place}, {self._value(MASK)}, {self._value(VECTOR)}"
            text = f"vector.maskedload {operands} : {type_}, {MASK}, {VECTOR} into {VECTOR}"
        else:
            text = f"vector.transfer_read {place}, {self._value('i2')}{self._transfer_options()} : {type_}, {VECTOR}"
        self._define(text, VECTOR)

    def write(self):
        (name, type_), kind = self._memref(is_contiguous=True), self._rng.randrange(5)
        place, vector = f"{name}[{self._place()}]", self._value(VECTOR)
        if kind == 0:
            text = f"vector.store {vector}, {place} : {type_}, {VECTOR}"
        elif kind < 3:
            text = f"vector.maskedstore {place}, {self._value(MASK)}, {vector} : {type_}, {MASK}, {VECTOR}"
        else:
            text = f"vector.transfer_write {vector}, {place}{self._transfer_options()} : {VECTOR}, {type_}"
        self.lines.append(text)

    def function(self, flavour):
        self.statements(self._rng.randint(0, 1))
        if flavour == "buffers":
            self.allocate()
            self.for_()
            self.statements(self._rng.randint(0, 2))
            self.peek()
        elif loop := {"loops": self.for_, "parallel": self.parallel}.get(flavour):
            loop()
            self.statements(self._rng.randint(0, 1))
        else:
            self.statements(self._rng.randint(2, 3))
        results = [each for each in self._values if each[1] in ("i2", VECTOR)][-2:]
        names, types = map(", ".join, zip(*results, strict=True))
        arguments, lines = ", ".join(map(": ".join, self._arguments)), [*self.lines, f"return {names} : {types}"]
        return "\n".join([f"func.func @f({arguments}) -> ({types}) {{", *lines, "}\n"])


def random_program(rng, flavour):
    return DECLARATIONS * (flavour == "calls") + _Writer(rng, flavour).function(flavour)
