#pragma once

#include "core/emulator/machine/access.h"
#include "core/launch/protocol/profile.h"

namespace warpdesk::emulator {

/// Adds one warp's request to the counters: its 32-byte sectors of global memory, and its conflicts over the 32 banks
/// of shared memory.
void countTraffic(const Access& access, Counters& counters);
/// A copy is one request, however large.
void countTraffic(const BulkCopy& copy, Counters& counters);

} // namespace warpdesk::emulator
