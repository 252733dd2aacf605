// The real side of the differential test. Each line of the input is the number of a call and its arguments as text,
// with tabs between them. Each line of the output is what that call gave, as JSON.

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexAttrs.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"

#include <csetjmp>
#include <csignal>
#include <iostream>
#include <map>
#include <sys/resource.h>

using namespace mlir;
using namespace mlir::arith;
using mlir::index::IndexCmpPredicate, mlir::index::IndexCmpPredicateAttr, ub::PoisonAttr;

using Json = std::string;
using Call = Json (*)(const StringRef *arguments);

// What every call may use.
static MLIRContext *const context = new MLIRContext(MLIRContext::Threading::DISABLED);
static PatternRewriter rewriter(context);
static const Location loc = UnknownLoc::get(context);

template <class... T> static std::tuple<T...> tuple_of(T... parts) { return {parts...}; }

// Whether the verifier of a type or an attribute accepts some parameters. `get` asserts that it does.
template <class T, class... Parameters> static bool verifies(Parameters... parameters) {
  return succeeded(T::verifyInvariants([] { return emitError(loc); }, parameters...));
}

// `getNumElements` asserts this of each product on its way. It is true of a type that has no static shape.
static bool countsWithoutOverflow(ShapedType type) {
  int64_t count = 1;
  return !type || !type.hasStaticShape() ||
         llvm::none_of(type.getShape(), [&](int64_t size) { return llvm::MulOverflow(count, size, count); });
}

// Whether a type like `container` may have such elements.
static bool holds(ShapedType container, Type element) {
  return isa<VectorType>(container)   ? VectorType::isValidElementType(element)
         : isa<TensorType>(container) ? TensorType::isValidElementType(element)
                                      : BaseMemRefType::isValidElementType(element);
}

static bool isElementOf(Attribute number, ShapedType type) {
  if (auto complex = dyn_cast<ComplexType>(type.getElementType()))
    return isa<ArrayAttr>(number) && cast<TypedAttr>(cast<ArrayAttr>(number)[0]).getType() == complex.getElementType();
  return isa<IntegerAttr, FloatAttr>(number) && cast<TypedAttr>(number).getType() == type.getElementType();
}

template <class T, template <class...> class Template> constexpr bool isInstance = false;
template <template <class...> class Template, class... T> constexpr bool isInstance<Template<T...>, Template> = true;

//===- Arguments ----------------------------------------------------------===//

// One text is one object, so that an SSA value can be passed twice.
template <class T> static T parsedOnce(StringRef text, T (*read)(StringRef)) {
  static std::map<std::string, T> known;
  T &found = known[text.str()];
  if (!found && text != "null" && !(found = read(text)))
    llvm::report_fatal_error("cannot parse " + text);
  return found;
}

static Block &parseFunction(StringRef text) {
  auto read = [](StringRef text) { return parseSourceString(text, context).release(); };
  return parsedOnce<Operation *>(text, read)->getRegion(0).front();
}

// The last op of a function, but for those that only stand for other uses.
static Operation *lastOp(Block &body) {
  Operation *op = body.back().getPrevNode();
  return op && !op->isRegistered() ? op->getPrevNode() : op;
}

template <class T> static T parse(StringRef text) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<T>(std::stoull(text.str()));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::strtod(text.str().c_str(), nullptr);
  } else if constexpr (std::is_same_v<T, APInt>) {
    auto [value, width] = text.split(" : i");
    return APInt(256, value, 10).trunc(parse<unsigned>(width));
  } else if constexpr (std::is_same_v<T, APFloat>) {
    return parse<FloatAttr>(text).getValue();
  } else if constexpr (std::is_same_v<T, AffineMap>) {
    return parse<AffineMapAttr>(text).getValue();
  } else if constexpr (std::is_base_of_v<Type, T>) {
    return cast_if_present<T>(parsedOnce<Type>(text, [](StringRef text) { return parseType(text, context); }));
  } else if constexpr (std::is_base_of_v<Attribute, T>) {
    return cast_if_present<T>(parsedOnce<Attribute>(text, [](StringRef t) { return parseAttribute(t, context); }));
  } else if constexpr (std::is_same_v<T, Operation *>) {
    return lastOp(parseFunction(text));
  } else if constexpr (std::is_base_of_v<OpState, T>) {
    return cast<T>(parse<Operation *>(text));
  } else if constexpr (std::is_same_v<T, Value>) {
    Block &body = parseFunction(text);
    return lastOp(body) ? Value(lastOp(body)->getResult(0)) : Value(body.getArgument(0));
  } else if constexpr (std::is_same_v<T, OpFoldResult>) {
    return text.starts_with("func") ? T(parse<Value>(text)) : T(rewriter.getIndexAttr(parse<int64_t>(text)));
  } else {
    // It is never freed, since an ArrayRef does not own its items.
    auto *items = new SmallVector<typename T::value_type>;
    for (; !text.empty(); text = text.split(';').second)
      items->push_back(parse<typename T::value_type>(text.split(';').first));
    return *items;
  }
}

//===- Results ------------------------------------------------------------===//

static Json tagged(const char *tag, std::initializer_list<Json> parts) {
  return "{\"" + Json(tag) + "\": [" + llvm::join(parts, ", ") + "]}";
}

template <class T> static Json printed(T thing) {
  Json text, quoted = "\"";
  llvm::raw_string_ostream(text) << thing;
  for (char each : text)
    quoted += each == '"' ? "\\\"" : Json(1, each);
  return quoted + "\"";
}

