#include "core/emulator/machine/access.h"

#include "core/emulator/machine/cluster.h"
#include "core/emulator/operations/wide_loops.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

/// An address that is further from every region is no index into one.
constexpr qint64 maxStrayBytes = qint64{1} << 39;

/// Finds the places of those of `lanes` that are aligned and have their `usedBytes` in the extent, and returns them.
WD_WIDE_LOOPS LaneMask placeWithin(Access& access, Extent extent, int usedBytes, LaneMask lanes) {
    const quint64 last = extent.bytes - usedBytes;
    const quint64 misalignment = access.bytes - 1;
    // The sign bit tells, since SSE2 cannot compare 64 bits.
    const auto outsideOf = [&](int lane) {
        const quint64 offset = access.addresses[lane] - extent.base;
        return offset | (last - offset);
    };
    quint64 outside = 0;
    quint64 addressBits = 0;
    for (int lane = 0; lane < warpLanes; ++lane) {
        outside |= outsideOf(lane);
        addressBits |= access.addresses[lane];
    }
    if (outside >> 63 != 0 || (addressBits & misalignment) != 0)
        lanes &= ~lanesWhere(
            [&](int lane) { return (outsideOf(lane) | (0 - (access.addresses[lane] & misalignment))) >> 63; });
    forEachLaneFast(lanes, [&](int lane) { access.host[lane] = extent.host + (access.addresses[lane] - extent.base); });
    if (extent.laneStride != 0)
        forEachLaneFast(lanes, [&](int lane) { access.host[lane] += extent.laneStride * lane; });
    return lanes;
}

/// For an access that starts in bounds and ends out of them.
bool isAtomicOnPartialWord(Warp& warp, const Access& access, int lane, quint64 genericAddress) {
    const Instruction& instruction = warp.instruction();
    const bool isStore = instruction.role == Instruction::Role::Other;
    return instruction.order.strength != Instruction::Strength::Plain && !isStore &&
           static_cast<quint64>(access.bytes) <= wordBytes && genericAddress % access.bytes == 0 &&
           hasLane(warp.partialWords().lanesAt(genericAddress), lane);
}

} // namespace

Access::Access(Warp& warp, const Lanes& addresses, Space space, Kind kind, int bytes, LaneMask lanes)
    : addresses(addresses), lanes(lanes), bytes(bytes), kind(kind) {
    placeByRegion(warp, space, bytes);
    warp.block().tell(&Observer::onAccess, warp, *this);
}

void Access::placeByRegion(Warp& warp, Space addressSpace, int usedBytes) {
    scratch_ = {};
    // Each pass takes the lanes that share a region with the first one left.
    for (LaneMask left = lanes; left != 0;) {
        const int first = firstLane(left);
        const Extent extent = extentAt(warp, addressSpace, addresses[first]);
        const Space space = extent.space;
        const quint64 inSpace = addresses[first] - (addressSpace == Space::Generic ? windowOf(space) : 0);
        const bool startsInside = extent.holds(addresses[first]);
        const bool isAllowed = !writes() || !isReadOnly(space);
        const bool hasRoom = extent.bytes >= static_cast<quint64>(usedBytes);
        LaneMask within = isAllowed && hasRoom ? placeWithin(*this, extent, usedBytes, left) : 0;
        if (!hasLane(within, first)) [[unlikely]] {
            if (isAllowed && startsInside && isAtomicOnPartialWord(warp, *this, first, windowOf(space) + inSpace)) {
                host[first] = extent.host + (addresses[first] - extent.base);
                within |= laneBit(first);
            } else {
                host[first] = scratch_.data();
                reportBadAccess(warp, {first, writes(), usedBytes, bytes, space, inSpace, startsInside});
            }
        }
        bySpace_[static_cast<std::size_t>(space)] |= within;
        left &= ~(within | laneBit(first));
    }
}

WD_WIDE_LOOPS LaneMask lanesWithin(const Access& access, const Region& region) {
    return lanesWhere([&](int lane) { return access.addresses[lane] - region.base < region.bytes; });
}

