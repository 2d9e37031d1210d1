#pragma once

#include "core/launch/data/array.h"

#include <QBitArray>

namespace warpdesk {

/// An element matches when |actual - expected| <= absolute + relative * |expected|, or when both are NaN.
/// An empty `relative` follows the type, and an empty `absolute` the size of the expected values near the element.
/// For integers both are 0. docs/verifying.md has the figures.
struct Tolerance {
    std::optional<double> relative;
    std::optional<double> absolute;
    WD_FIELDS(relative, absolute)

    bool operator==(const Tolerance&) const = default;
};

/// It holds on to the reference, but never to the buffer that was compared with it.
struct Comparison {
    qint64 count = 0;
    qint64 mismatches = 0;
    qint64 firstMismatch = -1;
    QString firstActual;
    QString firstExpected;
    double largestError = 0;
    double sumOfSquaredErrors = 0;
    qint64 nansInBoth = 0; ///< They count as matches.
    Array reference;
    double relative = 0;
    double absolute = 0; ///< Where it follows the data, the largest that an element was held against.
    bool absoluteFollowsData = false;
    QBitArray mismatchBits; ///< One for each element; empty if all match.

    [[nodiscard]] bool matches() const { return mismatches == 0; }
    [[nodiscard]] bool isMismatch(qint64 index) const { return !matches() && mismatchBits.testBit(index); }
    /// The first at or after `index`.
    [[nodiscard]] std::optional<qint64> mismatchFrom(qint64 index) const;
    /// The last at or before `index`.
    [[nodiscard]] std::optional<qint64> mismatchUpTo(qint64 index) const;
};

/// Fails when the lengths or the shapes differ. Dimensions of 1 do not count, and a flat array fits any shape.
[[nodiscard]] Result<> checkSameShape(const QList<qint64>& buffer, const QList<qint64>& reference);
/// The types may differ. Fails as checkSameShape does. A caller that has counted the expected NaNs saves a pass.
[[nodiscard]] Result<Comparison> compare(const Array& actual, const Array& expected, const Tolerance& tolerance,
                                         std::optional<qint64> expectedNans = {});
/// The verdict with all its figures, and the tolerances that were applied.
[[nodiscard]] QString toString(const Comparison& comparison);

} // namespace warpdesk
