#include "core/launch/data/compare.h"

#include "core/launch/data/elements.h"
#include "core/launch/data/tolerance_rule.h"

#include <QStringList>

#include <array>
#include <numeric>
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

void addMismatch(qint64 index, Comparison& comparison) {
    if (comparison.mismatches++ == 0) {
        comparison.firstMismatch = index;
        comparison.mismatchBits.resize(comparison.count);
    }
    comparison.mismatchBits.setBit(index);
}

template <typename Wide>
void compareAs(const Array& actual, ToleranceRule& rule, Comparison& comparison) {
    constexpr qint64 stride = 1024;
    std::array<Wide, stride> actualValues{};
    std::array<Wide, stride> expectedValues{};
    for (qint64 first = 0; first < comparison.count; first += stride) {
        const auto length = static_cast<std::size_t>(std::min(stride, comparison.count - first));
        widen(actual, first, std::span(actualValues).first(length));
        widen(comparison.reference, first, std::span(expectedValues).first(length));
        for (std::size_t at = 0; at < length; ++at) {
            const Wide got = actualValues[at];
            const Wide wanted = expectedValues[at];
            if (got == wanted)
                continue;
            if (std::isnan(got) && std::isnan(wanted)) {
                ++comparison.nansInBoth;
                continue;
            }
            auto error = static_cast<double>(std::abs(got - wanted));
            if (std::isnan(error))
                error = std::numeric_limits<double>::infinity();
            comparison.largestError = std::max(comparison.largestError, error);
            comparison.sumOfSquaredErrors += error * error;
            if (const qint64 index = first + static_cast<qint64>(at);
                !rule.allows(error, static_cast<double>(wanted), index))
                addMismatch(index, comparison);
        }
    }
}

/// Several times as fast as `summarize`.
qint64 countNans(const Array& array) {
    return withElement(array.type, [bytes = array.bytes.constData(), count = array.count()]<typename Element>(Element) {
        qint64 nans = 0;
        if constexpr (!std::integral<Element>)
            for (qint64 index = 0; index < count; ++index)
                nans += std::isnan(static_cast<double>(loadElement<Element>(bytes, index))) ? 1 : 0;
        return nans;
    });
}

/// Looks from `index` on, in steps of 1 or -1.
std::optional<qint64> findSetBit(const QBitArray& bits, qint64 index, int step) {
    const char* bytes = bits.bits();
    for (const qint64 count = bits.size(); index >= 0 && index < count; index += step) {
        if (bytes[index / 8] == 0)
            index = index / 8 * 8 + (step > 0 ? 7 : 0);
        else if (bits.testBit(index))
            return index;
    }
    return std::nullopt;
}

QString shapeText(const QList<qint64>& shape) {
    QStringList extents;
    for (const qint64 extent : shape)
        extents.append(toString(extent));
    return extents.join("×");
}

QString toleranceSentence(const Comparison& comparison) {
    if (comparison.relative == 0 && comparison.absolute == 0)
        return "Elements had to be equal.";
    const bool varies = comparison.absoluteFollowsData && comparison.absolute > 0;
    return fill(varies ? "The tolerance was %1 relative plus at most %2 absolute, by the size of nearby values."
                       : "The tolerance was %1 relative plus %2 absolute.",
                QString::number(comparison.relative), QString::number(comparison.absolute, 'g', varies ? 3 : 6));
}

} // namespace

std::optional<qint64> Comparison::mismatchFrom(qint64 index) const {
    return findSetBit(mismatchBits, std::max<qint64>(index, 0), 1);
}

std::optional<qint64> Comparison::mismatchUpTo(qint64 index) const {
    return findSetBit(mismatchBits, std::min(index, count - 1), -1);
}

Result<> checkSameShape(const QList<qint64>& buffer, const QList<qint64>& reference) {
    const auto countOf = [](const QList<qint64>& shape) {
        return std::accumulate(shape.begin(), shape.end(), qint64{1}, std::multiplies());
    };
    if (countOf(buffer) != countOf(reference))
        return fail(ErrorKind::BadInput,
                    fill("The buffer has %1, but the reference has %2.", counted(countOf(buffer), "element"),
                         countOf(reference)),
                    "Give a reference of the same length.");
    const auto withoutOnes = [](QList<qint64> shape) {
        shape.removeAll(1);
        return shape;
    };
    const QList<qint64> own = withoutOnes(buffer);
    const QList<qint64> other = withoutOnes(reference);
    if (own.size() > 1 && other.size() > 1 && own != other)
        return fail(ErrorKind::BadInput,
                    fill("The shapes differ: the buffer is %1, but the reference is %2.", shapeText(buffer),
                         shapeText(reference)),
                    "Transpose or reshape the reference. A flat one is compared in C order.");
    return {};
}

Result<Comparison> compare(const Array& actual, const Array& expected, const Tolerance& tolerance,
                           std::optional<qint64> expectedNans) {
    const auto shapeOf = [](const Array& array) { return array.shape.size() > 1 ? array.shape : QList{array.count()}; };
    WD_TRY(checkSameShape(shapeOf(actual), shapeOf(expected)));
    ToleranceRule rule(tolerance, actual.type, expected);
    Comparison comparison{.count = actual.count(), .reference = expected};
    const auto isLong = [](const Array& array) { return withSign(array.type) == ElementType::I64; };
    if (actual.type == expected.type && (actual.bytes.isSharedWith(expected.bytes) || actual.bytes == expected.bytes))
        comparison.nansInBoth = expectedNans ? *expectedNans : countNans(expected);
    else if (isLong(actual) || isLong(expected)) // A double cannot tell neighbouring 64-bit integers apart.
        compareAs<long double>(actual, rule, comparison);
    else
        compareAs<double>(actual, rule, comparison);
    comparison.relative = rule.relative();
    comparison.absolute = rule.largestAbsolute();
    comparison.absoluteFollowsData = rule.followsData();
    if (!comparison.matches()) {
        comparison.firstActual = actual.textAt(comparison.firstMismatch);
        comparison.firstExpected = expected.textAt(comparison.firstMismatch);
    }
    return comparison;
}

QString toString(const Comparison& comparison) {
    const QString elements = counted(comparison.count, "element");
    QString verdict = comparison.matches()
                          ? "No mismatch in " + elements
                          : fill("%1 of %2 %3, first at [%4], which is %5 instead of %6", comparison.mismatches,
                                 elements, comparison.mismatches == 1 ? "differs" : "differ", comparison.firstMismatch,
                                 comparison.firstActual, comparison.firstExpected);
    verdict += fill("; the largest error is %1 and the sum of squared errors %2. %3",
                    QString::number(comparison.largestError, 'g', 3),
                    QString::number(comparison.sumOfSquaredErrors, 'g', 3), toleranceSentence(comparison));
    if (comparison.nansInBoth > 0)
        verdict += fill(" In %1 both have NaN, which counts as a match.", counted(comparison.nansInBoth, "element"));
    return verdict;
}

} // namespace warpdesk
