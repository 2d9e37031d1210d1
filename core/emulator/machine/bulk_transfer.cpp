#include "core/emulator/machine/bulk_transfer.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/atomic_update.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {
namespace {

/// To the nearest even, and with one NaN, as an H200's copy engine does.
quint32 roundedToTf32(quint32 bits) {
    constexpr quint32 kept = 0xffff'e000;
    return (bits & 0x7fff'ffff) > 0x7f80'0000 ? kept & 0x7fff'ffff : (bits + 0xfff + (bits >> 13 & 1)) & kept;
}

void moveBytes(const BulkCopy& copy, std::byte* to, const std::byte* from, quint32 bytes) {
    quint64 found = 0;
    if (copy.reduction)
        for (quint32 at = 0; at < bytes; at += copy.elementBytes)
            updateAtomically(to + at, copy.elementBytes, copy.reduction, readBits(from + at, copy.elementBytes), 0,
                             found);
    else if (copy.roundsToTf32)
        for (quint32 at = 0; at < bytes; at += 4)
            writeBits(to + at, 4, roundedToTf32(static_cast<quint32>(readBits(from + at, 4))));
    else
        std::memmove(to, from, bytes);
}

void tellOfCopy(Warp& warp, int lane, const BulkCopy& copy, Unit reader, Unit writer, quint32 barrier) {
    ByteRuns read;
    ByteRuns written;
    for (const auto& [from, to, bytes] : copy.moves) {
        read.add(from, bytes);
        written.add(to, bytes);
    }
    written.insert(written.end(), copy.fills.begin(), copy.fills.end());
    const auto tell = [&](Unit unit, UnitAccess::Kind kind, const ByteRuns& runs, bool isGlobal) {
        const auto proxy =
            unit == Unit::Thread ? std::nullopt : std::optional(isGlobal ? Proxy::AsyncGlobal : Proxy::AsyncShared);
        if (!runs.empty())
            warp.block().tell(&Observer::onUnitAccess, warp,
                              UnitAccess{unit, lane, kind, runs, proxy, isGlobal, false, barrier});
    };
    tell(reader, UnitAccess::Kind::Read, read, copy.isFromGlobal);
    tell(writer, copy.reduction ? UnitAccess::Kind::Reduce : UnitAccess::Kind::Write, written, copy.isToGlobal);
    warp.block().tell(&Observer::onCopy, warp, lane, copy);
}

void deliverCopy(Warp& warp, int lane, const BulkCopy& copy, Unit reader, Unit writer, quint32 barrier) {
    Cluster& cluster = warp.block().cluster();
    if (warp.block().isObserved())
        tellOfCopy(warp, lane, copy, reader, writer, barrier);
    const auto hostOf = [&](bool isGlobal, quint64 at) {
        return isGlobal ? copy.region->host + (at - copy.region->base) : &cluster.memory()[at];
    };
    for (const auto& [from, to, bytes] : copy.moves)
        moveBytes(copy, hostOf(copy.isToGlobal, to), hostOf(copy.isFromGlobal, from), bytes);
    for (const auto& [at, bytes] : copy.fills)
        for (quint64 byte = at; byte < at + bytes; ++byte)
            cluster.memory()[byte] = static_cast<std::byte>(copy.fillPattern >> (byte % 2 * 8));
    if (copy.isToGlobal)
        warp.block().noteGlobalWrite();
    warp.noteWorkOf(writer);
}

} // namespace

quint64 addressOfLane(Warp& warp, const Address& address, int lane) {
    return (warp.read(address.base)[lane] + address.offset + (address.isInFrame ? warp.strand().frame.localBegin : 0)) &
           address.mask;
}

std::optional<BulkRange> claimRange(Warp& warp, int lane, Space addressSpace, quint64 address, quint64 bytes,
                                    int alignment, bool isWrite) {
    const Extent extent = extentAt(warp, addressSpace, address);
    const quint64 inSpace = address - (addressSpace == Space::Generic ? windowOf(extent.space) : 0);
    const quint64 room = extent.holds(address) ? extent.base + extent.bytes - address : 0;
    if (room == 0 || bytes > room || address % alignment != 0 || (isWrite && isReadOnly(extent.space))) {
        reportBadAccess(warp, {lane, isWrite, static_cast<int>(std::min<quint64>(bytes, INT_MAX)), alignment,
                               extent.space, inSpace, room > 0});
        warp.haltRun();
        return std::nullopt;
    }
    std::byte* const host = extent.host + (address - extent.base);
    if (extent.space != Space::Shared)
        return BulkRange{extent.space, inSpace, inSpace, host, room};
    return BulkRange{extent.space, inSpace % windowBytes, warp.block().cluster().offsetOf(host), host, room};
}

std::optional<BulkRange> claimShared(Warp& warp, int lane, Space addressSpace, quint64 address, quint64 bytes,
                                     int alignment, bool isWrite) {
    if (spaceAt(addressSpace, address) == Space::Shared)
        return claimRange(warp, lane, addressSpace, address, bytes, alignment, isWrite);
    warp.haltForMisuse(Problem::OutOfBounds, lane, "gives an address that is not in shared memory");
    return std::nullopt;
}

bool checkRanks(Warp& warp, int lane, quint32 ranks) {
    const int size = warp.block().cluster().size();
    if (ranks >> size == 0)
        return true;
    warp.halt(Problem::OutOfBounds, lane, {.kind = Fault::NoSuchBlock, .numbers = {std::bit_width(ranks) - 1, size}});
    return false;
}

bool touchMbarrier(Warp& warp, int lane, quint32 offset) {
    return locateMbarrier(warp, lane, Space::Cluster, clusterAddressAt(warp, offset)).has_value();
}

void doCopy(Warp& warp, int lane, const BulkCopy& copy, Unit reader, Unit writer) {
    deliverCopy(warp, lane, copy, reader, writer, 0);
}

void doCopy(Warp& warp, int lane, BulkCopy copy, const CopySignal& signal) {
    Cluster& cluster = warp.block().cluster();
    const int barrierRank = cluster.ownerOf(signal.barrier).rank();
    const auto deliver = [&](quint32 barrier) {
        deliverCopy(warp, lane, copy, Unit::BarrierCopy, Unit::BarrierCopy, barrier);
        cluster.mbarriers().update(warp, lane, barrier, {.landedBytes = copy.bytes(), .unit = Unit::BarrierCopy});
    };
    if (!signal.ranks) {
        const quint64 first = !copy.moves.empty()   ? copy.moves[0].to
                              : !copy.fills.empty() ? copy.fills[0].at
                                                    : signal.barrier;
        if (const int rank = cluster.ownerOf(first).rank(); (rank ^ barrierRank) > (signal.isOfPair ? 1 : 0))
            return warp.haltForMisuse(
                Problem::BadDescriptor, lane,
                fill("copies into the block of rank %1, with an mbarrier in that of rank %2", rank, barrierRank),
                "The mbarrier must be in the block that receives the data.");
        return deliver(signal.barrier);
    }
    if (!checkRanks(warp, lane, *signal.ranks))
        return;
    forEachLane(*signal.ranks, [&](int rank) {
        for (BulkCopy::Move& move : copy.moves)
            move.to = cluster.offsetIn(rank, move.to);
        for (ByteRun& filled : copy.fills)
            filled.at = cluster.offsetIn(rank, filled.at);
        const int signalled = signal.isOfPair ? (rank & ~1) | (barrierRank & 1) : rank;
        const quint32 barrier = cluster.offsetIn(signalled, signal.barrier);
        if (checkRanks(warp, lane, laneBit(signalled)) && touchMbarrier(warp, lane, barrier))
            deliver(barrier);
        copy.isRepeat = true;
    });
}

} // namespace warpdesk::emulator
