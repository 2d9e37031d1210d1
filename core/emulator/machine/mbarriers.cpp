#include "core/emulator/machine/mbarriers.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {
namespace {

constexpr int mbarrierBytes = 8;

/// The 8 bytes of an mbarrier. An arrival's token is these as they were before it.
struct MbarrierState {
    static constexpr qint64 maxCount = (1 << 20) - 1;

    qint64 pending = 0;
    qint64 expected = 0;
    qint64 transactions = 0;
    quint64 parity = 0;
    bool isValid = true;

    static MbarrierState from(quint64 bits) {
        const auto value = static_cast<qint64>(bits);
        return {value & maxCount, value >> 20 & maxCount, static_cast<qint64>(bits << 2) >> 42, bits >> 62 & 1,
                value < 0};
    }
    [[nodiscard]] quint64 bits() const {
        return static_cast<quint64>(pending | expected << 20 | (transactions & 0x3f'ffff) << 40) | parity << 62 |
               quint64{isValid} << 63;
    }
    [[nodiscard]] bool isInRange() const {
        return pending >= 0 && pending <= maxCount && expected >= 0 && std::abs(transactions) <= maxCount;
    }
};

/// PTX does not tell an array of mbarriers from a struct that has some, but the array is small.
VariablePlace placeOfMbarrier(Warp& warp, quint32 offset) {
    constexpr qint64 longestArray = 64;
    const VariablePlace element = placeInCluster(warp, offset, mbarrierBytes);
    return element.size <= longestArray ? element : placeInCluster(warp, offset, 0);
}

std::nullopt_t haltAtMbarrier(Warp& warp, int lane, quint32 offset, Problem problem, Fault fault) {
    warp.halt(problem, lane, {.kind = fault, .memory = placeOfMbarrier(warp, offset)});
    return std::nullopt;
}

std::optional<MbarrierState> validState(Warp& warp, int lane, quint32 offset, const std::byte* host) {
    const MbarrierState state = MbarrierState::from(readBits(host, mbarrierBytes));
    if (!state.isValid)
        return haltAtMbarrier(warp, lane, offset, Problem::Unwritten, Fault::UnwrittenMbarrier);
    return state;
}

} // namespace

void Mbarriers::reset() {
    if (!histories_.empty())
        histories_.clear();
    failedTests_.clear();
}

std::byte* Mbarriers::hostOf(quint32 offset) {
    return &cluster_.memory()[offset];
}

void Mbarriers::initialize(Warp& warp, int lane, quint32 offset, qint64 count) {
    const MbarrierState state{.pending = count, .expected = count};
    if (!state.isInRange())
        haltAtMbarrier(warp, lane, offset, Problem::Divergence, Fault::MbarrierCount);
    writeBits(hostOf(offset), mbarrierBytes, state.bits());
    histories_[offset] = {{.initialization = warp.deedOf(lane)}};
}

void Mbarriers::invalidate(Warp& warp, int lane, quint32 offset) {
    if (validState(warp, lane, offset, hostOf(offset)))
        writeBits(hostOf(offset), mbarrierBytes, 0);
}

std::optional<quint64> Mbarriers::update(Warp& warp, int lane, quint32 offset, const Update& update) {
    const auto before = validState(warp, lane, offset, hostOf(offset));
    if (!before)
        return std::nullopt;
    MbarrierState state = *before;
    state.transactions += update.expectedBytes - update.landedBytes;
    state.pending -= update.arrivals;
    state.expected -= update.drops ? update.arrivals : 0;
    PhaseProgress& progress = histories_[offset].progress;
    progress.expectedBytes += update.expectedBytes;
    progress.landedBytes += update.landedBytes;
    if (!state.isInRange()) {
        if (Finding* finding = warp.report(Problem::Divergence, Fault::MbarrierCount, lane)) {
            finding->memory = placeOfMbarrier(warp, offset);
            finding->waits = {{.kind = ThreadWait::Kind::Phase, .progress = progress}};
            finding->waits.first().progress.expectedArrivals = before->expected;
            finding->waits.first().progress.missingArrivals = state.pending;
        }
        warp.haltRun();
        return std::nullopt;
    }
    for (const auto& [amount, deed] :
         {std::pair(update.arrivals, &progress.arrival), std::pair(update.expectedBytes, &progress.expectation),
          std::pair(update.landedBytes, &progress.landing)})
        if (amount != 0)
            *deed = warp.deedOf(lane);
    warp.block().synchronize({Synchronization::Kind::PhaseArrival, offset, warp.index(), laneBit(lane), update.unit});
    if (state.pending == 0 && state.transactions == 0) {
        state.pending = state.expected;
        state.parity ^= 1;
        ++progress.phase;
        progress.expectedBytes = progress.landedBytes = 0;
        warp.block().synchronize({Synchronization::Kind::PhaseEnd, offset});
        // Those who wait see this very phase, and so learn no more than it tells.
        warp.endTurn();
    }
    writeBits(hostOf(offset), mbarrierBytes, state.bits());
    return before->bits();
}

std::optional<bool> Mbarriers::test(Warp& warp, LaneMask lanes, quint32 offset, int parity) {
    const auto state = validState(warp, firstLane(lanes), offset, hostOf(offset));
    if (!state)
        return std::nullopt;
    if (static_cast<int>(state->parity) == parity) {
        failedTestOf(warp) = {offset, parity, warp.deedOf(firstLane(lanes))};
        return false;
    }
    failedTestOf(warp).reset();
    History& history = histories_[offset];
    history.seenPhases[warp.index()] = history.progress.phase;
    warp.block().synchronize({Synchronization::Kind::PhaseSeen, offset, warp.index(), lanes});
    return true;
}

std::optional<Mbarriers::FailedTest>& Mbarriers::failedTestOf(Warp& warp) {
    const std::size_t warps = warp.block().warps().size();
    failedTests_.resize(warps * cluster_.size());
    return failedTests_[(warps * warp.block().rank()) + warp.index()];
}

int Mbarriers::parityOf(quint64 token) {
    return static_cast<int>(MbarrierState::from(token).parity);
}

qint64 Mbarriers::pendingCountOf(quint64 token) {
    return MbarrierState::from(token).pending;
}

std::optional<ThreadWait> Mbarriers::waitOf(Warp& warp) {
    const std::optional<FailedTest>& failed = failedTestOf(warp);
    if (!failed)
        return std::nullopt;
    const MbarrierState state = MbarrierState::from(readBits(hostOf(failed->offset), mbarrierBytes));
    if (static_cast<int>(state.parity) != failed->parity)
        return std::nullopt;
    const History& history = histories_[failed->offset];
    ThreadWait wait{.kind = ThreadWait::Kind::Phase,
                    .waiter = failed->deed,
                    .parity = failed->parity,
                    .seenPhases = history.seenPhases[warp.index()],
                    .progress = history.progress};
    wait.progress.place = placeOfMbarrier(warp, failed->offset);
    wait.progress.expectedArrivals = state.expected;
    wait.progress.missingArrivals = state.pending;
    return wait;
}

std::optional<quint32> locateMbarrier(Warp& warp, int lane, Space space, quint64 address) {
    Lanes addresses;
    addresses.fill(address);
    const Access access(warp, addresses, space, Access::Kind::MbarrierUse, mbarrierBytes, laneBit(lane));
    if (access.in(Space::Shared) != 0)
        return warp.block().cluster().offsetOf(access.host[lane]);
    warp.halt(Problem::OutOfBounds, lane, {.kind = Fault::MbarrierNotShared});
    return std::nullopt;
}

} // namespace warpdesk::emulator
