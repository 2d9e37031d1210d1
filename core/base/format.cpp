#include "core/base/format.h"

#include <array>
#include <cmath>

namespace warpdesk {

QString counted(qint64 count, const QString& noun) {
    return fill("%1 %2%3", count, noun, count == 1 ? "" : "s");
}

QString byteSize(qint64 bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; std::abs(value) >= 1024 && unit + 1 < units.size(); ++unit)
        value /= 1024;
    return fill("%1 %2", QString::number(value, 'f', value == std::floor(value) ? 0 : 1), units[unit]);
}

QString percentText(double fraction, int decimals) {
    return QString::number(fraction * 100, 'f', decimals) + " %";
}

QString duration(double seconds) {
    return seconds < 1 ? fill("%1 ms", std::lround(seconds * 1000)) : fill("%1 s", QString::number(seconds, 'f', 2));
}

} // namespace warpdesk