void reportBadAccess(Warp& warp, const BadAccess& fault) {
    warp.block().noteFault();
    const bool isShared = fault.space == Space::Shared;
    const quint64 rank = isShared && warp.program().hasTrueSharedAddresses ? fault.address / windowBytes : 0;
    if (const int size = warp.block().cluster().size(); rank >= static_cast<quint64>(size) && rank < maxClusterBlocks) {
        if (Finding* finding = warp.report(Problem::OutOfBounds, Fault::NoSuchBlock, fault.lane))
            finding->numbers = {static_cast<qint64>(rank), size};
        return;
    }
    const quint64 address = rank < maxClusterBlocks ? fault.address - (rank * windowBytes) : fault.address;
    const Region* region = isShared && !fault.startsInside ? warp.memory().in(Space::Shared).find(address) : nullptr;
    if (region != nullptr) {
        if (Finding* finding = warp.report(Problem::OutOfBounds, Fault::Misuse, fault.lane)) {
            finding->message = fill("takes an address in the block of rank %1 for one in its own shared memory", rank);
            finding->hint = "An instruction reaches another block with .shared::cluster, or with a generic address.";
        }
        return;
    }
    if (const quint64 start = warp.program().dynamicSharedAddress;
        isShared && start != 0 && address - start < maxSharedBytesPerBlock)
        warp.block().grid().noteNeedOfShared(static_cast<qint64>(address - start) + fault.bytes);
    const bool isMisaligned = fault.startsInside && address % fault.alignment != 0;
    const Fault kind = isMisaligned                               ? Fault::Misaligned
                       : fault.isWrite && isReadOnly(fault.space) ? Fault::ReadOnly
                                                                  : Fault::OutOfBounds;
    if (Finding* finding = warp.report(isMisaligned ? Problem::Misaligned : Problem::OutOfBounds, kind, fault.lane)) {
        const Instruction& instruction = warp.instruction();
        const bool isBulk = instruction.unit > Unit::SmallCopy;
        finding->isWrite = fault.isWrite;
        finding->memory =
            placeOf(warp, fault.space, address, isBulk ? 0 : std::min(fault.alignment, instruction.element.bytes));
        finding->numbers = {fault.bytes, fault.alignment};
    }
}

quint64 clusterAddressAt(Warp& warp, quint64 offset) {
    const quint32 bytesPerBlock = warp.block().cluster().bytesPerBlock();
    const quint64 inBlock = offset % bytesPerBlock;
    const Regions& regions = warp.memory().in(Space::Shared);
    const auto region =
        std::ranges::find_if(regions, [&](const Region& one) { return inBlock - one.offset < one.bytes; });
    return (offset / bytesPerBlock * windowBytes) +
           (region == regions.end() ? 0 : region->base + inBlock - region->offset);
}

VariablePlace placeInCluster(Warp& warp, quint64 offset, int accessedBytes) {
    Block& owner = warp.block().cluster().ownerOf(offset);
    VariablePlace place{.space = "tensor"};
    if (warp.program().usesTensorMemory && offset >= owner.tensorMemory().offset()) {
        const auto cell = static_cast<quint32>(offset - owner.tensorMemory().offset()) / tensorCellBytes;
        place.address = TensorCell{cell % tensorLanes, cell / tensorLanes}.address();
    } else {
        place = placeOf(warp, Space::Shared, clusterAddressAt(warp, offset) % windowBytes, accessedBytes);
    }
    if (&owner != &warp.block())
        place.rank = owner.rank();
    return place;
}

VariablePlace placeOf(Warp& warp, Space space, quint64 address, int accessedBytes) {
    VariablePlace place{.space = nameOf(space),
                        .address = static_cast<qint64>(address),
                        .isNull = space == Space::Global && address < windowBytes};
    // An address of 32 bits just below 0 is a negative index.
    const bool isNegative = space != Space::Global && address >> 31 != 0;
    const quint64 near = isNegative ? 0 : address;
    quint64 origin = 0;
    const Regions* regions = &warp.memory().in(space);
    if (space == Space::Local) {
        const Frame& frame = warp.strand().frameHolding(near);
        origin = frame.localBegin;
        regions = &warp.program().routines[frame.routine].variables;
    }
    const Region* region = regions->nearest(near - origin);
    if (!region || place.isNull)
        return place;
    const quint64 signedAddress = isNegative ? static_cast<qint32>(address) : address;
    const auto offset = static_cast<qint64>(signedAddress - origin - region->base);
    if (offset < -maxStrayBytes || offset > maxStrayBytes)
        return place;
    const int elementBytes = region->elementBytes > 0 ? region->elementBytes : accessedBytes;
    place.variable = region->name;
    place.elementBytes =
        region->isIdentifier && elementBytes > 0 && region->bytes % elementBytes == 0 ? elementBytes : 0;
    place.isIdentifier = region->isIdentifier;
    place.isElementGuessed = place.elementBytes > 0 && region->elementBytes <= 0;
    const int unit = std::max(place.elementBytes, 1);
    place.byteInElement = static_cast<int>((offset % unit + unit) % unit);
    place.index = (offset - place.byteInElement) / unit;
    place.size = static_cast<qint64>(region->bytes) / unit;
    return place;
}

} // namespace warpdesk::emulator
