#pragma once

#include "core/launch/data/element_type.h"

#include <QList>

namespace warpdesk {

/// Numbers of one type, little-endian and in C order.
struct Array {
    ElementType type = ElementType::F32;
    QList<qint64> shape; ///< Its product is count().
    QByteArray bytes;
    WD_FIELDS(type, shape, bytes)

    [[nodiscard]] qint64 count() const { return bytes.size() / sizeOf(type); }
    [[nodiscard]] double at(qint64 index) const;
    /// Exact, also for 64-bit integers; a float has the fewest digits that read back as the same value.
    [[nodiscard]] QString textAt(qint64 index) const;
};

struct ArraySummary {
    // Over the elements that are not NaN; NaN where there are none.
    double min = 0;
    double max = 0;
    double mean = 0;
    qint64 nanCount = 0;
};

[[nodiscard]] ArraySummary summarize(const Array& array);
/// The index of the first NaN or infinity.
[[nodiscard]] std::optional<qint64> firstNonFinite(const Array& array);

} // namespace warpdesk
