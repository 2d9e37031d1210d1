#pragma once

namespace warpdesk::emulator {

class Cluster;

/// Whether each thread is held at a barrier, or has tested for a phase of an mbarrier that has still not ended.
[[nodiscard]] bool isEveryoneWaiting(Cluster& cluster);

/// Reports what each of the cluster's warps waits for, the likeliest cause first, and halts the grid.
void reportDeadlock(Cluster& cluster);

} // namespace warpdesk::emulator
