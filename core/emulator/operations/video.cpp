#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/relation.h"

#include <algorithm>

namespace warpdesk::emulator::operations {
namespace {

/// In the order of `videoNames`.
enum class VideoKind : quint8 { Add, Subtract, Average, Distance, Min, Max, Set, ShiftLeft, ShiftRight, MultiplyAdd };
constexpr std::array<std::string_view, 10> videoNames{"vadd", "vsub", "vavrg", "vabsdiff", "vmin",
                                                      "vmax", "vset", "vshl",  "vshr",     "vmad"};

/// What all video instructions share: an operation on two extended parts of registers.
struct VideoCore {
    VideoKind kind : 4 = VideoKind::Add;
    quint8 outcomes : 3 = 0; ///< Of vset's relation.
    bool clampsShift : 1 = false;
    bool isResultSigned : 1 = false;
    bool isASigned : 1 = false;
    bool isBSigned : 1 = false;
    bool saturates : 1 = false;

    [[nodiscard]] qint64 apply(qint64 a, qint64 b) const {
        const qint64 distance = clampsShift ? std::min<qint64>(b, 32) : b & 31;
        switch (kind) {
        case VideoKind::Add: return a + b;
        case VideoKind::Subtract: return a - b;
        case VideoKind::Average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
        case VideoKind::Distance: return std::abs(a - b);
        case VideoKind::Min: return std::min(a, b);
        case VideoKind::Max: return std::max(a, b);
        case VideoKind::Set: return Relation{outcomes}.holds(a, b);
        case VideoKind::ShiftLeft: return a << distance;
        default: return a >> distance;
        }
    }
};

std::optional<VideoCore> takeVideoCore(Opcode& opcode, std::string_view name) {
    for (std::size_t index = 0; index < opcode.typeCount(); ++index)
        if (!isOneOf(opcode.type(index), Type::U32, Type::S32))
            return {};
    if (name != "vmad" && std::ranges::any_of(opcode.operands(), &OperandForm::isNegated))
        return {};
    VideoCore core{.kind = static_cast<VideoKind>(std::ranges::find(videoNames, name) - videoNames.begin()),
                   .isResultSigned = name != "vset" && isSigned(opcode.type(0)),
                   .isASigned = isSigned(opcode.type(opcode.typeCount() - 2)),
                   .isBSigned = isSigned(opcode.type(opcode.typeCount() - 1)),
                   .saturates = name != "vset" && opcode.take("sat")};
    if (name == "vset") {
        const std::optional<Relation> relation = takeRelation(opcode, Type::S32);
        if (!relation)
            return {};
        core.outcomes = relation->outcomes & 7;
    } else if (name == "vshl" || name == "vshr") {
        core.clampsShift = opcode.take("clamp");
        if (core.isBSigned || (!core.clampsShift && !opcode.take("wrap")))
            return {};
    }
    return core;
}

/// A byte, a half or the whole of a register.
struct VideoPart {
    quint8 firstByte = 0;
    quint8 bytes = 4;

    [[nodiscard]] qint64 of(quint32 value, bool isSigned) const {
        return extend(value >> (firstByte * 8U), bytes * 8U, isSigned);
    }
};

std::optional<VideoPart> videoPartNamed(std::string_view selector) {
    constexpr std::array<std::string_view, 7> names{"", "b0", "b1", "b2", "b3", "h0", "h1"};
    constexpr std::array<VideoPart, 7> parts{{{0, 4}, {0, 1}, {1, 1}, {2, 1}, {3, 1}, {0, 2}, {2, 2}}};
    const auto place = static_cast<std::size_t>(std::ranges::find(names, selector) - names.begin());
    return place < parts.size() ? std::optional(parts[place]) : std::nullopt;
}

struct ScalarVideo {
    enum class Then : quint8 { Add, Min, Max };

