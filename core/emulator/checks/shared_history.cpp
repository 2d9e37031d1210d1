#include "core/emulator/checks/shared_history.h"

#include "core/emulator/checks/global_history.h"
#include "core/emulator/machine/cluster.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr quint32 mostSharedEvents = 1 << 22;

} // namespace

SharedHistory::SharedHistory(Cluster& cluster, GlobalHistory& global)
    : global_(global), log_(mostSharedEvents),
      pages_((cluster.memory().size() + ShadowPage::bytes - 1) / ShadowPage::bytes) {}

void SharedHistory::start() {
    forgetAccesses();
    flags.clear();
    phases.clear();
    lifetime.clear();
}

void SharedHistory::forgetAccesses() {
    const bool startsOver = log_.forgetAll(writer_.cursor);
    if (startsOver)
        writer_.recent.fill(0);
    for (ShadowPage& page : pages_)
        startsOver ? page.wipe() : page.disperseCrowds();
}

Mark SharedHistory::markOf(const AccessEvent& event) {
    if (const Mark mark = writer_.markOf(event); mark != 0)
        return mark;
    forgetAccesses();
    global_.noteLimit(CheckLimit::SharedHistory);
    return writer_.markOf(event);
}

void SharedHistory::disperseCrowds() {
    std::ranges::for_each(pages_, &ShadowPage::disperseCrowds);
}

} // namespace warpdesk::emulator
