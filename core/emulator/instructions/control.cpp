#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/deadlock.h"

namespace warpdesk::emulator {
namespace {

/// The most that one `nanosleep` takes.
constexpr quint64 maxSleepNanoseconds = 1'000'000;

void jumpByIndex(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    const Lanes& indices = warp.read(instruction.sources[0]);
    while (lanes != 0) {
        const auto index = static_cast<quint32>(indices[firstLane(lanes)]);
        if (index >= instruction.targets.size())
            return warp.halt(Problem::OutOfBounds, firstLane(lanes),
                             {.kind = Fault::BranchIndex, .numbers = {index, std::ssize(instruction.targets)}});
        const LaneMask same = lanesLikeFirst(lanes, [&](int lane) { return static_cast<quint32>(indices[lane]); });
        warp.jump(same, instruction.targets[index]);
        lanes &= ~same;
    }
}

} // namespace

Instruction jumpTo(int target, int line) {
    return {.action = [](Warp& warp, const Instruction& instruction,
                         LaneMask lanes) { warp.jump(lanes, instruction.targets[0]); },
            .targets = {target},
            .fallsThrough = false,
            .line = line};
}

void addReturn(Decoder& decoder) {
    decoder.add(
        {.action = [](Warp& warp, const Instruction&, LaneMask lanes) { warp.leave(lanes); }, .fallsThrough = false});
}

void decodeBranch(Decoder& decoder) {
    decoder.expectOperands(1);
    decoder.opcode.take("uni");
    decoder.add(jumpTo(decoder.scope().useLabel(decoder.operand(0)), 0));
}

void decodeIndexedBranch(Decoder& decoder) {
    decoder.expectOperands(2);
    decoder.opcode.take("idx");
    decoder.opcode.take("uni");
    const auto list = decoder.scope().branchTargets.find(decoder.operand(1));
    if (list == decoder.scope().branchTargets.end())
        return decoder.refuse("No .branchtargets of that name stands before it.");
    decoder.add({.action = jumpByIndex,
                 .sources = {decoder.source(decoder.operand(0), OperandType::Int32)},
                 .targets = list->second,
                 .fallsThrough = false});
}

void decodeReturn(Decoder& decoder) {
    decoder.expectOperands(0);
    decoder.opcode.take("uni");
    decoder.add(jumpTo(epilogueLabel, 0));
}

void decodeExit(Decoder& decoder) {
    decoder.expectOperands(0);
    decoder.add(
        {.action = [](Warp& warp, const Instruction&, LaneMask lanes) { warp.exit(lanes); }, .fallsThrough = false});
}

void decodeTrap(Decoder& decoder) {
    decoder.expectOperands(0);
    decoder.add({.action =
                     [](Warp& warp, const Instruction&, LaneMask lanes) {
                         // A wait with a time limit ends like this.
                         if (Cluster& cluster = warp.block().cluster();
                             cluster.mbarriers().waitOf(warp) && isEveryoneWaiting(cluster))
                             reportDeadlock(cluster);
                         warp.halt(Problem::Assertion, firstLane(lanes), {.kind = Fault::Trap});
                     },
                 .fallsThrough = false});
}

void decodeSleep(Decoder& decoder) {
    decoder.expectOperands(1);
    decoder.opcode.take("u32");
    decoder.add({.action =
                     [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
                         const auto wanted = static_cast<quint32>(warp.read(instruction.sources[0])[firstLane(lanes)]);
                         warp.block().sleep(std::min<quint64>(wanted, maxSleepNanoseconds));
                     },
                 .sources = {decoder.source(decoder.operand(0), OperandType::Int32)}});
}

} // namespace warpdesk::emulator
