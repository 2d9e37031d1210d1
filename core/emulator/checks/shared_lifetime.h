#pragma once

#include "core/emulator/checks/access_history.h"
#include "core/emulator/checks/ordering.h"

#include <map>

namespace warpdesk::emulator {

class Block;
class Cluster;

/// A block's memory is there only while the block is. This finds the uses by other blocks and by units that nothing
/// orders after its start and before its end.
class SharedLifetime {
public:
    struct Use {
        AccessEvent event;
        quint32 offset = 0;
        bool isSignal = false; ///< It only arrives on an mbarrier.
    };

    void clear() { lastUses_.clear(); }
    /// `ordering` is that of the warp's block.
    void noteUse(Warp& warp, int lane, const Use& use, const Ordering& ordering);
    void checkExit(Block& block, const Ordering& ordering);

private:
    static void reportExit(Block& owner, int thread, const Use& use);

    /// By the owner's rank, then by the block and the thread of the use's moment, then by `isSignal`.
    std::map<std::tuple<int, qint64, int, bool>, Use> lastUses_;
};

} // namespace warpdesk::emulator
