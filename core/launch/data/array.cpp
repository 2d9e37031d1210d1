#include "core/launch/data/array.h"

#include "core/launch/data/elements.h"

#include <array>
#include <charconv>

namespace warpdesk {
namespace {

template <typename Element>
QString elementText(Element element) {
    if constexpr (std::integral<Element>) {
        return QString::number(+element);
    } else if constexpr (std::floating_point<Element>) {
        std::array<char, 32> text{};
        std::to_chars(text.data(), text.data() + text.size(), element);
        return std::isnan(element) ? "nan" : text.data();
    } else {
        const auto value = static_cast<double>(element);
        for (int digits = 1; std::isfinite(value) && value != std::trunc(value); ++digits)
            if (const double shorter = QString::number(value, 'g', digits).toDouble();
                static_cast<double>(Element(shorter)) == value)
                return elementText(shorter);
        return elementText(static_cast<float>(value));
    }
}

} // namespace

double Array::at(qint64 index) const {
    return withElement(type, [&]<typename Element>(Element) {
        return static_cast<double>(loadElement<Element>(bytes.constData(), index));
    });
}

QString Array::textAt(qint64 index) const {
    return withElement(
        type, [&]<typename Element>(Element) { return elementText(loadElement<Element>(bytes.constData(), index)); });
}

ArraySummary summarize(const Array& array) {
    return withElement(array.type, [&]<typename Element>(Element) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        ArraySummary summary{infinity, -infinity};
        const qint64 count = array.count();
        const char* bytes = array.bytes.constData();
        double sum = 0;
        for (qint64 index = 0; index < count; ++index) {
            const auto value = static_cast<double>(loadElement<Element>(bytes, index));
            if (std::isnan(value)) {
                ++summary.nanCount;
                continue;
            }
            summary.min = std::min(summary.min, value);
            summary.max = std::max(summary.max, value);
            sum += value;
        }
        if (summary.nanCount == count)
            return ArraySummary{none, none, none, count};
        summary.mean = sum / static_cast<double>(count - summary.nanCount);
        return summary;
    });
}

std::optional<qint64> firstNonFinite(const Array& array) {
    for (qint64 index = 0; isFloat(array.type) && index < array.count(); ++index)
        if (!std::isfinite(array.at(index)))
            return index;
    return std::nullopt;
}

} // namespace warpdesk
