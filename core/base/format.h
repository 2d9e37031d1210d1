#pragma once

#include <QString>

#include <concepts>

namespace warpdesk {

inline QString toString(const QString& text) {
    return text;
}
inline QString toString(const char* utf8) {
    return QString::fromUtf8(utf8);
}
inline QString toString(QByteArrayView utf8) {
    return QString::fromUtf8(utf8);
}
inline QString toString(const QByteArray& utf8) {
    return QString::fromUtf8(utf8);
}
template <std::integral Number>
QString toString(Number number) {
    return QString::number(number);
}

/// Fills %1, %2… in one pass, so that a "%1" inside a user's text stays text.
template <typename... Values>
[[nodiscard]] QString fill(const char* pattern, const Values&... values) {
    return QString::fromUtf8(pattern).arg(toString(values)...);
}

/// "1 kernel", "2 kernels".
[[nodiscard]] QString counted(qint64 count, const QString& noun);
/// "512 B", "48 KiB", "79.2 GiB".
[[nodiscard]] QString byteSize(qint64 bytes);
/// "63 %" for 0.625.
[[nodiscard]] QString percentText(double fraction, int decimals = 0);
/// "35 ms", "1.24 s".
[[nodiscard]] QString duration(double seconds);

} // namespace warpdesk
