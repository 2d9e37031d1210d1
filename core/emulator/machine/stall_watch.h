#pragma once

#include <QtGlobal>

#include <optional>

namespace warpdesk::emulator {

/// Tells that a cluster will loop for ever unless global memory changes: its whole state has come round again.
/// This is Brent's cycle detection over a sample of the states.
class StallWatch {
public:
    /// For whatever the state does not show: a write to global memory, by this cluster or another.
    void reset() { *this = {}; }

    /// Call it for each round in which a warp looped. Hashing the state is costly, so it is rarely asked for.
    template <typename Fingerprint>
    void observe(const Fingerprint& fingerprint) {
        if (isStuck_ || ++rounds_ % roundsPerSample != 0)
            return;
        const std::size_t state = fingerprint();
        isStuck_ = state == remembered_;
        if ((rounds_ & (rounds_ - 1)) == 0)
            remembered_ = state;
    }

    /// For a wait that reads the clock, so that no state repeats. Call it with the emulated time after each round.
    void observeWait(bool isWaiting, quint64 nanoseconds) {
        if (!isWaiting || !waitingSince_)
            waitingSince_ = nanoseconds;
        waitedRounds_ = isWaiting ? waitedRounds_ + 1 : 0;
        isStuck_ |= nanoseconds - *waitingSince_ > endlessWaitNanoseconds;
    }

    [[nodiscard]] bool isStuck() const { return isStuck_; }
    /// Whether the cluster has only polled unchanged memory for a while.
    [[nodiscard]] bool isWaiting() const { return isStuck_ || waitedRounds_ >= 2 * roundsPerSample; }

private:
    static constexpr quint64 roundsPerSample = 32;
    static constexpr quint64 endlessWaitNanoseconds = 600'000'000'000;

    quint64 rounds_ = 0;
    quint64 waitedRounds_ = 0;
    std::optional<quint64> waitingSince_;
    std::optional<std::size_t> remembered_;
    bool isStuck_ = false;
};

} // namespace warpdesk::emulator
