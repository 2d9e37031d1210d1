#pragma once

#include "core/base/fields.h"
#include "core/base/result.h"

#include <QList>

namespace warpdesk {

/// The arguments of cuTensorMapEncodeTiled, with its enumerators as numbers. Lists start at the innermost dimension.
struct TensorMap {
    static constexpr qint64 bytes = 128;
    static constexpr int alignment = 64;
    static constexpr qsizetype highestRank = 5;

    // clang-format off
    enum DataType : quint8 {
        U8, U16, U32, S32, U64, S64, F16, F32, F64, Bf16, F32Flushing, Tf32, Tf32Flushing,
        U4, U4Padded, U6Padded ///< Sixteen padded elements take 16 bytes of shared memory.
    };
    enum SwizzleMode : quint8 {
        NoSwizzle, Swizzle32, Swizzle64, Swizzle128, Swizzle128By32, Swizzle128Flipped, Swizzle128By64
    };
    // clang-format on

    int dataType = U8;
    qint64 address = 0;
    QList<qint64> extents;
    QList<qint64> strides; ///< In bytes, from the second dimension on.
    QList<qint64> box;
    QList<qint64> elementSteps;
    int interleave = 0;
    int swizzle = NoSwizzle;
    int l2Promotion = 0;
    int outOfBoundsFill = 0; ///< 1 for NaN.
    WD_FIELDS(dataType, address, extents, strides, box, elementSteps, interleave, swizzle, l2Promotion, outOfBoundsFill)

    [[nodiscard]] bool hasOneRank() const {
        const qsizetype rank = extents.size();
        return rank <= highestRank && strides.size() == rank - 1 && box.size() == rank && elementSteps.size() == rank;
    }
    [[nodiscard]] bool isFloat() const { return dataType >= F16 && dataType <= Tf32Flushing; }
    [[nodiscard]] bool isTf32() const { return dataType == Tf32 || dataType == Tf32Flushing; }
    [[nodiscard]] bool isPadded() const { return dataType >= U4Padded; }
    /// The bytes of a row that its pieces are permuted in; 16 where they are not.
    [[nodiscard]] int swizzleSpan() const { return 16 << std::min<int>(swizzle, Swizzle128); }
    [[nodiscard]] int swizzleAtom() const { return swizzle == Swizzle128By64 ? 64 : swizzle > Swizzle128 ? 32 : 16; }
    [[nodiscard]] int elementBits() const;
    /// The driver's rules. The message names the one that is broken.
    [[nodiscard]] Result<> check() const;

    bool operator==(const TensorMap&) const = default;
};

/// A tensor map within the value of a parameter, or within the buffer that it points to.
struct PassedTensorMap {
    int parameter = 0;
    qint64 offset = 0;
    TensorMap map; ///< With the address 0, that of the tensor stands at `offset` once the buffers have their places.
    WD_FIELDS(parameter, offset, map)

    [[nodiscard]] bool fits(const QList<QByteArray>& parameters) const {
        return map.hasOneRank() && offset >= 0 && offset <= parameters.value(parameter).size() - TensorMap::bytes;
    }
    /// The map with its tensor's address.
    [[nodiscard]] TensorMap placedIn(const QByteArray& holder) const;
};

} // namespace warpdesk