template <class T> static Json show(T result) {
  if constexpr (std::is_same_v<T, bool>) {
    return result ? "true" : "false";
  } else if constexpr (std::is_same_v<T, LogicalResult>) {
    return show(succeeded(result));
  } else if constexpr (std::is_integral_v<T>) {
    return tagged("integer", {std::to_string(result), std::to_string(8 * sizeof(T)), show(std::is_signed_v<T>)});
  } else if constexpr (std::is_enum_v<T>) {
    return tagged("case", {std::to_string(static_cast<uint64_t>(result))});
  } else if constexpr (std::is_same_v<T, APSInt>) {
    return tagged("apsint", {show(APInt(result)), show(result.isUnsigned())});
  } else if constexpr (std::is_same_v<T, APInt>) {
    return tagged("apint", {llvm::toString(APInt(result), 10, false), std::to_string(result.getBitWidth())});
  } else if constexpr (std::is_same_v<T, double>) {
    return show(APFloat(result));
  } else if constexpr (std::is_same_v<T, APFloat>) {
    return tagged("apfloat", {show(result.bitcastToAPInt()),
                              std::to_string(APFloat::semanticsPrecision(result.getSemantics())),
                              std::to_string(APFloat::semanticsMaxExponent(result.getSemantics()))});
  } else if constexpr (std::is_base_of_v<Type, T>) {
    return result ? tagged("type", {printed(Type(result))}) : "null";
  } else if constexpr (std::is_base_of_v<Attribute, T>) {
    return result ? tagged("attribute", {printed(Attribute(result))}) : "null";
  } else if constexpr (std::is_same_v<T, AffineMap>) {
    return tagged("map", {printed(AffineMapAttr::get(result))});
  } else if constexpr (std::is_base_of_v<Value, T>) {
    if (!result)
      return "null";
    if (auto own = dyn_cast<OpResult>(Value(result)))
      return tagged("result", {std::to_string(own.getResultNumber()), show(own.getOwner())});
    return tagged("argument", {std::to_string(cast<BlockArgument>(Value(result)).getArgNumber()),
                               show(Type(result.getType()))});
  } else if constexpr (std::is_base_of_v<OpState, T>) {
    return show(result.getOperation());
  } else if constexpr (std::is_same_v<T, Operation *>) {
    if (Attribute constant; result && matchPattern(result, m_Constant(&constant)))
      return tagged("constant", {show(constant), show(result->getResult(0).getType())});
    return result ? tagged("op", {printed(result->getName()), show(result->getResultTypes()),
                                  show(result->getOperands())})
                  : "null";
  } else if constexpr (std::is_same_v<T, OpFoldResult>) {
    if (isa<Value>(result))
      return show(cast<Value>(result));
    auto literal = cast<IntegerAttr>(cast<Attribute>(result));
    return tagged("literal", {std::to_string(literal.getInt()), show(literal)});
  } else if constexpr (isInstance<T, std::optional> || isInstance<T, FailureOr>) {
    return result != std::nullopt ? show(*result) : "null";
  } else if constexpr (isInstance<T, std::tuple>) {
    auto joined = [](auto... parts) { return llvm::join(std::initializer_list<Json>{show(parts)...}, ", "); };
    return "[" + std::apply(joined, result) + "]";
  } else {
    Json items;
    for (auto item : result)
      items += (items.empty() ? "" : ", ") + show(item);
    return "[" + items + "]";
  }
}

//===- Surviving an abort -------------------------------------------------===//

static sigjmp_buf beforeTheCall;
// False while arguments are parsed, where an abort is a fault of the test.
static volatile bool isCalling;

[[noreturn]] static void aborted(const char *why) {
  if (isCalling)
    siglongjmp(beforeTheCall, 1);
  std::cerr << why << "\n";
  std::_Exit(1);
}

extern "C" void __assert_fail(const char *claim, const char *, unsigned, const char *) noexcept { aborted(claim); }

static Json outcome(Call call, const StringRef *arguments) {
  static Block built;
  built.clear();
  rewriter.setInsertionPointToEnd(&built);
  isCalling = false;
  if (sigsetjmp(beforeTheCall, /*savemask=*/false))
    return "\"aborts\"";
  Json result = call(arguments);
  if (sigsetjmp(beforeTheCall, /*savemask=*/false))
    return "\"builds invalid IR\"";
  // Not `mlir::verify`, since the operands come from other functions and so dominate nothing.
  WalkResult verified = built.walk<WalkOrder::PreOrder>([](Operation *op) {
    bool isValid = succeeded(op->getName().verifyInvariants(op)) && succeeded(op->getName().verifyRegionInvariants(op));
    return isValid ? WalkResult::advance() : WalkResult::interrupt();
  });
  return verified.wasInterrupted() ? "\"builds invalid IR\"" : result;
}

template <class... Dialects> static int serve(ArrayRef<Call> calls) {
  context->loadDialect<ArithDialect, func::FuncDialect, mlir::index::IndexDialect, ub::UBDialect, Dialects...>();
  context->allowUnregisteredDialects();
  context->getDiagEngine().registerHandler([](Diagnostic &error) { isCalling || std::cerr << error.str() << "\n"; });
  llvm::install_fatal_error_handler([](void *, const char *why, bool) { aborted(why); });
  // A call whose precondition no one has stated may ask for any amount of memory.
  const rlimit memory = {1 << 30, 1 << 30};
  setrlimit(RLIMIT_DATA, &memory);
  struct sigaction action = {};
  action.sa_handler = [](int signal) { aborted(strsignal(signal)); };
  action.sa_flags = SA_NODEFER;
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(signal, &action, nullptr);

  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  for (std::string line; std::getline(std::cin, line);) {
    SmallVector<StringRef> fields;
    StringRef(line).split(fields, '\t');
    std::cout << outcome(calls[parse<size_t>(fields[0])], fields.begin() + 1) << "\n";
  }
  std::cout.flush();
  std::_Exit(0);
}
