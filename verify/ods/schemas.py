"""Makes an op's schema from its record."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from verify.base.errors import RuleError, Unsupported
from verify.ir.schema import (
    Arity,
    AttributeSchema,
    AttributeType,
    CppPredicate,
    OpSchema,
    Relation,
    Sort,
    Tie,
    ValueSchema,
)
from verify.ods.attribute_types import attribute_type, default_text, says_more
from verify.ods.constraints import bare, split
from verify.ods.records import Record, Records

_TIES = {
    "AllTypesMatch": Tie.EQUAL,
    "AllElementTypesMatch": Tie.SAME_ELEMENT,
    "AllShapesMatch": Tie.SAME_SHAPE,
    "AllRanksMatch": Tie.SAME_RANK,
}
_TRANSFORMERS = {
    r"\$_self": Tie.EQUAL,
    r"cast<\w+>\(\$_self\)\.getElementType\(\)|getElementTypeOrSelf\(\$_self\)": Tie.ELEMENT_OF,
    r"(::)?getI1SameShape\(\$_self\)": Tie.I1_LIKE,
}
_NO_DEFAULT = ("", "nullptr", "std::nullopt")
_BUILTIN_WITHOUT_MODEL = ("TupleType", "NoneType", "FunctionType", r"quant::\w+")
IS_A = "isOfAClassWithoutModel"
"""Stands in a predicate for an `isa` that holds of no number, tensor, vector or memref."""


def op_name(op: Record) -> str:
    dialect = op["opDialect"]["name"]
    return f"{dialect}.{op['opName']}" if dialect else op["opName"]


def constraint_of(record: Record) -> Record:
    constraint: Record = record["constraint"] if record.is_a("OpVariable") else record
    return constraint


def traits_in(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        yield from traits_in(record["traits"]) if record.is_a("TraitList") else [record]


def _trait_name(trait: Record, records: Records) -> str:
    """A dialect's namesake of one of MLIR's traits keeps its namespace."""
    if not trait.is_a("NativeTrait"):
        return trait.name
    owners = [part for part in trait["cppNamespace"].split("::") if part not in ("", "mlir", "OpTrait")]
    namesakes = (each for each in records.instances_of("NativeTrait") if each["trait"] == trait["trait"])
    is_namesake = bool(owners) and any(bare(each["cppNamespace"]) == "OpTrait" for each in namesakes)
    return f"{owners[-1]}::{trait['trait']}" if is_namesake else bare(trait["trait"])


def _relation(trait: Record, variadic: Collection[str]) -> Relation | None:
    if tie := next((tie for name, tie in _TIES.items() if trait.is_a(name)), None):
        relation = Relation(tie, tuple(trait["values"]))
    elif trait.is_a("TypesMatchWith") and "std::equal_to" in trait["predicate"].condition:
        ties = (tie for pattern, tie in _TRANSFORMERS.items() if re.fullmatch(pattern, bare(trait["transformer"])))
        if (tie := next(ties, None)) is None:
            return None
        relation = Relation(tie, (trait["lhs"], trait["rhs"]))
    else:
        return None
    return None if any(name in variadic for name in relation.members) else relation


def _tests_without_model(records: Records) -> str:
    """A pattern for the `isa<...>` of each type that a dialect defines, and of the builtin types that have no model."""
    defined = (each for each in records.instances_of("TypeDef") if each["dialect"]["name"] != "builtin")
    own = (re.escape(bare(each["cppType"]).removeprefix("::")) for each in defined)
    classes = "|".join((*_BUILTIN_WITHOUT_MODEL, *own))
    return rf"(?:(?:::)?(?:llvm|mlir)::)?\bisa<(?:::)?(?:mlir::)?(?:{classes})>(?=\((?!\)))"


class SchemaReader:
    """For the ops of one file."""

    def __init__(self, records: Records, other_types: Mapping[str, str] | None = None) -> None:
        """`other_types` says which builtin types stand for those of other dialects, as `type_set` takes it."""
        self._infers_types, tests = records.has("InferTypeOpInterface"), _tests_without_model(records)
        self._tests_without_model = re.compile(tests)
        self._other_types = other_types or {rf"{tests}\(\$_self\)": ""}

    def _predicate(self, record: Record, parts: Sequence[Record] = ()) -> CppPredicate:
        """With `parts`, only those of its predicate."""
        whole = " && ".join(f"({each.condition})" for each in parts) or record["predicate"].condition
        text = self._tests_without_model.sub(IS_A, whole)
        return CppPredicate(record.get("summary") or "a predicate", text, record.location)

    def _value(self, record: Record, name: str) -> ValueSchema:
        if record.is_a("VariadicOfVariadic"):
            raise Unsupported(f"{name} is a list of lists, which has no model")
        arity = Arity.VARIADIC if record.is_a("Variadic") else Arity.OPTIONAL if record.is_a("Optional") else Arity.ONE
        types, rest = split(record["predicate"], self._other_types)
        is_of_dialect = (record.get("baseType") or record).is_a("DialectType")
        omits_types = is_of_dialect or bool(self._tests_without_model.search(record["predicate"].condition))
        return ValueSchema(name, types, arity, self._predicate(record, rest) if rest else None, omits_types)

    def _argument(self, record: Record, name: str, is_constant: bool) -> ValueSchema | AttributeSchema:
        if record.name == "UnitProp":
            return AttributeSchema(name, AttributeType(Sort.UNIT, "UnitProp"), is_optional=True)
        if record.is_a("Property"):
            raise Unsupported(f"{name} is a property, which has no model")
        if not record.is_a("Attr"):
            return self._value(record, name)
        type_, code = attribute_type(record, is_constant), record.get("defaultValue")
        default, is_optional = default_text(type_, code), bool(record["isOptional"] or code)
        predicate = self._predicate(record) if says_more(record, type_) else None
        says_absent = bare(code or "") in _NO_DEFAULT or (type_.sort is Sort.UNIT and code == "false")
        is_computed = default is None and type_.sort is not Sort.TEXT and not says_absent
        return AttributeSchema(name, type_, is_optional, default, predicate, code if is_computed else None)

    def schema(self, op: Record) -> OpSchema:
        if op["successors"].arguments:
            raise Unsupported("an op with successors has no model")
        listed = list(traits_in(op["traits"]))
        interfaces = [each for each in listed if each.is_a("InterfaceTrait")]
        traits = frozenset(
            _trait_name(each, op.records) for each in listed if each not in interfaces and not each.is_a("PredTrait")
        )
        named = [
            (constraint_of(record), name or f"operand{n}") for n, (record, name) in enumerate(op["arguments"].arguments)
        ]
        constant = (
            next((name for record, name in named if record.is_a("Attr")), None) if "ConstantLike" in traits else None
        )
        arguments = tuple(self._argument(record, name, name == constant) for record, name in named)
        results = tuple(
            self._value(constraint_of(record), name or f"result{n}")
            for n, (record, name) in enumerate(op["results"].arguments)
        )
        operands = [each for each in arguments if isinstance(each, ValueSchema)]
        variadic = [each.name for each in (*operands, *results) if each.arity is not Arity.ONE]
        related = {each: _relation(each, variadic) for each in listed if each.is_a("PredTrait")}
        relations = list(filter(None, related.values()))
        first = next((each.name for each in operands if each.arity is Arity.ONE), None)
        if (
            "SameOperandsAndResultType" in traits
            and self._infers_types
            and first
            and all(each.arity is Arity.ONE for each in results)
        ):
            # `mlir-tblgen` then has the op infer its types, and the verifier asks for exactly those.
            relations.append(Relation(Tie.EQUAL, (first, *(each.name for each in results))))
        namespace = (op.get("cppNamespace") or "").strip(":").removeprefix("mlir::")
        return OpSchema(
            op_name(op),
            "::".join(filter(None, (namespace, op.name.partition("_")[2] or op.name))),
            arguments,
            results,
            tuple(name for _, name in op["regions"].arguments),
            traits,
            frozenset(each.get("cppInterfaceName") or bare(each["trait"]) for each in interfaces),
            tuple(relations),
            tuple(self._predicate(trait) for trait, relation in related.items() if relation is None),
            bool(op.get("hasVerifier") or op.get("hasRegionVerifier")),
        )


Schemas = Mapping[str, OpSchema | str]
"""By the name of the op. A text says why it has none."""


def schemas_in(
    records: Records, is_wanted: Callable[[str], bool], other_types: Mapping[str, str] | None = None
) -> Schemas:
    reader, schemas = SchemaReader(records, other_types), dict[str, OpSchema | str]()
    for op in records.instances_of("Op"):
        if is_wanted(name := op_name(op)):
            try:
                schemas[name] = reader.schema(op)
            except (Unsupported, RuleError) as error:
                schemas[name] = str(error)
    return schemas
