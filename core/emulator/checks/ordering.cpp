#include "core/emulator/checks/ordering.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

void joinClocks(std::vector<quint32>& into, const std::vector<quint32>& other) {
    std::ranges::transform(into, other, into.begin(), [](quint32 a, quint32 b) { return std::max(a, b); });
}

} // namespace

void Ordering::synchronizeBlock() {
    blockTime_ = ++now_;
    if (std::exchange(knowsAny_, false))
        std::ranges::fill(known_, nullptr);
    if (!channels_.empty())
        channels_.clear();
}

void Ordering::synchronizeLanes(int warp, LaneMask lanes, bool isWhole) {
    const auto* known = &known_[static_cast<std::size_t>(warp) * warpLanes];
    const auto knowsOther = [&](int lane) { return known[lane] != known[firstLane(lanes)]; };
    if (isWhole)
        warpTimes_[warp] = ++now_;
    if (isWhole && (!knowsAny_ || (lanesWhere(knowsOther) & lanes) == 0))
        return;
    release({}, warp, lanes);
    acquire({}, warp, lanes);
    clear({});
}

void Ordering::release(Channel channel, int warp, LaneMask lanes) {
    Clock& clock = channels_[keyOf(channel)];
    clock.resize(known_.size());
    const int first = warp * warpLanes;
    for (int thread = first; thread < first + warpLanes; ++thread)
        clock[thread] = std::max(clock[thread], warpTimes_[warp]);
    ++now_;
    const Clock* joined = nullptr;
    forEachLane(lanes, [&](int lane) {
        clock[first + lane] = now_;
        if (const Clock* known = known_[first + lane].get(); known && known != std::exchange(joined, known))
            joinClocks(clock, *known);
    });
}

void Ordering::acquire(Channel channel, int warp, LaneMask lanes) {
    const auto found = channels_.find(keyOf(channel));
    if (found == channels_.end())
        return;
    knowsAny_ = true;
    std::shared_ptr<const Clock> before;
    std::shared_ptr<Clock> after;
    forEachLane(lanes, [&](int lane) {
        auto& known = known_[warp * warpLanes + lane];
        if (!after || known != before) {
            before = known;
            after = std::make_shared<Clock>(found->second);
            if (before)
                joinClocks(*after, *before);
        }
        known = after;
    });
}

void Ordering::transfer(Channel from, Channel to) {
    auto node = channels_.extract(keyOf(from));
    if (!node)
        return;
    Clock& clock = channels_[keyOf(to)];
    clock.resize(known_.size());
    joinClocks(clock, node.mapped());
}

} // namespace warpdesk::emulator
