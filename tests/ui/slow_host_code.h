#pragma once

#include <QByteArray>

namespace warpdesk::test {

/// The source with host code that takes nvcc several times as long as a preview, which is then sure to come first.
[[nodiscard]] inline QByteArray withSlowHostCode(const QByteArray& source) {
    return source + "#include <regex>\n"
                    "bool matches(const char* text) { return std::regex_match(text, std::regex(text)); }\n"
                    "bool matches(const wchar_t* text) { return std::regex_match(text, std::wregex(text)); }\n";
}

} // namespace warpdesk::test
