#include "core/launch/data/tensor_map_bits.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace warpdesk {
namespace {

/// Bits within one word of 32.
struct MapBits {
    int word = 0;
    int first = 0;
    int count = 32;

    [[nodiscard]] quint32 mask() const { return static_cast<quint32>((quint64{1} << count) - 1) << first; }
    [[nodiscard]] qint64 read(const std::byte* map) const {
        return (qFromUnaligned<quint32>(map + (4 * word)) & mask()) >> first;
    }
    void write(std::byte* map, quint64 value) const {
        const quint32 others = qFromUnaligned<quint32>(map + (4 * word)) & ~mask();
        qToUnaligned(others | (static_cast<quint32>(value << first) & mask()), map + (4 * word));
    }
};

constexpr MapBits kindBits{2, 0, 4};
constexpr MapBits rankBits{2, 4, 3};
constexpr MapBits typeBits{2, 7, 4};
constexpr MapBits interleaveBits{2, 11, 2};
constexpr MapBits swizzleBits{2, 13, 2};
constexpr MapBits fillBits{2, 15, 1};
constexpr MapBits tf32Bits{2, 16, 1};
constexpr MapBits promotionBits{2, 17, 2};
constexpr MapBits atomBits{2, 19, 2};
constexpr MapBits boxBytesBits{16};
constexpr MapBits patternBytesBits{18};

MapBits lowStrideBits(int dimension) {
    return {3 + dimension};
}
MapBits highStrideBits(int dimension) {
    return {7, 4 * dimension, 4};
}
MapBits extentBits(int dimension) {
    return {8 + dimension};
}
MapBits stepBits(int dimension) {
    return {13, 3 * dimension, 3};
}
MapBits boxExtentBits(int dimension) {
    return dimension == 0 ? MapBits{13, 24, 8} : MapBits{14, 8 * (dimension - 1), 8};
}

/// By their numbers in PTX, which the map has too, but for tf32: that is f32 with a bit of its own.
constexpr std::array<int, 16> typesInPtx{
    TensorMap::U8,           TensorMap::U16, TensorMap::U32,      TensorMap::S32,
    TensorMap::U64,          TensorMap::S64, TensorMap::F16,      TensorMap::F32,
    TensorMap::F32Flushing,  TensorMap::F64, TensorMap::Bf16,     TensorMap::Tf32,
    TensorMap::Tf32Flushing, TensorMap::U4,  TensorMap::U4Padded, TensorMap::U6Padded};
constexpr int tf32AfterF32 = 4;

} // namespace

void replaceField(std::span<std::byte, TensorMap::bytes> bytes, TensorMapField field, int dimension, quint64 value) {
    std::byte* const map = bytes.data();
    switch (field) {
    case TensorMapField::Address: return qToUnaligned(value, map);
    case TensorMapField::Rank: return rankBits.write(map, value);
    case TensorMapField::Box: return boxExtentBits(dimension).write(map, value - 1);
    case TensorMapField::Extent: return extentBits(dimension).write(map, value - 1);
    case TensorMapField::Step: return stepBits(dimension).write(map, value - 1);
    case TensorMapField::Interleave: return interleaveBits.write(map, value);
    case TensorMapField::Swizzle: return swizzleBits.write(map, value);
    case TensorMapField::SwizzleAtom: return atomBits.write(map, value);
    case TensorMapField::Fill: return fillBits.write(map, value);
    case TensorMapField::Stride:
        lowStrideBits(dimension).write(map, value >> 4);
        return highStrideBits(dimension).write(map, value >> 36);
    case TensorMapField::Type:
        const bool isTf32 = TensorMap{.dataType = typesInPtx[value % typesInPtx.size()]}.isTf32();
        tf32Bits.write(map, isTf32 ? 1 : 0);
        return typeBits.write(map, value - (isTf32 ? tf32AfterF32 : 0));
    }
}

QByteArray encodeTensorMap(const TensorMap& map) {
    std::array<std::byte, TensorMap::bytes> bytes{};
    const auto set = [&](TensorMapField field, qint64 value, int dimension = 0) {
        replaceField(bytes, field, dimension, static_cast<quint64>(value));
    };
    set(TensorMapField::Address, map.address);
    set(TensorMapField::Rank, map.extents.size() - 1);
    set(TensorMapField::Type, std::ranges::find(typesInPtx, map.dataType) - typesInPtx.begin());
    set(TensorMapField::Interleave, map.interleave);
    set(TensorMapField::Swizzle, std::min<int>(map.swizzle, TensorMap::Swizzle128));
    set(TensorMapField::SwizzleAtom, std::max(map.swizzle - TensorMap::Swizzle128, 0));
    set(TensorMapField::Fill, map.outOfBoundsFill);
    promotionBits.write(bytes.data(), map.l2Promotion);
    qint64 elements = 1;
    for (int dimension = 0; dimension < map.extents.size(); ++dimension) {
        set(TensorMapField::Extent, map.extents[dimension], dimension);
        set(TensorMapField::Box, map.box[dimension], dimension);
        set(TensorMapField::Step, map.elementSteps[dimension], dimension);
        if (dimension > 0)
            set(TensorMapField::Stride, map.strides[dimension - 1], dimension - 1);
        elements *= map.box[dimension] / map.elementSteps[dimension];
    }
    boxBytesBits.write(bytes.data(), elements * map.elementBits() / 8);
    patternBytesBits.write(bytes.data(), map.swizzle == TensorMap::NoSwizzle ? 16 : 8 * map.swizzleSpan());
    return {reinterpret_cast<const char*>(bytes.data()), TensorMap::bytes};
}

Result<TensorMap> decodeTensorMap(std::span<const std::byte, TensorMap::bytes> bytes) {
    const std::byte* const bits = bytes.data();
    const auto small = [&](MapBits field) { return static_cast<int>(field.read(bits)); };
    const int type = small(typeBits) + (tf32AfterF32 * small(tf32Bits));
    TensorMap map{.dataType = typesInPtx[type % typesInPtx.size()],
                  .address = qFromUnaligned<qint64>(bits),
                  .interleave = small(interleaveBits),
                  .swizzle = small(swizzleBits) + (small(swizzleBits) == TensorMap::Swizzle128 ? small(atomBits) : 0),
                  .l2Promotion = small(promotionBits),
                  .outOfBoundsFill = small(fillBits)};
    if (map.address == 0 || small(kindBits) != 0 || small(rankBits) >= TensorMap::highestRank)
        return fail(ErrorKind::BadInput, "Its bytes are not those of a tiled tensor map.",
                    "Make it with cuTensorMapEncodeTiled, and check that call's result. In a launch, write it as "
                    "tensormap(…).");
    for (int dimension = 0; dimension <= small(rankBits); ++dimension) {
        map.extents.append(extentBits(dimension).read(bits) + 1);
        map.box.append(boxExtentBits(dimension).read(bits) + 1);
        map.elementSteps.append(stepBits(dimension).read(bits) + 1);
        if (dimension > 0)
            map.strides.append(lowStrideBits(dimension - 1).read(bits) << 4 | highStrideBits(dimension - 1).read(bits)
                                                                                  << 36);
    }
    WD_TRY(map.check());
    return map;
}

} // namespace warpdesk
