#pragma once

#include "core/emulator/checks/access_history.h"
#include "core/emulator/checks/ordering.h"
#include "core/emulator/checks/shared_lifetime.h"

namespace warpdesk::emulator {

class GlobalHistory;

/// One cluster's accesses to its shared and tensor memory, for the race checkers of all its blocks.
class SharedHistory {
public:
    SharedHistory(Cluster& cluster, GlobalHistory& global);

    void start();
    void forgetAccesses();
    /// Forgets all earlier accesses if there is no room for it.
    [[nodiscard]] Mark markOf(const AccessEvent& event);
    [[nodiscard]] const EventLog& events() const { return log_; }
    [[nodiscard]] ShadowPage& pageAt(std::size_t offset) { return pages_[offset / ShadowPage::bytes]; }
    void disperseCrowds();

    std::unordered_map<quint64, Flag> flags; ///< By word.
    Ordering::Channels phases;
    SharedLifetime lifetime;

private:
    GlobalHistory& global_;
    EventLog log_;
    EventWriter writer_{log_};
    std::vector<ShadowPage> pages_;
};

} // namespace warpdesk::emulator
