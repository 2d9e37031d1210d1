#pragma once

#include "core/launch/array.h"

namespace warpdesk {

/// An element matches when |actual - expected| <= absolute + relative * |expected|, or when both are NaN.
/// An empty field takes the default for the type, which for integers is 0.
struct Tolerance {
    std::optional<double> relative;
    std::optional<double> absolute;
    WD_FIELDS(relative, absolute)

    bool operator==(const Tolerance&) const = default;
};

struct Comparison {
    qint64 count = 0;
    qint64 mismatches = 0;
    qint64 firstMismatch = -1;
    QString firstActual;
    QString firstExpected;
    double largestError = 0;
    double sumOfSquaredErrors = 0;

    [[nodiscard]] bool matches() const { return mismatches == 0; }
};

/// The types may differ. Fails when the counts do.
[[nodiscard]] Result<Comparison> compare(const Array& actual, const Array& expected, const Tolerance& tolerance);
/// One sentence with all the figures.
[[nodiscard]] QString toString(const Comparison& comparison);

} // namespace warpdesk
