#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"

// The manual bounds these instructions' errors and no more, so they give the function's value, rounded.
namespace warpdesk::emulator::operations {
namespace {

/// In the order of `approximatedNames`.
enum class Approximated : quint8 { Reciprocal, Root, ReciprocalRoot, Sine, Cosine, Log2, Exp2, Tanh };
constexpr std::array<std::string_view, 8> approximatedNames{"rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"};

struct ApproximationMode {
    Approximated function = Approximated::Reciprocal;
    FloatFormat format;
    bool flushes = false;
};

double exactValue(Approximated function, double a) {
    switch (function) {
    case Approximated::Reciprocal: return 1 / a;
    case Approximated::Root: return std::sqrt(a);
    case Approximated::ReciprocalRoot: return 1 / std::sqrt(a);
    case Approximated::Sine: return std::sin(a);
    case Approximated::Cosine: return std::cos(a);
    case Approximated::Log2: return std::log2(a);
    case Approximated::Exp2: return std::exp2(a);
    default: return std::tanh(a);
    }
}

float approximateSingle(ApproximationMode mode, float a) {
    const auto result = static_cast<float>(exactValue(mode.function, mode.flushes ? flushed(a) : a));
    return withGpuNan(mode.flushes ? flushed(result) : result);
}

quint64 approximateHalf(ApproximationMode mode, quint64 a) {
    const quint64 result = mode.format.narrow(exactValue(mode.function, mode.format.widen(a)));
    return mode.flushes ? mode.format.flush(result) : result;
}

double approximateDouble(ApproximationMode mode, double a) {
    return withGpuNan(exactValue(mode.function, a), a);
}

/// The .ftz.f64 forms read and write the upper word alone.
quint64 approximateUpperWord(ApproximationMode mode, quint64 a) {
    constexpr quint64 upperWord = ~lowBits(32);
    const double result = exactValue(mode.function, fromLane<double>(f64Format.flush(a & upperWord)));
    return (std::isnan(result) ? f64Format.nan() : f64Format.flush(toLane(result))) & upperWord;
}

/// This is a * (1 / b), with a reciprocal that is zero where it would be subnormal.
float approximateQuotient(ApproximationMode mode, float a, float b) {
    const auto operand = [&](float value) { return mode.flushes ? flushed(value) : value; };
    return withGpuNan(operand(std::abs(b) > 0x1p126F ? operand(a) * std::copysign(0.0F, b) : operand(a) / operand(b)));
}

} // namespace

Decoded decodeApproximation(Opcode& opcode) {
    const Type type = opcode.type();
    ApproximationMode mode{.format = formatOf(type), .flushes = opcode.name() != "tanh" && opcode.take("ftz")};
    if (opcode.name() == "div" && type == Type::F32)
        return lanewise<approximateQuotient>(mode);
    const auto* name = std::ranges::find(approximatedNames, opcode.name());
    if (name == approximatedNames.end())
        return {};
    mode.function = static_cast<Approximated>(name - approximatedNames.begin());
    if (type == Type::F32)
        return lanewise<approximateSingle>(mode);
    if (type == Type::F64 && mode.flushes && (*name == "rcp" || *name == "rsqrt"))
        return typed(type, lanewise<approximateUpperWord>(mode));
    if (type == Type::F64 && *name == "rsqrt")
        return lanewise<approximateDouble>(mode);
    if (isHalf(type) && (*name == "tanh" || (*name == "ex2" && mode.flushes == (elementOf(type) == Type::Bf16))))
        return elementwise<approximateHalf>(type, mode);
    return {};
}

} // namespace warpdesk::emulator::operations
