#pragma once

namespace warpdesk::emulator {

class Cluster;

/// Reports what each of the cluster's warps waits for, the likeliest cause first, and halts the grid.
void reportDeadlock(Cluster& cluster);

} // namespace warpdesk::emulator
