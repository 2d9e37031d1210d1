#include "core/emulator/checks/ordering.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr std::size_t inBlock = 0;
constexpr std::size_t inDevice = 1;

/// How many of the scopes, from the narrowest, an order reaches.
std::size_t scopesOf(const MemoryOrder& order) {
    return order.scope == MemoryOrder::Scope::Block ? 1 : 2;
}

} // namespace

Ordering::Knowledge& Ordering::Knowledge::operator|=(const Knowledge& other) {
    known |= other.known;
    for (const std::size_t scope : {inBlock, inDevice}) {
        seen[scope] |= other.seen[scope];
        fenced[scope] |= other.fenced[scope];
    }
    for (std::size_t proxy = 0; proxy < proxyCount; ++proxy)
        proxied[proxy] |= other.proxied[proxy];
    return *this;
}

void Ordering::start(qint64 block) {
    block_ = block;
    now_ = 0;
    std::ranges::fill(warpTimes_, 0);
    synchronizeBlock();
    common_ = {};
    groups_.clear();
    barrierAgents_.clear();
    observations_.clear();
}

qint64 Ordering::agentOf(Unit unit, quint32 barrier) {
    const qint64 index =
        unit == Unit::BarrierCopy ? barrierAgents_.try_emplace(barrier, std::ssize(barrierAgents_)).first->second : 0;
    return block_ + ((static_cast<qint64>(unit) + index) * agentStep);
}

bool Ordering::isKnownToAny(const Moment& earlier) const {
    const auto knows = [&](const Knowledge& one) {
        return one.known.has(earlier) || one.seen[inDevice].has(earlier) || one.seen[inBlock].has(earlier);
    };
    return knows(common_) || std::ranges::any_of(threads_, knows);
}

bool Ordering::isFenced(Proxy proxy, const Moment& earlier, int thread) const {
    const auto index = static_cast<std::size_t>(proxy);
    return common_.proxied[index].has(earlier) || (!threads_.empty() && threads_[thread].proxied[index].has(earlier));
}

Ordering::Order Ordering::orderByClocks(const Moment& earlier, int thread) const {
    const Knowledge& own = threads_[thread];
    if (own.known.has(earlier) || common_.known.has(earlier))
        return Order::Certain;
    const auto hasIt = [&](const Clock& clock) { return clock.has(earlier); };
    return std::ranges::any_of(own.seen, hasIt) || std::ranges::any_of(common_.seen, hasIt) ? Order::InPractice
                                                                                            : Order::None;
}

Ordering::Knowledge& Ordering::change(int thread) {
    threads_.resize(warpTimes_.size() * warpLanes);
    changedWarps_ |= 1U << (thread / warpLanes);
    return threads_[thread];
}

void Ordering::synchronizeBlock() {
    blockTime_ = ++now_;
    beforeBarrier_ = {};
    forEachLane(std::exchange(changedWarps_, 0), [&](int warp) {
        Knowledge last;
        for (Knowledge& own : std::span(threads_).subspan(std::size_t{warpLanes} * warp, warpLanes)) {
            if (own != last)
                common_ |= own;
            last = std::exchange(own, {});
        }
    });
    if (!barriers_.empty())
        barriers_.clear();
}

void Ordering::synchronizeLanes(int warp, LaneMask lanes, bool isWhole) {
    if (isWhole)
        warpTimes_[warp] = ++now_;
    const auto knowsOther = [&](int lane) {
        return threads_[warp * warpLanes + lane] != threads_[warp * warpLanes + firstLane(lanes)];
    };
    if (!isWhole || (hasLane(changedWarps_, warp) && (lanesWhere(knowsOther) & lanes) != 0))
        teach(presentOf(warp, lanes), warp, lanes);
}

Ordering::Knowledge Ordering::presentOf(int warp, LaneMask lanes) {
    if (beforeBarrier_.isEmpty())
        (beforeBarrier_ = Clock::ofBlock(block_, blockTime_)) |= common_.known;
    Knowledge present{beforeBarrier_};
    Clock::LaneTimes times;
    times.fill(warpTimes_[warp]);
    ++now_;
    const Knowledge* last = nullptr;
    forEachLane(lanes, [&](int lane) {
        times[lane] = now_;
        if (const Knowledge& own = change(warp * warpLanes + lane); last == nullptr || own != *last)
            present |= *(last = &own);
    });
    present.known |= Clock::ofWarp(block_, warp, times);
    return present;
}

void Ordering::teach(const Knowledge& news, int warp, LaneMask lanes) {
    Knowledge before;
    Knowledge after = news;
    forEachLane(lanes, [&](int lane) {
        Knowledge& own = change(warp * warpLanes + lane);
        if (own != before)
            (after = before = own) |= news;
        own = after;
    });
}

void Ordering::arrive(Channel channel, int warp, LaneMask lanes) {
    channelsOf(channel)[keyOf(channel)] |= presentOf(warp, lanes);
}

void Ordering::arriveRelaxed(Channel channel, int warp, LaneMask lanes) {
    Knowledge present = presentOf(warp, lanes);
    present.seen[inDevice] |= std::exchange(present.known, present.fenced[inDevice]);
    present.known |= common_.fenced[inDevice];
    channelsOf(channel)[keyOf(channel)] |= present;
}