    VideoCore core;
    VideoPart a, b;
    Then then = Then::Add;
    bool negatesProduct : 1 = false;
    bool negatesAddend : 1 = false;
    bool addsOne : 1 = false;
};

quint32 scalarVideoWith(ScalarVideo mode, quint32 a, quint32 b, quint32 c) {
    const VideoCore core = mode.core;
    qint64 value = core.apply(mode.a.of(a, core.isASigned), mode.b.of(b, core.isBSigned));
    if (core.saturates)
        value = saturate(value, 32, core.isResultSigned);
    const qint64 other = extend(c, 32, core.isResultSigned);
    switch (mode.then) {
    case ScalarVideo::Then::Min: return static_cast<quint32>(std::min(value, other));
    case ScalarVideo::Then::Max: return static_cast<quint32>(std::max(value, other));
    default: return static_cast<quint32>(value) + c;
    }
}

quint32 scalarVideo(ScalarVideo mode, quint32 a, quint32 b) {
    return scalarVideoWith(mode, a, b, 0);
}

quint32 videoMultiplyAdd(ScalarVideo mode, quint32 a, quint32 b, quint32 c) {
    const auto product = static_cast<quint32>(mode.a.of(a, mode.core.isASigned)) *
                         static_cast<quint32>(mode.b.of(b, mode.core.isBSigned));
    return (mode.negatesProduct ? 0 - product : product) + (mode.negatesAddend ? 0 - c : c) + mode.addsOne;
}

Decoded decodeVideoMultiplyAdd(Opcode& opcode, ScalarVideo mode) {
    const std::span<const OperandForm> operands = opcode.operands();
    if (operands.size() != 4 || operands[0].isNegated)
        return {};
    mode.negatesProduct = operands[1].isNegated != operands[2].isNegated;
    mode.negatesAddend = operands[3].isNegated;
    mode.addsOne = opcode.take("po");
    return lanewise<videoMultiplyAdd>(mode);
}

struct SimdVideo {
    VideoCore core;
    quint16 aSources = 0; ///< For each element, in a hexadecimal digit, which element of b:a it reads.
    quint16 bSources = 0;
    quint8 mask = 0;
    bool accumulates = false;
};

template <unsigned count>
quint32 simdVideo(SimdVideo mode, quint32 a, quint32 b, quint32 c) {
    constexpr unsigned width = 32 / count;
    const quint64 both = quint64{b} << 32 | a;
    for (unsigned element = 0; element < count; ++element) {
        if (((mode.mask >> element) & 1) == 0)
            continue;
        const auto source = [&](unsigned sources, bool isSigned) {
            return extend(both >> (((sources >> (4 * element)) & 7) * width), width, isSigned);
        };
        qint64 value =
            mode.core.apply(source(mode.aSources, mode.core.isASigned), source(mode.bSources, mode.core.isBSigned));
        if (mode.core.saturates)
            value = saturate(value, width, mode.core.isResultSigned);
        const auto field = static_cast<quint32>(lowBits(width) << (element * width));
        c = mode.accumulates ? c + static_cast<quint32>(value)
                             : (c & ~field) | (static_cast<quint32>(value << (element * width)) & field);
    }
    return c;
}

/// The digits of a selector such as "b3210", each below `bound`; empty if it is none.
std::vector<unsigned> selectorDigits(std::string_view selector, char letter, unsigned bound) {
    if (!selector.starts_with(letter))
        return {};
    std::vector<unsigned> digits;
    for (const char digit : selector.substr(1))
        if (digits.emplace_back(static_cast<unsigned>(digit - '0')) >= bound)
            return {};
    return digits;
}

} // namespace

/// Options with which a GPU departs from the manual are refused, as neither answer would be right.
Decoded decodeScalarVideo(Opcode& opcode) {
    const std::span<const OperandForm> operands = opcode.operands();
    const std::optional<VideoCore> core = takeVideoCore(opcode, opcode.name());
    if (!core || operands.size() < 3 || !operands[0].selector.empty() ||
        (operands.size() > 3 && !operands[3].selector.empty()))
        return {};
    const auto a = videoPartNamed(operands[1].selector);
    const auto b = videoPartNamed(operands[2].selector);
    if (!a || !b || (core->saturates && (!core->isResultSigned || core->kind >= VideoKind::ShiftLeft)))
        return {};
    ScalarVideo mode{.core = *core, .a = *a, .b = *b};
    if (core->kind == VideoKind::MultiplyAdd)
        return decodeVideoMultiplyAdd(opcode, mode);
    const bool allowsExtreme = (core->kind == VideoKind::Min || core->kind == VideoKind::Max) &&
                               opcode.type(0) == opcode.type(1) && opcode.type(0) == opcode.type(2);
    const std::optional<int> then = allowsExtreme ? opcode.takeOneOf({"add", "min", "max"}) : opcode.takeOneOf({"add"});
    mode.then = static_cast<ScalarVideo::Then>(then.value_or(0));
    return then ? lanewise<scalarVideoWith>(mode) : lanewise<scalarVideo>(mode);
}

Decoded decodeSimdVideo(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const std::span<const OperandForm> operands = opcode.operands();
    const std::optional<VideoCore> core = takeVideoCore(opcode, name.substr(0, name.size() - 1));
    if (!core || operands.size() != 4 || !operands[3].selector.empty())
        return {};
    const unsigned count = name.ends_with('2') ? 2 : 4;
    const auto digitsOf = [&](std::size_t index, const char* ofHalves, const char* ofBytes) {
        const std::string_view given = operands[index].selector;
        const std::string_view usual = count == 2 ? ofHalves : ofBytes;
        return selectorDigits(given.empty() ? usual : given, usual.front(), index == 0 ? count : 2 * count);
    };
    const std::vector<unsigned> written = digitsOf(0, "h10", "b3210");
    const std::vector<unsigned> a = digitsOf(1, "h10", "b3210");
    const std::vector<unsigned> b = digitsOf(2, "h32", "b7654");
    if (written.empty() || a.size() != count || b.size() != count)
        return {};
    SimdVideo mode{.core = *core, .accumulates = !core->saturates && opcode.take("add")};
    for (const unsigned element : written)
        mode.mask = static_cast<quint8>(mode.mask | 1U << element);
    for (std::size_t place = 0; place < count; ++place) {
        mode.aSources = static_cast<quint16>(mode.aSources * 16U + a[place]);
        mode.bSources = static_cast<quint16>(mode.bSources * 16U + b[place]);
    }
    return count == 2 ? lanewise<simdVideo<2>>(mode) : lanewise<simdVideo<4>>(mode);
}

} // namespace warpdesk::emulator::operations
