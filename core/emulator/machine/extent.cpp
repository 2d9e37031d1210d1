#include "core/emulator/machine/extent.h"

#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {
namespace {

Extent localExtentAt(Warp& warp, quint64 address) {
    const Frame& frame = warp.strand().frameHolding(address);
    const Routine& routine = warp.program().routines[frame.routine];
    Extent extent{.laneStride = warp.localStride()};
    if (const Region* variable = routine.variables.find(address - frame.localBegin)) {
        extent.base = frame.localBegin + variable->base;
        extent.bytes = variable->bytes;
    } else {
        // What `alloca` has added.
        extent.base = frame.localBegin + routine.frameBytes;
        extent.bytes = frame.localEnd - extent.base;
    }
    extent.host = warp.localMemory().data() + extent.base;
    return extent;
}

Extent sharedExtentAt(Warp& warp, Space addressSpace, quint64 address) {
    Block* const owner = ownerOfShared(warp, addressSpace, address);
    const Region* region = warp.memory().in(Space::Shared).find(address % windowBytes);
    if (owner == nullptr || region == nullptr)
        return {};
    return {address - (address % windowBytes) + region->base, region->bytes,
            owner->sharedMemory().data() + region->offset};
}

} // namespace

Block* ownerOfShared(Warp& warp, Space addressSpace, quint64 address) {
    Block& own = warp.block();
    const quint64 rank = address / windowBytes;
    if (!warp.program().hasTrueSharedAddresses)
        return rank == 0 ? &own : nullptr;
    if (addressSpace == Space::Shared)
        return rank == 0 || rank == static_cast<quint64>(own.rank()) ? &own : nullptr;
    return rank < static_cast<quint64>(own.cluster().size()) ? &own.cluster().blocks()[rank] : nullptr;
}

Extent extentAt(Warp& warp, Space addressSpace, quint64 address) {
    const Space space = spaceAt(addressSpace, address);
    const quint64 window = addressSpace == Space::Generic ? windowOf(space) : 0;
    Extent extent;
    if (space == Space::Local)
        extent = localExtentAt(warp, address - window);
    else if (space == Space::Shared)
        extent = sharedExtentAt(warp, addressSpace, address - window);
    else if (const Region* region = warp.memory().in(space).find(address - window))
        extent = {region->base, region->bytes, region->host};
    extent.base += window;
    extent.space = space;
    extent.addressSpace = addressSpace;
    return extent;
}

} // namespace warpdesk::emulator
