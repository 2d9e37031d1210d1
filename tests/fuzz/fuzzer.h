#pragma once

#include <QByteArray>

#include <cstdint>

namespace warpdesk::fuzz {

/// Each fuzzer defines this. A property that does not hold is a Q_ASSERT.
void tryInput(const QByteArray& input);

} // namespace warpdesk::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    warpdesk::fuzz::tryInput({reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)});
    return 0;
}
