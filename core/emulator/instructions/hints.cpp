#include "core/emulator/instructions/families.h"
#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {

/// These tune a GPU's caches, profiler or overlap of launches, and change no result.
void decodeHint(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    const std::string_view name = opcode.name();
    Instruction instruction{.action = [](Warp& warp, const Instruction& hint, LaneMask lanes) {
        for (const Operand& policy : hint.results)
            warp.fill(policy, lanes, 0);
    }};
    if (name == "griddepcontrol") {
        opcode.takeOneOf({"launch_dependents", "wait"});
    } else if (name == "pmevent") {
        opcode.take("mask");
    } else if (name == "createpolicy") {
        // A policy has two priorities, which may be the same.
        for (const char* modifier :
             {"range", "fractional", "cvt", "global", "L2", "b64", "L2::evict_last", "L2::evict_normal",
              "L2::evict_first", "L2::evict_first", "L2::evict_unchanged", "L2::evict_unchanged"})
            opcode.take(modifier);
        instruction.results = {decoder.result(decoder.operand(0), OperandType::Int64)};
    } else {
        opcode.takeOneOf({"L1", "L2", "L2::evict_last", "L2::evict_normal", "tensormap"});
        decoder.address(decoder.operand(0), opcode.takeSpace());
    }
    decoder.add(std::move(instruction));
}

} // namespace warpdesk::emulator
