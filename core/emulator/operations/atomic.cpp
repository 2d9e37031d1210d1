#include "core/emulator/operations/float_format.h"
#include "core/emulator/operations/integer.h"

namespace warpdesk::emulator {
namespace operations {
namespace {

template <auto function, typename Value = quint64>
quint64 atomically(quint64 old, quint64 b, quint64 /*c*/) {
    return toLane(function(fromLane<Value>(old), fromLane<Value>(b)));
}

quint64 replaced(quint64 /*old*/, quint64 b) {
    return b;
}

template <typename Unsigned>
quint64 replacedIfEqual(quint64 old, quint64 b, quint64 c) {
    return fromLane<Unsigned>(old) == fromLane<Unsigned>(b) ? c : old;
}

quint32 incremented(quint32 old, quint32 limit) {
    return old >= limit ? 0 : old + 1;
}

quint32 decremented(quint32 old, quint32 limit) {
    return old == 0 || old > limit ? limit : old - 1;
}

float sharedSingleSum(float old, float b) {
    return withGpuNan(old + b);
}

float globalSingleSum(float old, float b) {
    return flushed(sharedSingleSum(flushed(old), flushed(b)));
}

double sharedDoubleSum(double old, double b) {
    return withGpuNan(old + b, old, b);
}

/// The adder in the L2 cache does not make a NaN quiet.
double globalDoubleSum(double old, double b) {
    if (std::isnan(b))
        return b;
    return std::isnan(old) ? old : withGpuNan(old + b);
}

quint64 atomicHalfSum(FloatFormat format, quint64 old, quint64 b) {
    return format.narrow(format.widen(old) + format.widen(b));
}

template <bool wantsLarger>
quint64 atomicHalfExtreme(FloatFormat format, quint64 old, quint64 b) {
    return floatExtreme(format, wantsLarger, old, b);
}

/// Of an element that is not packed, the caller keeps the lower half.
template <auto function, Type element>
quint32 onAtomicHalves(quint32 old, quint32 b) {
    return onBothHalves<function>(formatOf(element), old, b);
}

template <Type element>
AtomicOperation takeHalfFunction(Opcode& opcode) {
    if (opcode.take("add"))
        return atomically<onAtomicHalves<atomicHalfSum, element>, quint32>;
    if (opcode.take("min"))
        return atomically<onAtomicHalves<atomicHalfExtreme<false>, element>, quint32>;
    return opcode.take("max") ? atomically<onAtomicHalves<atomicHalfExtreme<true>, element>, quint32> : nullptr;
}

template <typename Integer>
AtomicOperation takeIntegerFunction(Opcode& opcode) {
    if (opcode.take("add"))
        return atomically<wrappedSum>;
    if (opcode.take("min"))
        return atomically<smaller<Integer>, Integer>;
    if (opcode.take("max"))
        return atomically<larger<Integer>, Integer>;
    if (opcode.type() == Type::U32 && opcode.take("inc"))
        return atomically<incremented, quint32>;
    return opcode.type() == Type::U32 && opcode.take("dec") ? atomically<decremented, quint32> : nullptr;
}

template <typename Unsigned>
AtomicOperation takeBitsFunction(Opcode& opcode) {
    if (opcode.name() == "atom" && opcode.take("cas"))
        return replacedIfEqual<Unsigned>;
    if (sizeof(Unsigned) == 2)
        return nullptr;
    if (opcode.name() == "atom" && opcode.take("exch"))
        return atomically<replaced>;
    if (opcode.take("and"))
        return atomically<bitAnd>;
    if (opcode.take("or"))
        return atomically<bitOr>;
    return opcode.take("xor") ? atomically<bitXor> : nullptr;
}

AtomicOperation takeAtomicFunction(Opcode& opcode, bool isInGlobalMemory) {
    if (isHalf(opcode.type()) && !opcode.take("noftz"))
        return nullptr;
    switch (opcode.type()) {
    case Type::B16: return takeBitsFunction<quint16>(opcode);
    case Type::B32: return takeBitsFunction<quint32>(opcode);
    case Type::B64: return takeBitsFunction<quint64>(opcode);
    case Type::U32: return takeIntegerFunction<quint32>(opcode);
    case Type::U64: return takeIntegerFunction<quint64>(opcode);
    case Type::S32: return takeIntegerFunction<qint32>(opcode);
    case Type::S64: return takeIntegerFunction<qint64>(opcode);
    case Type::F16:
    case Type::F16x2: return takeHalfFunction<Type::F16>(opcode);
    case Type::Bf16:
    case Type::Bf16x2: return takeHalfFunction<Type::Bf16>(opcode);
    case Type::F32:
        if (!opcode.take("add"))
            return nullptr;
        return isInGlobalMemory ? atomically<globalSingleSum, float> : atomically<sharedSingleSum, float>;
    case Type::F64:
        if (!opcode.take("add"))
            return nullptr;
        return isInGlobalMemory ? atomically<globalDoubleSum, double> : atomically<sharedDoubleSum, double>;
    default: return nullptr;
    }
}

} // namespace
} // namespace operations

Result<AtomicOperation> decodeAtomic(std::string_view text, bool isInGlobalMemory) {
    operations::Opcode opcode(text);
    const auto apply = operations::takeAtomicFunction(opcode, isInGlobalMemory);
    if (apply == nullptr || opcode.typeCount() != 1)
        return opcode.refuseForm();
    // These say where and in which order, which is the caller's part.
    opcode.takeOneOf({"relaxed", "acquire", "release", "acq_rel"});
    opcode.takeOneOf({"cta", "cluster", "gpu", "sys"});
    opcode.takeOneOf({"global", "shared", "shared::cta", "shared::cluster"});
    opcode.takeOneOf({"v2", "v4", "v8"});
    opcode.take("L2::cache_hint");
    WD_TRY(opcode.finish());
    return apply;
}

} // namespace warpdesk::emulator
