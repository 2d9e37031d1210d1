#include "core/emulator/operations/integer.h"

#include "core/emulator/operations/decoders.h"

namespace warpdesk::emulator::operations {
namespace {

quint64 wrappedDifference(quint64 a, quint64 b) {
    return a - b;
}

quint64 wrappedNegation(quint64 a) {
    return 0 - a;
}

qint32 saturatedSum(qint32 a, qint32 b) {
    return static_cast<qint32>(saturate(qint64{a} + b, 32, true));
}

qint32 saturatedDifference(qint32 a, qint32 b) {
    return static_cast<qint32>(saturate(qint64{a} - b, 32, true));
}

template <typename Unsigned>
Unsigned lowProduct(Unsigned a, Unsigned b) {
    return a * b;
}

template <auto multiply, typename Factor, typename Addend>
Addend productPlus(Factor a, Factor b, Addend c) {
    return fromLane<Addend>(toLane(multiply(a, b)) + toLane(c));
}

qint32 saturatedHighProductPlus(qint32 a, qint32 b, qint32 c) {
    return saturatedSum(highProduct(a, b), c);
}

struct Product24 {
    bool isSigned = false;
    bool isHigh = false;
    bool saturates = false;
};

qint32 product24(Product24 mode, quint32 a, quint32 b) {
    return static_cast<qint32>((extend(a, 24, mode.isSigned) * extend(b, 24, mode.isSigned)) >> (mode.isHigh ? 16 : 0));
}

qint32 product24Plus(Product24 mode, quint32 a, quint32 b, qint32 c) {
    const qint32 product = product24(mode, a, b);
    return mode.saturates ? saturatedSum(product, c) : static_cast<qint32>(qint64{product} + c);
}

template <typename Integer>
Integer distancePlus(Integer a, Integer b, Integer c) {
    return fromLane<Integer>(toLane(larger(a, b)) - toLane(smaller(a, b)) + toLane(c));
}

template <typename Integer>
Integer integerMagnitude(Integer a) {
    return distancePlus<Integer>(a, 0, 0);
}

/// The manual leaves division by zero open; a GPU sets all bits.
template <typename Integer, bool wantsRemainder>
Integer divideIntegers(Integer a, Integer b) {
    if (b == 0)
        return static_cast<Integer>(-1);
    // The lowest number over -1 would trap here.
    if (std::is_signed_v<Integer> && b == static_cast<Integer>(-1))
        return fromLane<Integer>(wantsRemainder ? 0 : 0 - toLane(a));
    return static_cast<Integer>(wantsRemainder ? a % b : a / b);
}

template <auto function, typename Integer>
Integer rectified(Integer a, Integer b) {
    return larger<Integer>(function(a, b), 0);
}

template <auto function, typename Half>
quint32 onIntegerHalves(quint32 a, quint32 b) {
    const auto half = [&](unsigned shift) {
        return static_cast<quint32>(
                   static_cast<quint16>(function(fromLane<Half>(a >> shift), fromLane<Half>(b >> shift))))
               << shift;
    };
    return half(0) | half(16);
}

bool isPlainInteger(Type type) {
    return isOneOf(type, Type::U16, Type::U32, Type::U64, Type::S16, Type::S32, Type::S64);
}

Decoded decodeSum(Opcode& opcode, bool subtracts) {
    const Type type = opcode.type();
    if (type == Type::S32 && opcode.take("sat"))
        return subtracts ? lanewise<saturatedDifference>() : lanewise<saturatedSum>();
    if (isOneOf(type, Type::U16x2, Type::S16x2) && !subtracts)
        return lanewise<onIntegerHalves<wrappedSum, quint64>>();
    if (!isPlainInteger(type))
        return {};
    return typed(type, subtracts ? hotLanewise<wrappedDifference>() : hotLanewise<wrappedSum>());
}

template <auto multiply, typename Factor>
Operation productOperation(bool adds) {
    using Addend = decltype(multiply(Factor{}, Factor{}));
    return adds ? hotLanewise<productPlus<multiply, Factor, Addend>>() : hotLanewise<multiply>();
}

Decoded decodeProduct(Opcode& opcode, bool adds) {
    const Type type = opcode.type();
    if (opcode.take("lo") && isPlainInteger(type))
        return typed(type, bitsOf(type) == 64 ? productOperation<lowProduct<quint64>, quint64>(adds)
                                              : productOperation<lowProduct<quint32>, quint32>(adds));
    if (opcode.take("hi")) {
        if (adds && type == Type::S32 && opcode.take("sat"))
            return lanewise<saturatedHighProductPlus>();
        return forInteger(type, [&]<typename T>(T) {
            return adds ? lanewise<productPlus<highProduct<T>, T, T>>() : lanewise<highProduct<T>>();
        });
    }
    if (!opcode.take("wide"))
        return {};
    return forInteger(type, [&]<typename T>(T) -> Decoded {
        if constexpr (sizeof(T) == 8)
            return {};
        else
            return productOperation<wideProduct<T>, T>(adds);
    });
}

Decoded decodeProduct24(Opcode& opcode, bool adds) {
    const std::optional<int> half = opcode.takeOneOf({"lo", "hi"});
    if (!half || !isOneOf(opcode.type(), Type::U32, Type::S32))
        return {};
    Product24 mode{.isSigned = isSigned(opcode.type()), .isHigh = half == 1};
    mode.saturates = adds && mode.isSigned && mode.isHigh && opcode.take("sat");
    return adds ? lanewise<product24Plus>(mode) : lanewise<product24>(mode);
}

template <bool wantsLarger, typename Integer>
Integer integerExtreme(Integer a, Integer b) {
    return wantsLarger ? larger(a, b) : smaller(a, b);
}

template <bool wantsLarger>
Decoded decodeIntegerExtreme(Opcode& opcode) {
    const Type type = opcode.type();
    constexpr auto ofSignedHalves = integerExtreme<wantsLarger, qint16>;
    if (type == Type::U16x2)
        return lanewise<onIntegerHalves<integerExtreme<wantsLarger, quint16>, quint16>>();
    if (type == Type::S16x2)
        return opcode.take("relu") ? lanewise<onIntegerHalves<rectified<ofSignedHalves, qint16>, qint16>>()
                                   : lanewise<onIntegerHalves<ofSignedHalves, qint16>>();
    if (type == Type::S32 && opcode.take("relu"))
        return lanewise<rectified<integerExtreme<wantsLarger, qint32>, qint32>>();
    return forInteger(type, []<typename T>(T) { return lanewise<integerExtreme<wantsLarger, T>>(); });
}

struct DotProduct {
    bool isASigned = false;
    bool isBSigned = false;
    quint8 firstByteOfB = 0;
};

template <unsigned terms>
quint32 dotProductPlus(DotProduct mode, quint32 a, quint32 b, quint32 c) {
    constexpr unsigned width = 32 / terms;
    for (unsigned term = 0; term < terms; ++term)
        c += static_cast<quint32>(extend(a >> (term * width), width, mode.isASigned) *
                                  extend(b >> ((term + mode.firstByteOfB) * 8), 8, mode.isBSigned));
    return c;
}

} // namespace

Decoded decodeIntegerArithmetic(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const Type type = opcode.type();
    if (name == "add" || name == "sub")
        return decodeSum(opcode, name == "sub");
    if (name == "mul" || name == "mad")
        return decodeProduct(opcode, name == "mad");
    if (name == "mul24" || name == "mad24")
        return decodeProduct24(opcode, name == "mad24");
    if (name == "min")
        return decodeIntegerExtreme<false>(opcode);
    if (name == "max")
        return decodeIntegerExtreme<true>(opcode);
    return forInteger(type, [&]<typename T>(T) -> Decoded {
        if (name == "div")
            return lanewise<divideIntegers<T, false>>();
        if (name == "rem")
            return lanewise<divideIntegers<T, true>>();
        if (name == "sad")
            return lanewise<distancePlus<T>>();
        if constexpr (std::is_signed_v<T>) {
            if (name == "abs")
                return lanewise<integerMagnitude<T>>();
            if (name == "neg")
                return typed(type, lanewise<wrappedNegation>());
        }
        return {};
    });
}

Decoded decodeDotProduct(Opcode& opcode) {
    if (!isOneOf(opcode.type(0), Type::U32, Type::S32) || !isOneOf(opcode.type(1), Type::U32, Type::S32))
        return {};
    DotProduct mode{.isASigned = isSigned(opcode.type(0)), .isBSigned = isSigned(opcode.type(1))};
    if (opcode.name() == "dp4a")
        return lanewise<dotProductPlus<4>>(mode);
    const std::optional<int> half = opcode.takeOneOf({"lo", "hi"});
    if (!half)
        return {};
    mode.firstByteOfB = half == 1 ? 2 : 0;
    return lanewise<dotProductPlus<2>>(mode);
}

} // namespace warpdesk::emulator::operations
