#include "core/emulator/operations/tensor_core.h"

#include "core/emulator/operations/float_format.h"
#include "core/emulator/operations/small_floats.h"
#include "core/emulator/operations/wide_loops.h"

namespace warpdesk::emulator {
namespace {

using operations::Type;

constexpr int tileLines = 8;
using TileRow = float __attribute__((vector_size(tileLines * sizeof(float)), aligned(alignof(float))));

/// For each type of at most 8 bits, the value of each code.
const std::array<float, 256>& valuesOfCodes(Type type) {
    static const auto tables = [] {
        std::array<std::array<float, 256>, static_cast<std::size_t>(Type::F16)> byType{};
        for (const Type small : {Type::B1, Type::U8, Type::S8, Type::E2m1, Type::E2m3, Type::E3m2, Type::Ue8m0,
                                 Type::Ue4m3, Type::E4m3, Type::E5m2})
            for (quint64 code = 0; code < 256; ++code)
                byType[static_cast<std::size_t>(small)][code] = static_cast<float>(
                    isSmallFloat(small) ? widenSmallFloat(small, code)
                    : isFloat(small)    ? formatOf(small).widen(code)
                                        : static_cast<double>(operations::extend(code, 8, isSigned(small))));
        return byType;
    }();
    return tables[static_cast<std::size_t>(type)];
}

template <typename Element, typename Widen>
void widenEach(const std::byte* bytes, std::span<float> values, const Widen& widen) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        Element element;
        std::memcpy(&element, bytes + (index * sizeof element), sizeof element);
        values[index] = widen(element);
    }
}

float widenHalf(quint32 bits) {
    const quint32 magnitude = (bits & 0x7fff) << 13;
    const auto finite = std::bit_cast<quint32>(std::bit_cast<float>(magnitude) * 0x1p112F);
    return std::bit_cast<float>(finite | (magnitude >= 0x0f80'0000 ? 0x7f80'0000 : 0) | (bits & 0x8000) << 16);
}

WD_WIDE_LOOPS void widenWords(Type type, const std::byte* bytes, std::span<float> values) {
    if (type == Type::F16)
        widenEach<quint16>(bytes, values, widenHalf);
    else if (type == Type::Bf16)
        widenEach<quint16>(bytes, values, [](quint32 bits) { return std::bit_cast<float>(bits << 16); });
    else
        widenEach<quint32>(bytes, values, [](quint32 bits) { return std::bit_cast<float>(bits & 0xffff'e000); });
}

/// One byte past the last element must be readable.
void widenCodes(const Factor& factor, const std::byte* bytes, std::span<float> values) {
    const std::array<float, 256>& table = valuesOfCodes(factor.type);
    const std::size_t bits = bitsOf(factor.type);
    if (bits == 8)
        return widenEach<quint8>(bytes, values, [&](quint8 code) { return table[code]; });
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::size_t bit = factor.isPadded ? (index / 16 * 128) + (index % 16 * bits) : index * bits;
        quint16 pair = 0;
        std::memcpy(&pair, bytes + (bit / 8), sizeof pair);
        values[index] = table[pair >> (bit % 8) & lowBits(static_cast<unsigned>(bits))];
    }
}

WD_WIDE_LOOPS void multiplyTiles(const FactorValues& outer, const FactorValues& inner, float* sums) {
    for (int first = 0; first < outer.lines; first += tileLines) {
        for (int column = 0; column < inner.lines; column += tileLines) {
            TileRow tile[tileLines]{}; // NOLINT(modernize-avoid-c-arrays): std::array would drop the attributes.
            for (int term = 0; term < outer.depth; ++term) {
                const float* left = &outer.values[(term * outer.lines) + first];
                TileRow right;
                std::memcpy(&right, &inner.values[(term * inner.lines) + column], sizeof right);
#pragma GCC unroll 8
                for (int row = 0; row < tileLines; ++row)
                    tile[row] += left[row] * right;
            }
            for (int row = 0; row < tileLines; ++row)
                std::memcpy(sums + ((first + row) * inner.lines) + column, &tile[row], sizeof(TileRow));
        }
    }
}

WD_WIDE_LOOPS void accumulateSingles(std::span<quint32> elements, const float* sums, quint32 kept, float scale) {
    for (std::size_t index = 0; index < elements.size(); ++index) {
        const auto bits = std::bit_cast<quint32>((std::bit_cast<float>(elements[index] & kept) * scale) + sums[index]);
        elements[index] = (bits & 0x7fff'ffff) > 0x7f80'0000 ? 0x7fff'ffff : bits;
    }
}

} // namespace

void FactorValues::gather(const Factor& factor, const std::byte* memory, int firstLine) {
    std::vector<std::byte> bytes((factor.pieces.size() * factor.pieceBytes) + 1);
    for (std::byte* next = bytes.data(); const quint32 piece : factor.pieces)
        next = std::copy_n(memory + piece, factor.pieceBytes, next);
    std::vector<float> inOrder(static_cast<std::size_t>(factor.lines) * depth);
    if (bitsOf(factor.type) > 8)
        widenWords(factor.type, bytes.data(), inOrder);
    else
        widenCodes(factor, bytes.data(), inOrder);
    const int lineStep = factor.isTransposed ? 1 : depth;
    const int termStep = factor.isTransposed ? factor.lines : 1;
    for (int term = 0; term < depth; ++term) {
        float* const row = &values[(term * lines) + firstLine];
        for (int line = 0; line < factor.lines; ++line)
            row[line] = inOrder[(line * lineStep) + (term * termStep)];
    }
}

void FactorValues::scaleBy(const FactorValues& scales) {
    for (int term = 0; term < depth; ++term)
        for (int line = 0; line < lines; ++line)
            values[(term * lines) + line] *= scales.values[(term * scales.depth / depth * lines) + line];
}

void FactorValues::negate() {
    std::ranges::transform(values, values.begin(), std::negate());
}

std::vector<float> multiply(const FactorValues& outer, const FactorValues& inner) {
    std::vector<float> sums(static_cast<std::size_t>(outer.lines) * inner.lines);
    multiplyTiles(outer, inner, sums.data());
    return sums;
}

void Accumulation::apply(std::span<quint32> elements, const float* sums) const {
    const quint32 kept = keepsOld ? ~0U : 0;
    if (type == Type::F32)
        return accumulateSingles(elements, sums, kept, oldScale);
    for (quint32& element : elements) {
        const quint32 old = element & kept;
        if (type == Type::F16) {
            element = static_cast<quint32>(formatOf(type).narrow((double{widenHalf(old)} * oldScale) + *sums++));
        } else {
            const qint64 sum = static_cast<qint32>(old) + static_cast<qint64>(*sums++);
            element = static_cast<quint32>(saturates ? operations::saturate(sum, 32, true) : sum);
        }
    }
}

} // namespace warpdesk::emulator
