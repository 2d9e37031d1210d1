#pragma once

#include "core/emulator/machine/unit_work.h"
#include "core/emulator/machine/warp.h"

/// Copies that one lane hands to a unit. Whatever is wrong with one halts the run, as it faults on a GPU.
namespace warpdesk::emulator {

/// Bytes that lie within one variable or buffer.
struct BulkRange {
    Space space = Space::Shared;
    quint64 address = 0; ///< Within that space, without a block's rank.
    quint64 at = 0;      ///< The offset in the cluster's memory, or else the address.
    std::byte* host = nullptr;
    quint64 room = 0; ///< From there to the variable's end.
};

[[nodiscard]] quint64 addressOfLane(Warp& warp, const Address& address, int lane);
[[nodiscard]] std::optional<BulkRange> claimRange(Warp& warp, int lane, Space addressSpace, quint64 address,
                                                  quint64 bytes, int alignment, bool isWrite);
/// The same, for a range that must be in shared memory.
[[nodiscard]] std::optional<BulkRange> claimShared(Warp& warp, int lane, Space addressSpace, quint64 address,
                                                   quint64 bytes, int alignment, bool isWrite);
/// False, with the run halted, if the mask has a block that the cluster has not.
[[nodiscard]] bool checkRanks(Warp& warp, int lane, quint32 ranks);

/// Does a copy whose completion the lane's own waits tell, or that is complete at once.
void doCopy(Warp& warp, int lane, const BulkCopy& copy, Unit reader, Unit writer);

/// Where a copy into shared memory tells of its completion.
struct CopySignal {
    quint32 barrier = 0;
    std::optional<quint32> ranks; ///< For a multicast: each of these blocks gets the same at the same offset.
    bool isOfPair = false;        ///< Then the barrier of each is in the block of its pair that has this one's parity.
};
void doCopy(Warp& warp, int lane, BulkCopy copy, const CopySignal& signal);

/// Makes the access of a unit to the mbarrier at that offset known to the observers.
[[nodiscard]] bool touchMbarrier(Warp& warp, int lane, quint32 offset);

} // namespace warpdesk::emulator
