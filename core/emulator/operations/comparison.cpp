#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"
#include "core/emulator/operations/relation.h"

namespace warpdesk::emulator::operations {
namespace {

struct ComparisonMode {
    Relation relation;
    bool flushes = false;
    FloatFormat format;
    bool isPacked = false;
    quint8 combination = 0b1010; ///< The result for each value of (comparison + 2 * predicate operand).
    Type result = Type::Pred;
};

template <typename Number>
Predicate compareNumbers(ComparisonMode mode, Number a, Number b) {
    return static_cast<Predicate>(mode.relation.holds(a, b));
}

Predicate compareFlushed(ComparisonMode mode, float a, float b) {
    return compareNumbers(mode, flushed(a), flushed(b));
}

/// The upper halves' outcome is bit 1.
Predicate compareHalves(ComparisonMode mode, quint64 a, quint64 b) {
    const auto value = [&](quint64 bits) {
        return mode.format.widen(mode.flushes ? mode.format.flush(bits & 0xffff) : bits & 0xffff);
    };
    const quint32 upper = mode.isPacked ? mode.relation.holds(value(a >> 16), value(b >> 16)) : 0;
    return static_cast<Predicate>(mode.relation.holds(value(a), value(b)) | upper << 1);
}

/// Turns the outcomes of the comparisons into the results of set, or of a setp that has more to do.
void deliverOutcomes(const Operation& operation, Lanes* const* results, const Lanes* const* sources,
                     const Lanes& outcomes) {
    const auto mode = modeOf<ComparisonMode>(operation);
    const quint64 truth = isFloat(mode.result) ? formatOf(mode.result).one() : lowBits(mode.isPacked ? 16 : 32);
    const bool combines = operation.sources.size() == 3;
    const bool hasTwoResults = operation.results.size() == 2;
    for (std::size_t lane = 0; lane < warpLanes; ++lane) {
        const quint64 table = quint64{mode.combination} >> (combines ? ((*sources[2])[lane] & 1) * 2 : 0);
        const quint64 first = (table >> (outcomes[lane] & 1)) & 1;
        const quint64 second = (table >> (mode.isPacked ? outcomes[lane] >> 1 : outcomes[lane] ^ 1)) & 1;
        if (mode.result == Type::Pred)
            (*results[0])[lane] = first;
        else
            (*results[0])[lane] = first * truth | (mode.isPacked ? second * truth << 16 : 0);
        if (hasTwoResults)
            (*results[1])[lane] = second;
    }
}

template <auto compare>
void compareAndDeliver(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    Lanes outcomes;
    Lanes* const destination = &outcomes;
    LoopOf<compare>::template portable<compare>(operation, &destination, sources);
    deliverOutcomes(operation, results, sources, outcomes);
}

template <auto compare>
Operation comparisonOperation(ComparisonMode mode, bool isPlain) {
    Operation operation = hotLanewise<compare>(mode);
    if (!isPlain)
        operation.compute = compareAndDeliver<compare>;
    return operation;
}

Decoded comparisonOf(Type type, ComparisonMode mode, bool isPlain) {
    if (isHalf(type))
        return typed(type, comparisonOperation<compareHalves>(mode, isPlain));
    if (type == Type::F32)
        return mode.flushes ? comparisonOperation<compareFlushed>(mode, isPlain)
                            : comparisonOperation<compareNumbers<float>>(mode, isPlain);
    if (type == Type::F64)
        return comparisonOperation<compareNumbers<double>>(mode, isPlain);
    return forInteger(unsignedForBits(type),
                      [&]<typename T>(T) { return comparisonOperation<compareNumbers<T>>(mode, isPlain); });
}

bool canSet(Type result, Type compared) {
    if (isOneOf(compared, Type::F16x2, Type::Bf16x2))
        return isOneOf(result, compared, Type::U32, Type::S32);
    if (isHalf(compared))
        return isOneOf(result, compared, Type::Bf16, Type::U16, Type::S16, Type::U32, Type::S32);
    return isOneOf(result, Type::U32, Type::S32, Type::F32, Type::F16, Type::Bf16);
}

quint64 selectByPredicate(quint64 a, quint64 b, Predicate c) {
    return b ^ ((a ^ b) & (0 - c));
}

template <typename Number, bool flushes = false>
quint64 selectBySign(quint64 a, quint64 b, Number c) {
    if constexpr (flushes)
        c = flushed(c);
    return c >= 0 ? a : b;
}

} // namespace

std::optional<Relation> takeRelation(Opcode& opcode, Type type) {
    // Each name's place, counted from 1, is its set of outcomes.
    std::optional<int> place;
    if (isFloat(type))
        place = opcode.takeOneOf(
            {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
    else
        place = opcode.takeOneOf({"lt", "eq", "le", "gt", "ne", "ge"});
    if (!place && !isFloat(type) && !isSigned(type))
        place = opcode.takeOneOf({"lo", "eq", "ls", "hi", "ne", "hs"});
    if (!place || (type != unsignedForBits(type) && place != 1 && place != 4))
        return {};
    return Relation{static_cast<quint8>(*place + 1)};
}

Decoded decodeComparison(Opcode& opcode) {
    const bool isSet = opcode.name() == "set";
    const Type type = opcode.type(isSet ? 1 : 0);
    const std::optional<Relation> relation = takeRelation(opcode, type);
    if (!relation || (isSet && !canSet(opcode.type(0), type)))
        return {};
    ComparisonMode mode{.relation = *relation,
                        .flushes = isOneOf(elementOf(type), Type::F32, Type::F16) && opcode.take("ftz"),
                        .format = formatOf(type),
                        .isPacked = elementOf(type) != type,
                        .result = isSet ? opcode.type(0) : Type::Pred};
    const std::optional<int> combination = opcode.takeOneOf({"and", "or", "xor"});
    if (combination)
        mode.combination = std::array<quint8, 3>{0b1000, 0b1110, 0b0110}[static_cast<std::size_t>(*combination)];
    const bool hasTwoResults = !isSet && (mode.isPacked || opcode.operands().front().registers == 2);
    Decoded operation = comparisonOf(type, mode, !isSet && !combination && !hasTwoResults);
    if (!operation)
        return {};
    operation->results.assign(hasTwoResults ? 2 : 1, operandTypeOf(mode.result));
    if (combination)
        operation->sources.push_back(OperandType::Predicate);
    return operation;
}

Decoded decodeSelection(Opcode& opcode) {
    const Type type = opcode.type(0);
    if (!isOneOf(unsignedForBits(type), Type::U16, Type::U32, Type::U64, Type::S16, Type::S32, Type::S64, Type::F32,
                 Type::F64))
        return {};
    if (opcode.name() == "selp") {
        Operation operation = typed(type, hotLanewise<selectByPredicate>());
        operation.flow = Operation::Flow::Select;
        return operation;
    }
    Operation operation;
    if (opcode.type(1) == Type::S32)
        operation = lanewise<selectBySign<qint32>>();
    else if (opcode.type(1) == Type::F32)
        operation = opcode.take("ftz") ? lanewise<selectBySign<float, true>>() : lanewise<selectBySign<float>>();
    else
        return {};
    operation.results[0] = operation.sources[0] = operation.sources[1] = operandTypeOf(type);
    return operation;
}

} // namespace warpdesk::emulator::operations
