#pragma once

#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {

/// Lanes that have all reached a shuffle, a vote or a barrier, and whose members all have.
struct Meeting {
    std::span<Strand* const> parties; ///< Each is at an instruction of its own.
    LaneMask lanes = 0;
    std::array<LaneMask, warpLanes> members; ///< For each of `lanes`, those that it waited for, itself included.
};

/// The action of an instruction with a rendezvous: holds the lanes until their members come.
void joinMeeting(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// Lets those go on whose members have all come or exited.
void completeMeetings(Warp& warp);

/// For the instructions from before sm_70, which involve whatever lanes are there.
void meetAtOnce(Warp& warp, const Instruction& instruction, LaneMask lanes);

} // namespace warpdesk::emulator