void Ordering::depart(Channel channel, int warp, LaneMask lanes) {
    if (const auto found = channelsOf(channel).find(keyOf(channel)); found != channelsOf(channel).end())
        teach(found->second, warp, lanes);
}

void Ordering::transfer(Channel from, Channel to) {
    if (const auto node = channelsOf(from).extract(keyOf(from)))
        channelsOf(to)[keyOf(to)] |= node.mapped();
}

Clock Ordering::workOf(qint64 agent, int warp, LaneMask lanes) {
    Clock::LaneTimes times{};
    ++now_;
    forEachLane(lanes, [&](int lane) { times[lane] = now_; });
    return Clock::ofWarp(agent, warp, times);
}

void Ordering::arriveWithWork(Channel channel, qint64 agent, int warp, LaneMask lanes) {
    channelsOf(channel)[keyOf(channel)].known |= workOf(agent, warp, lanes);
}

void Ordering::awaitWork(qint64 agent, int warp, LaneMask lanes) {
    teach({workOf(agent, warp, lanes)}, warp, lanes);
}

void Ordering::addToGroup(Unit unit, std::span<const int> owners, std::span<const int> warps, LaneMask lanes) {
    Knowledge issued;
    for (const int warp : warps)
        (issued |= presentOf(warp, lanes)).known |= workOf(agentOf(unit), warp, lanes);
    for (const int owner : owners)
        groups_[{unit, owner}].open = issued;
}

void Ordering::commitGroup(Unit unit, int owner) {
    constexpr std::size_t mostGroups = 1024;
    const auto found = groups_.find({unit, owner});
    if (found == groups_.end())
        return;
    auto& [open, committed] = found->second;
    // Each holds all before it.
    committed.push_back(open);
    if (committed.size() > mostGroups)
        committed.pop_front();
}

void Ordering::awaitGroups(Unit unit, int owner, std::size_t pending, int warp, LaneMask lanes) {
    const auto found = groups_.find({unit, owner});
    if (found == groups_.end() || found->second.committed.size() <= pending)
        return;
    std::deque<Knowledge>& committed = found->second.committed;
    const auto end = committed.end() - static_cast<std::ptrdiff_t>(pending);
    teach(end[-1], warp, lanes);
    committed.erase(committed.begin(), end);
}

void Ordering::fenceProxies(int warp, LaneMask lanes, quint32 proxies) {
    // The lanes of one instruction count as one, which spares a clock for each.
    const Clock present = presentOf(warp, lanes).known;
    Knowledge news;
    forEachLane(proxies, [&](int proxy) { news.proxied[proxy] = present; });
    teach(news, warp, lanes);
}

void Ordering::fence(int warp, LaneMask lanes, const MemoryOrder& order) {
    forEachLane(lanes, [&](int lane) {
        Knowledge& own = change(warp * warpLanes + lane);
        for (std::size_t scope = 0; order.acquires && scope < scopesOf(order); ++scope)
            (own.known |= own.seen[scope]) |= common_.seen[scope];
        if (order.releases)
            std::fill_n(own.fenced.begin(), scopesOf(order), presentOf(warp, laneBit(lane)).known);
    });
}

bool Ordering::hasNews(int thread, const MemoryOrder& order) const {
    return order.releases ||
           (!threads_.empty() && !(threads_[thread].fenced[inBlock].isEmpty() && common_.fenced[inBlock].isEmpty()));
}

void Ordering::publish(Flag& flag, int thread, const MemoryOrder& order, bool isAtomic) {
    if (!isAtomic && (flag.writer.block != block_ || flag.writer.thread != thread))
        flag = {};
    if (flag.writer.block != block_)
        flag.toBlock = {};
    flag.writer = {block_, thread};
    const Clock present = order.releases ? presentOf(thread / warpLanes, laneBit(thread % warpLanes)).known : Clock();
    for (std::size_t scope = 0; scope < scopesOf(order); ++scope) {
        Clock& released = scope == inBlock ? flag.toBlock : flag.toDevice;
        ((released |= present) |= change(thread).fenced[scope]) |= common_.fenced[scope];
    }
}

void Ordering::observe(const Flag& flag, int thread, const MemoryOrder& order) {
    Knowledge& own = change(thread);
    if (flag.writer.block == block_)
        (order.acquires ? own.known : own.seen[inBlock]) |= flag.toBlock;
    if (order.scope != MemoryOrder::Scope::Block)
        (order.acquires ? own.known : own.seen[inDevice]) |= flag.toDevice;
}

void Ordering::noteAtomic(quint64 word, int thread, bool observes) {
    if (observes)
        observations_[word] = {block_, thread, now_};
    else if (!observations_.empty())
        observations_.erase(word);
}

bool Ordering::hasSeenAtomicsOn(quint64 word, int thread) const {
    const auto found = observations_.find(word);
    return found != observations_.end() && orderOf(found->second, thread) == Order::Certain;
}

} // namespace warpdesk::emulator
