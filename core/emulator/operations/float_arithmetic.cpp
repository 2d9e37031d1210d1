#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"

#include <cfenv>

namespace warpdesk::emulator::operations {
namespace {

/// `nanOrder` lists the operands in the order in which f64 passes on their NaNs.
template <typename Real, typename... Operands>
Real gpuResult(Real result, [[maybe_unused]] Operands... nanOrder) {
    if constexpr (std::is_same_v<Real, float>)
        return withGpuNan(result);
    else
        return withGpuNan(result, nanOrder...);
}

template <typename Real>
Real realSum(Real a, Real b) {
    return gpuResult(a + b, b, a);
}

template <typename Real>
Real realDifference(Real a, Real b) {
    return gpuResult(a - b, b, a);
}

template <typename Real>
Real realProduct(Real a, Real b) {
    return gpuResult(a * b, b, a);
}

template <typename Real>
Real realFma(Real a, Real b, Real c) {
    return gpuResult(std::fma(a, b, c), b, c, a);
}

template <typename Real>
Real realQuotient(Real a, Real b) {
    return gpuResult(a / b, a, b);
}

template <typename Real>
Real realReciprocal(Real a) {
    return gpuResult(1 / a, a);
}

template <typename Real>
Real realRoot(Real a) {
    return gpuResult(std::sqrt(a), a);
}

struct ArithmeticMode {
    Rounding rounding = Rounding::Nearest;
    bool flushes = false;
    bool saturates = false;
};

template <auto function>
constexpr bool isExactWhenTiny = false;
template <>
constexpr bool isExactWhenTiny<realSum<float>> = true;
template <>
constexpr bool isExactWhenTiny<realDifference<float>> = true;

/// Twice the result of a reciprocal, of a product or quotient, and of a fused sum.
template <auto function>
float doubledResult(float a) {
    return function(a / 2);
}
template <auto function, typename... Addend>
float doubledResult(float a, float b, Addend... c) {
    return function(2 * a, b, (2 * c)...);
}

/// A result is flushed too where only a subnormal number's lack of digits rounds it up to the least normal one.
template <auto function, typename... Operands>
float withFlushing(Operands... operands) {
    constexpr float least = std::numeric_limits<float>::min();
    const float result = flushed(function(flushed(operands)...));
    if constexpr (isExactWhenTiny<function>)
        return result;
    const float doubled = doubledResult<function>(flushed(operands)...);
    const quint32 leastBits = std::abs(result) == least ? std::bit_cast<quint32>(least) : 0;
    const quint32 tinyMask = std::abs(doubled) < 2 * least ? ~0U : 0;
    return std::bit_cast<float>(std::bit_cast<quint32>(result) ^ (leastBits & tinyMask));
}

template <auto function, typename Real, typename... Operands>
Real withModifiers(ArithmeticMode mode, Operands... operands) {
    if constexpr (std::is_same_v<Real, float>) {
        const float result = mode.flushes ? withFlushing<function>(operands...) : function(operands...);
        return mode.saturates ? fromLane<float>(f32Format.saturate(toLane(result))) : result;
    } else {
        return function(operands...);
    }
}

/// The loop's loads and stores keep its arithmetic between the two calls.
template <Operation::Compute compute>
void computeRounded(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    constexpr std::array directions{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(directions[static_cast<std::size_t>(modeOf<ArithmeticMode>(operation).rounding)]);
    compute(operation, results, sources);
    std::fesetround(FE_TONEAREST);
}

template <auto function, typename Real, typename... Operands>
Operation arithmeticAs(ArithmeticMode mode, Real (*)(Operands...)) {
    if (mode.rounding == Rounding::Nearest && !mode.saturates) {
        if constexpr (std::is_same_v<Real, float>)
            if (mode.flushes)
                return hotLanewise<withFlushing<function, Operands...>>();
        return hotLanewise<function>();
    }
    constexpr auto modified = withModifiers<function, Real, Operands...>;
    Operation operation = lanewise<modified>(mode);
    operation.compute = computeRounded<LoopOf<modified>::template portable<modified>>;
    return operation;
}

template <auto function>
Operation arithmetic(ArithmeticMode mode) {
    return arithmeticAs<function>(mode, function);
}

template <typename Real>
Decoded decodeRealArithmetic(Opcode& opcode) {
    constexpr bool isSingle = std::is_same_v<Real, float>;
    const std::string_view name = opcode.name();
    // div.full may be two units off, so the rounded quotient serves.
    const std::optional<Rounding> rounding =
        isSingle && name == "div" && opcode.take("full") ? Rounding::Nearest : opcode.takeRounding();
    ArithmeticMode mode{.rounding = rounding.value_or(Rounding::Nearest), .flushes = isSingle && opcode.take("ftz")};
    if (rounding && name == "div")
        return arithmetic<realQuotient<Real>>(mode);
    if (rounding && name == "rcp")
        return arithmetic<realReciprocal<Real>>(mode);
    if (rounding && name == "sqrt")
        return arithmetic<realRoot<Real>>(mode);
    mode.saturates = isSingle && opcode.take("sat");
    if (name == "add")
        return arithmetic<realSum<Real>>(mode);
    if (name == "sub")
        return arithmetic<realDifference<Real>>(mode);
    if (name == "mul")
        return arithmetic<realProduct<Real>>(mode);
    if (name == "mad" || (rounding && name == "fma"))
        return arithmetic<realFma<Real>>(mode);
    return {};
}

struct HalfMode {
    bool flushes = false;
    bool saturates = false;
    bool rectifies = false;
};

// A double has over twice the digits of these formats, so only the fused sum could suffer from rounding twice.
double halfSum(double a, double b) {
    return a + b;
}
double halfDifference(double a, double b) {
    return a - b;
}
double halfProduct(double a, double b) {
    return a * b;
}
double halfFma(double a, double b, double c) {
    return stickySum(a * b, c);
}

template <Type element, auto function, typename... Bits>
quint64 onHalfBits(HalfMode mode, Bits... operands) {
    constexpr FloatFormat format = formatOf(element);
    const double value = function(format.widen(mode.flushes ? format.flush(operands) : operands)...);
    quint64 result = mode.flushes ? format.narrowFlushing(value) : format.narrow(value);
    if (mode.saturates)
        result = format.saturate(result);
    return mode.rectifies ? format.rectify(result) : result;
}

template <Type element>
Decoded decodeHalfElements(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const bool namesRounding = opcode.take("rn");
    HalfMode mode{.flushes = element == Type::F16 && opcode.take("ftz"),
                  .saturates = element == Type::F16 && opcode.take("sat")};
    if (name == "add")
        return elementwise<onHalfBits<element, halfSum, quint64, quint64>>(opcode.type(), mode);
    if (name == "sub")
        return elementwise<onHalfBits<element, halfDifference, quint64, quint64>>(opcode.type(), mode);
    if (name == "mul")
        return elementwise<onHalfBits<element, halfProduct, quint64, quint64>>(opcode.type(), mode);
    if (name != "fma" || !namesRounding)
        return {};
    mode.rectifies = !mode.saturates && opcode.take("relu");
    return elementwise<onHalfBits<element, halfFma, quint64, quint64, quint64>>(opcode.type(), mode);
}

} // namespace

Decoded decodeFloatArithmetic(Opcode& opcode) {
    if (opcode.type() == Type::F32)
        return decodeRealArithmetic<float>(opcode);
    return opcode.type() == Type::F64 ? decodeRealArithmetic<double>(opcode) : Decoded();
}

Decoded decodeHalfArithmetic(Opcode& opcode) {
    return elementOf(opcode.type()) == Type::F16 ? decodeHalfElements<Type::F16>(opcode)
                                                 : decodeHalfElements<Type::Bf16>(opcode);
}

} // namespace warpdesk::emulator::operations
