#pragma once

#include "core/emulator/machine/warp.h"

#include <unordered_map>

namespace warpdesk::emulator {

class Cluster;

/// The mbarriers of a cluster, by their offsets in its memory. Their state lies there; this keeps what explains a hang.
/// A misuse halts the run, and the result is then empty.
class Mbarriers {
public:
    struct Update {
        qint64 arrivals = 0;
        qint64 expectedBytes = 0;
        qint64 landedBytes = 0;
        bool drops = false;       ///< Later phases do not expect these arrivals.
        Unit unit = Unit::Thread; ///< Whose work for the lane is complete with it.
    };

    explicit Mbarriers(Cluster& cluster) : cluster_(cluster) {}

    void reset();
    void takeStateOf(const Mbarriers& other) {
        histories_ = other.histories_;
        failedTests_ = other.failedTests_;
    }
    void initialize(Warp& warp, int lane, quint32 offset, qint64 count);
    void invalidate(Warp& warp, int lane, quint32 offset);
    /// Gives the token of an arrival.
    std::optional<quint64> update(Warp& warp, int lane, quint32 offset, const Update& update);
    /// Whether the last phase of that parity has ended.
    [[nodiscard]] std::optional<bool> test(Warp& warp, LaneMask lanes, quint32 offset, int parity);

    [[nodiscard]] static int parityOf(quint64 token);
    [[nodiscard]] static qint64 pendingCountOf(quint64 token);
    /// Empty unless the warp's last test failed.
    [[nodiscard]] std::optional<ThreadWait> waitOf(Warp& warp);

private:
    struct History {
        PhaseProgress progress;
        std::array<qint64, warpLanes> seenPhases{}; ///< By warp.
    };
    struct FailedTest {
        quint32 offset = 0;
        int parity = 0;
        Deed deed;
    };

    [[nodiscard]] std::byte* hostOf(quint32 offset);
    [[nodiscard]] std::optional<FailedTest>& failedTestOf(Warp& warp);

    Cluster& cluster_;
    std::unordered_map<quint32, History> histories_;
    std::vector<std::optional<FailedTest>> failedTests_; ///< By rank and warp. Empty until the first test.
};

/// The offset of the mbarrier that a unit is to signal. Empty, with the run halted, if it is not in shared memory.
[[nodiscard]] std::optional<quint32> locateMbarrier(Warp& warp, int lane, Space space, quint64 address);

} // namespace warpdesk::emulator
