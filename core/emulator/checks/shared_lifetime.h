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
    void clear() { lastUses_.clear(); }
    /// `ordering` is that of the warp's block.
    void noteUse(Warp& warp, int lane, const AccessEvent& event, quint32 offset, const Ordering& ordering);
    void checkExit(Block& block, const Ordering& ordering);

private:
    struct Use {
        AccessEvent event;
        quint32 offset = 0;
    };

    static void reportExit(Block& owner, int thread, const Use& use);

    /// By the owner's rank, then by the block and the thread of the use's moment.
    std::map<std::tuple<int, qint64, int>, Use> lastUses_;
};

} // namespace warpdesk::emulator
