#pragma once

#include "core/emulator/decode/basic_operations.h"
#include "core/emulator/machine/access.h"

/// The simple instructions that the others are put together from.
namespace warpdesk::emulator {

/// Joins parts of `bits` each, lowest first, or takes them apart.
void addPacking(Decoder& decoder, Operand whole, Operands parts, int bits);
void addUnpacking(Decoder& decoder, Operands parts, Operand whole, int bits);

struct Transfer {
    Address address;
    DataType type;
    Operands registers;        ///< One for each element.
    LaneMask lanes = allLanes; ///< The others do nothing.
    MemoryOrder order;
    bool isOfCall = false; ///< It names a parameter or a result of a call.
};
void addLoad(Decoder& decoder, Transfer transfer);
void addStore(Decoder& decoder, Transfer transfer);
/// Between a register and a place in the current call's frame.
void addFrameTransfer(Decoder& decoder, const Symbol& registers, quint32 place, bool isStore);
/// Lets the barriers and the watch for deadlocks see a store.
void noteStored(Warp& warp, const Access& access, bool mayHaveChanged);
/// Lets the scheduler see a loop that waits for these values to change.
void notePolled(Warp& warp, const Access& access, const Lanes& values);

/// What `red` does with that operation and type; null if it has none.
[[nodiscard]] AtomicOperation reductionOf(std::string_view name, std::string_view type, bool isInGlobalMemory);
/// The same, with the opcode's operation.
AtomicOperation takeReduction(Decoder& decoder, std::string_view type, bool isInGlobalMemory);

/// Waits for all 32 lanes, as the instructions on matrices do. With `ordersMemory`, it is `bar.warp.sync` too.
void addWholeWarpMeeting(Decoder& decoder, bool ordersMemory);

/// The target that stands for the end of the function, until labels are resolved.
constexpr int epilogueLabel = -1;
[[nodiscard]] Instruction jumpTo(int target, int line);
void addReturn(Decoder& decoder);

} // namespace warpdesk::emulator
