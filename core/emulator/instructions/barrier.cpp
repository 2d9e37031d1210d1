#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/block.h"
#include "core/emulator/machine/meeting.h"

#include <QHash>

#include <atomic>

namespace warpdesk::emulator {
namespace {

/// `sources` has the barrier's number, its count of threads (0 for all) and, for a reduction, the predicate.
struct BlockBarrier {
    Barriers::Arrival form;

    void operator()(Warp& warp, const Meeting& meeting) const {
        const auto operand = [&](int index) {
            return static_cast<quint32>(warp.read(warp.instruction().sources[index])[firstLane(warp.strand().lanes)]);
        };
        const quint32 number = operand(0);
        const quint32 threads = operand(1);
        const int lane = firstLane(warp.strand().lanes);
        if (number >= Barriers::count || threads % warpLanes != 0 || (threads == 0 && !form.waits))
            return warp.halt(Problem::Divergence, lane, {.kind = Fault::BadBarrier, .numbers = {number, threads}});
        Barriers::Arrival arrival = form;
        arrival.barrier = static_cast<int>(number);
        arrival.expectedWarps = static_cast<int>(threads / warpLanes);
        const int instruction = warp.instructionNumber();
        for (Strand* party : meeting.parties) {
            warp.select(*party);
            if (operand(0) != number)
                return warp.halt(Problem::Deadlock, firstLane(party->lanes),
                                 {.kind = Fault::WarpAtTwoBarriers, .numbers = {operand(0), number}});
            if (form.isAligned && warp.instructionNumber() != instruction)
                Barriers::reportSplit(warp, warp.threadOf(lane), instruction);
            if (form.reduction != Barriers::Reduction::None)
                arrival.votes |= party->lanes & trueLanes(warp.read(warp.instruction().sources[2]));
        }
        warp.block().barriers().arrive(warp, arrival);
    }
};

void orderMembers(Warp& warp, const Meeting& meeting) {
    for (LaneMask left = meeting.lanes; left != 0;) {
        const LaneMask group = meeting.members[firstLane(left)];
        warp.block().synchronize({.kind = Synchronization::Kind::Lanes, .warp = warp.index(), .lanes = group});
        left &= ~group;
    }
}

void decodeWarpBarrier(Decoder& decoder) {
    decoder.expectOperands(1);
    decoder.require(decoder.opcode.take("sync"), "It needs .sync.");
    const Operand members = decoder.source(decoder.operand(0), OperandType::Int32);
    decoder.program().hasPartialSync |=
        members.bank != Bank::Constant ||
        static_cast<LaneMask>(decoder.program().constants[members.index][0]) != allLanes;
    decoder.add(
        {.action = joinMeeting,
         .sources = {members},
         .rendezvous = std::make_shared<Rendezvous>(qHash(QByteArrayView("bar.warp.sync")), members, orderMembers)});
}

void decodeProxyFence(Decoder& decoder, const MemoryOrder& order) {
    const std::string_view kind = decoder.opcode.takeOneOf({"alias", "async", "async::generic", "tensormap::generic"});
    decoder.require(!kind.empty(), "It needs a kind of proxy.");
    const Space space = decoder.opcode.takeSpace();
    const bool takesMap = kind == "tensormap::generic" && order.acquires;
    decoder.expectOperands(takesMap ? 2 : 0);
    const auto bitIf = [](bool isOrdered, Proxy proxy) { return isOrdered ? 1U << static_cast<int>(proxy) : 0; };
    const quint32 proxies = bitIf(takesMap, Proxy::TensorMap) |
                            bitIf(kind.starts_with("async") && space != Space::Global, Proxy::AsyncShared) |
                            bitIf(kind == "async" && mayBeGlobal(space), Proxy::AsyncGlobal);
    decoder.add({.action = [proxies](Warp& warp, const Instruction&, LaneMask lanes) {
        warp.block().synchronize({Synchronization::Kind::ProxyFence, proxies, warp.index(), lanes});
    }});
}

} // namespace

void addWholeWarpMeeting(Decoder& decoder, bool ordersMemory) {
    const auto complete = [ordersMemory](Warp& warp, const Meeting& meeting) {
        LaneMask together = 0;
        for (const Strand* party : meeting.parties)
            together |= party->frame.isAt(meeting.parties.front()->frame) ? party->lanes : 0;
        if (together != allLanes)
            return warp.halt(Problem::Divergence, firstLane(together),
                             {.kind = Fault::PartialWarp, .numbers = {std::popcount(together)}});
        if (ordersMemory)
            orderMembers(warp, meeting);
    };
    decoder.add(
        {.action = joinMeeting,
         .rendezvous = std::make_shared<Rendezvous>(qHash(QByteArrayView("whole warp")), std::nullopt, complete)});
}

void decodeBarrier(Decoder& decoder) {
    using enum Barriers::Reduction;
    Opcode& opcode = decoder.opcode;
    if (opcode.take("warp"))
        return decodeWarpBarrier(decoder);
    if (opcode.take("cluster"))
        return decodeClusterBarrier(decoder);
    opcode.take("cta");
    const std::string_view kind = opcode.takeOneOf({"sync", "arrive", "red"});
    decoder.require(!kind.empty(), "It needs .sync, .arrive or .red.");
    Barriers::Arrival form{.waits = kind != "arrive", .isAligned = opcode.take("aligned") || opcode.name() == "bar"};
    Instruction instruction{.action = joinMeeting};
    const int reduces = kind == "red" ? 1 : 0;
    decoder.expectOperands(1 + 2 * reduces, 2 + 2 * reduces);
    const bool hasCount = decoder.operandCount() == 2 + 2 * reduces;
    decoder.program().hasPartialSync |= hasCount;
    instruction.sources = {decoder.source(decoder.operand(reduces), OperandType::Int32),
                           hasCount ? decoder.source(decoder.operand(reduces + 1), OperandType::Int32) : Operand()};
    if (reduces != 0) {
        const std::string_view reduction = opcode.takeOneOf({"popc", "and", "or"});
        decoder.require(!reduction.empty(), "It needs .popc, .and or .or.");
        form.reduction = reduction == "popc" ? Count : reduction == "and" ? All : Any;
        instruction.results = {decoder.result(decoder.operand(0), decoder.takeType().type)};
        instruction.sources.push_back(decoder.source(decoder.operand(hasCount ? 3 : 2), OperandType::Predicate));
    }
    instruction.rendezvous = std::make_shared<Rendezvous>(qHashMulti(0, form.waits, static_cast<int>(form.reduction)),
                                                          std::nullopt, BlockBarrier{form});
    instruction.isBlockBarrier = true;
    decoder.add(std::move(instruction));
}

void decodeFence(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    MemoryOrder order = opcode.takeMemoryOrder();
    // Here a fence that is restricted to some memory, or to the initialisation of mbarriers, orders all.
    opcode.takeOneOf({"sync_restrict::shared::cta", "sync_restrict::shared::cluster", "mbarrier_init"});
    if (opcode.take("proxy"))
        return decodeProxyFence(decoder, order);
    decoder.expectOperands(0);
    if (order.strength == Instruction::Strength::Plain)
        order.acquires = order.releases = true;
    const auto fence = [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
        // One host thread runs a whole block, so only a fence between blocks has work to do.
        if (instruction.order.scope == MemoryOrder::Scope::Device)
            std::atomic_thread_fence(std::memory_order_seq_cst);
        warp.block().synchronize({.kind = Synchronization::Kind::Fence, .warp = warp.index(), .lanes = lanes});
    };
    decoder.add({.action = fence, .order = order});
}

} // namespace warpdesk::emulator
