#pragma once

#include <QtGlobal>

#include <map>
#include <mutex>

namespace warpdesk::emulator {

/// Hands out a range of addresses to a kernel's `malloc`. Any host thread may use it.
class DeviceHeap {
public:
    /// Sizes by address.
    struct Ranges {
        std::map<quint64, quint64> free;
        std::map<quint64, quint64> used;
    };

    DeviceHeap(quint64 base, quint64 bytes) : base_(base), ranges_{.free = {{base, bytes}}} {}

    [[nodiscard]] quint64 base() const { return base_; }
    /// 0 when there is no room.
    [[nodiscard]] quint64 allocate(quint64 bytes);
    /// False unless `allocate` gave that address and it is still in use.
    [[nodiscard]] bool release(quint64 address);
    /// For when no kernel runs.
    [[nodiscard]] Ranges& ranges() { return ranges_; }

private:
    quint64 base_;
    std::mutex mutex_;
    Ranges ranges_;
};

} // namespace warpdesk::emulator
