#include "core/launch/compare.h"

#include "core/launch/elements.h"

#include <array>
#include <span>

namespace warpdesk {
namespace {

/// Fills `values` with the elements from `first` on.
template <typename Wide>
void widen(const Array& array, qint64 first, std::span<Wide> values) {
    withElement(array.type, [&]<typename Element>(Element) {
        const char* bytes = array.bytes.constData();
        for (Wide& value : values) {
            const auto element = loadElement<Element>(bytes, first++);
            if constexpr (std::integral<Element>)
                value = static_cast<Wide>(element);
            else
                value = static_cast<double>(element);
        }
    });
}

template <typename Wide>
Comparison compareAs(const Array& actual, const Array& expected, double relative, double absolute) {
    constexpr qint64 stride = 1024;
    std::array<Wide, stride> actualValues{};
    std::array<Wide, stride> expectedValues{};
    Comparison comparison{.count = actual.count()};
    for (qint64 first = 0; first < comparison.count; first += stride) {
        const auto length = static_cast<std::size_t>(std::min(stride, comparison.count - first));
        widen(actual, first, std::span(actualValues).first(length));
        widen(expected, first, std::span(expectedValues).first(length));
        for (std::size_t at = 0; at < length; ++at) {
            const Wide got = actualValues[at];
            const Wide wanted = expectedValues[at];
            if (got == wanted || (std::isnan(got) && std::isnan(wanted)))
                continue;
            auto error = static_cast<double>(std::abs(got - wanted));
            if (std::isnan(error))
                error = std::numeric_limits<double>::infinity();
            comparison.largestError = std::max(comparison.largestError, error);
            comparison.sumOfSquaredErrors += error * error;
            const bool isClose =
                std::isfinite(error) && error <= absolute + relative * std::abs(static_cast<double>(wanted));
            if (!isClose && comparison.mismatches++ == 0)
                comparison.firstMismatch = first + static_cast<qint64>(at);
        }
    }
    return comparison;
}

/// What an empty field of a Tolerance stands for, relative and absolute alike.
double defaultTolerance(ElementType type) {
    switch (type) {
    case ElementType::Bf16: return 1.6e-2;
    case ElementType::F16: return 2e-3;
    case ElementType::F32: return 1e-5;
    case ElementType::F64: return 1e-12;
    default: return 0;
    }
}

} // namespace

Result<Comparison> compare(const Array& actual, const Array& expected, const Tolerance& tolerance) {
    if (actual.count() != expected.count())
        return fail(
            ErrorKind::BadInput,
            fill("The buffer has %1, but the reference has %2.", counted(actual.count(), "element"), expected.count()),
            "Give a reference of the same length.");
    if (actual.type == expected.type && actual.bytes == expected.bytes)
        return Comparison{.count = actual.count()};
    // Integer results are exact, whatever holds the reference. Otherwise the coarser type decides.
    const double usual =
        isFloat(actual.type) ? std::max(defaultTolerance(actual.type), defaultTolerance(expected.type)) : 0;
    const auto isLong = [](const Array& array) { return withSign(array.type) == ElementType::I64; };
    // A double cannot tell neighbouring 64-bit integers apart.
    const auto compareAll = isLong(actual) || isLong(expected) ? compareAs<long double> : compareAs<double>;
    Comparison comparison =
        compareAll(actual, expected, tolerance.relative.value_or(usual), tolerance.absolute.value_or(usual));
    if (!comparison.matches()) {
        comparison.firstActual = actual.textAt(comparison.firstMismatch);
        comparison.firstExpected = expected.textAt(comparison.firstMismatch);
    }
    return comparison;
}

QString toString(const Comparison& comparison) {
    const QString errors =
        fill("the largest error is %1 and the sum of squared errors %2",
             QString::number(comparison.largestError, 'g', 3), QString::number(comparison.sumOfSquaredErrors, 'g', 3));
    if (comparison.matches())
        return fill("No mismatch in %1; %2.", counted(comparison.count, "element"), errors);
    return fill("%1 of %2 %3, first at [%4], which is %5 instead of %6; %7.", comparison.mismatches,
                counted(comparison.count, "element"), comparison.mismatches == 1 ? "differs" : "differ",
                comparison.firstMismatch, comparison.firstActual, comparison.firstExpected, errors);
}

} // namespace warpdesk
