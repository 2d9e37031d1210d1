#pragma once

#include "core/arch/architecture.h"
#include "core/base/result.h"

#include <QList>
#include <QStringList>

namespace warpdesk {

/// What one block of a kernel takes from a multiprocessor.
struct BlockNeeds {
    int threads = 0;
    int registers = 0;   ///< Per thread.
    int sharedBytes = 0; ///< Static and dynamic, without what the driver reserves.
    int barriers = 1;

    bool operator==(const BlockNeeds&) const = default;
};

enum class Limiter { Warps, Registers, SharedMemory, Blocks, Barriers };

/// "warps", "registers", "shared memory", "blocks" or "barriers".
[[nodiscard]] QString toString(Limiter limiter);

struct Occupancy {
    int blocksPerSm = 0; ///< 0 where the block cannot launch.
    int warpsPerSm = 0;
    int maxWarpsPerSm = 0;
    QList<Limiter> limiters; ///< Each resource that has no room for one more block.

    /// From 0 to 1.
    [[nodiscard]] double fraction() const { return static_cast<double>(warpsPerSm) / maxWarpsPerSm; }
    [[nodiscard]] QStringList limiterNames() const;
};

/// Calculated from the hardware limits, with the largest shared-memory carve-out and the opt-in raised.
/// Fails for an architecture whose limits are unknown, and for needs below zero or a block without threads.
[[nodiscard]] Result<Occupancy> occupancyOf(Architecture architecture, const BlockNeeds& needs);

/// The least that a kernel must give up for one more block to fit.
struct OccupancyStep {
    int shedRegisters = 0;
    int shedSharedBytes = 0;
    Occupancy gives;
};

/// Empty where fewer registers and less shared memory would not help.
[[nodiscard]] std::optional<OccupancyStep> nextStep(Architecture architecture, const BlockNeeds& needs);
/// "Shed 8 registers to reach 75 %."
[[nodiscard]] QString toString(const OccupancyStep& step);

enum class OccupancyAxis { Threads, Registers, SharedBytes };

struct OccupancyPoint {
    int value = 0;
    double fraction = 0;
};

/// Occupancy over the whole range of one need, the others held. Each point holds for the values above the point
/// before it, up to its own.
[[nodiscard]] Result<QList<OccupancyPoint>> occupancySeries(Architecture architecture, BlockNeeds needs,
                                                            OccupancyAxis axis);

} // namespace warpdesk
