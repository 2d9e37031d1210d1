#include "core/emulator/debug/timeline.h"

#include "core/emulator/checks/checkers.h"

namespace warpdesk::emulator {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds shortestCheckpointInterval(4);
/// The interval is at least so many times what a checkpoint takes.
constexpr int playingPerCheckpoint = 12;

std::size_t machineBytesOf(const Clusters& clusters) {
    std::size_t bytes = 0;
    for (const auto& cluster : clusters) {
        bytes += cluster->memory().size();
        for (Block& block : cluster->blocks())
            for (Warp& warp : block.warps())
                bytes += (2 * sizeof(Warp)) + warp.registers().size_bytes() + warp.localMemory().size();
    }
    return bytes;
}

} // namespace

/// Counts one block's steps in one round, and passes on what happens within the stretch.
class Timeline::Tap final : public Observer {
public:
    Tap(Timeline& timeline, const Stretch& stretch, const Probe& probe, int slot, bool& hasStepped)
        : timeline_(timeline), stretch_(stretch), probe_(probe), next_{timeline.round_, slot}, hasStepped_(hasStepped) {
    }

    [[nodiscard]] bool wantsSteps() const override { return true; }

    void onStep(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) override {
        if (std::exchange(hasStepped_, false))
            tell(probe_.afterStep);
        timeline_.now_ = std::exchange(next_, next_.next());
        timeline_.isStopped_ |= timeline_.now_ >= stretch_.before;
        isInside_ = !timeline_.isStopped_ && timeline_.now_ >= stretch_.from;
        hasStepped_ = isInside_;
        if (isInside_)
            tell(probe_.onStep, warp, lanes);
        if (timeline_.isStopped_) {
            isInside_ = hasStepped_ = timeline_.isIntact_ = false;
            warp.haltRun();
        }
    }
    void onFinish() override {
        if (std::exchange(hasStepped_, false))
            tell(probe_.afterStep);
        isInside_ = false;
    }
    void onAccess(Warp& warp, const Access& access) override { tellInside(probe_.onAccess, warp, access); }
    void onUnitAccess(Warp& warp, const UnitAccess& access) override { tellInside(probe_.onUnitAccess, warp, access); }
    void onStackChange(Warp& /*warp*/, const StackChange& change) override { tellInside(probe_.onStackChange, change); }
    void onExchange(Warp& /*warp*/, const Meeting& /*meeting*/, const LaneFlow& flow) override {
        tellInside(probe_.onExchange, flow);
    }
    void onSynchronization(const Synchronization& event) override {
        if (event.kind == Synchronization::Kind::Block)
            tellInside(probe_.onBarrier);
    }

private:
    static void tell(const auto& listener, auto&... arguments) {
        if (listener)
            listener(arguments...);
    }
    void tellInside(const auto& listener, auto&... arguments) const {
        if (isInside_)
            tell(listener, arguments...);
    }

    Timeline& timeline_;
    const Stretch& stretch_;
    const Probe& probe_;
    RunMoment next_;
    bool& hasStepped_;
    bool isInside_ = false;
};

Timeline::Timeline(AddressSpace& memory, const Program& program, const Execution& execution,
                   std::function<Result<>()> interruption)
    : memory_(memory), interruption_(std::move(interruption)),
      grid_(memory, program, execution, placeGridBarrier(memory, program), 1, 0),
      host_(grid_, 0, findings_, [](Cluster&) {}) {
    host_.clearRegistersAtStart();
    saveCheckpoint();
    firstPageBytes_ = pageBytes_;
    checkpointCost_ = {};
}

Timeline::~Timeline() {
    memory_.release(grid_.barrierAddress());
}

void Timeline::saveCheckpoint() {
    const auto start = SteadyClock::now();
    const MemorySnapshot* similar = checkpoints_.empty() ? nullptr : &checkpoints_.at(checkpointUpTo(round_)).memory;
    Checkpoint saved{
        {memory_, similar, pageBytes_}, grid_.state(), findings_, host_.copyRunning(), machineBytesOf(host_.running())};
    checkpoints_.emplace(round_, std::move(saved));
    dropCheckpoints();
    checkpointCost_ = SteadyClock::now() - start;
}

/// The one goes first whose loss leaves the smallest gap, for its distance from here.
void Timeline::dropCheckpoints() {
    const auto isOverBudget = [&] {
        std::size_t bytes = pageBytes_ - firstPageBytes_;
        for (const auto& [round, checkpoint] : checkpoints_)
            bytes += checkpoint.machineBytes;
        return bytes > checkpointBudget || checkpoints_.size() > mostCheckpoints;
    };
    while (checkpoints_.size() > 1 && isOverBudget()) {
        auto cheapest = checkpoints_.end();
        double lowest = 0;
        for (auto one = std::next(checkpoints_.begin()); one != checkpoints_.end(); ++one) {
            const qint64 after = std::next(one) != checkpoints_.end() ? std::next(one)->first : one->first;
            const double loss = static_cast<double>(after - std::prev(one)->first) /
                                (static_cast<double>(std::abs(one->first - round_)) + 1e-3);
            if (cheapest == checkpoints_.end() || loss < lowest)
                std::tie(cheapest, lowest) = std::pair(one, loss);
        }
        checkpoints_.erase(cheapest);
    }
}

void Timeline::restore(qint64 round) {
    const Checkpoint& checkpoint = checkpoints_.at(round);
    checkpoint.memory.restore(memory_);
    grid_.restore(checkpoint.grid);
    findings_ = checkpoint.findings;
    host_.resumeFrom(checkpoint.clusters);
    round_ = round;
    isIntact_ = true;
}

Result<> Timeline::pause() {
    interruptedAt_ = {round_};
    WD_TRY(interruption_());
    nextCheckpoint_ = SteadyClock::now() + std::max<SteadyClock::duration>(shortestCheckpointInterval,
                                                                           playingPerCheckpoint * checkpointCost_);
    return {};
}

void Timeline::runRound(const Stretch& stretch, const Probe& probe) {
    bool hasStepped = false;
    int slot = 0;
    for (const auto& cluster : host_.running()) {
        for (Block& block : cluster->blocks()) {
            if (round_ >= stretch.from.round && stretch.block.value_or(block.number()) == block.number() &&
                (!probe.watches || probe.watches(block))) {
                Observers tap;
                tap.push_back(std::make_unique<Tap>(*this, stretch, probe, slot, hasStepped));
                block.setObservers(std::move(tap));
            }
            ++slot;
        }
    }
    host_.runRound();
    if (hasStepped && probe.afterStep)
        probe.afterStep();
    host_.removeObservers();
    ++round_;
}

Result<> Timeline::play(const Stretch& stretch, const Probe& probe) try {
    if (const qint64 nearest = checkpointUpTo(stretch.from.round);
        !isIntact_ || round_ < nearest || round_ > stretch.from.round)
        restore(nearest);
    isStopped_ = hasMetBlock_ = false;
    WD_TRY(pause());
    while (!isStopped_ && RunMoment{round_} < stretch.before) {
        if (SteadyClock::now() >= nextCheckpoint_ && !grid_.isHalted()) {
            if (!checkpoints_.contains(round_))
                saveCheckpoint();
            WD_TRY(pause());
        }
        if (!host_.prepareRound()) {
            end_ = {round_};
            endFindings_ = findingsOf(findings_.entries());
            break;
        }
        if (stretch.block && round_ >= stretch.from.round) {
            const bool isRunning = blockNumbered(*stretch.block) != nullptr;
            if (hasMetBlock_ && !isRunning)
                break;
            hasMetBlock_ |= isRunning;
        }
        runRound(stretch, probe);
    }
    return {};
} catch (const std::bad_alloc&) {
    isIntact_ = false;
    return outOfHostMemory();
}

Result<> Timeline::playBackward(const Stretch& stretch, const Probe& probe, const std::function<bool()>& isEnough) {
    bool hadMetBlock = false;
    for (RunMoment before = stretch.before; before > stretch.from;) {
        const RunMoment from{checkpointUpTo(before == RunMoment{before.round} ? before.round - 1 : before.round)};
        WD_TRY(play({std::max(from, stretch.from), before, stretch.block}, probe));
        if (isEnough() || (hadMetBlock && !hasMetBlock_))
            break;
        hadMetBlock |= hasMetBlock_;
        before = from;
    }
    return {};
}

Result<> Timeline::visit(RunMoment moment, const std::function<void(Warp*)>& look) {
    // The next call will most likely start here.
    WD_TRY(play({{moment.round}, {moment.round}}, {}));
    if (!grid_.isHalted() && !checkpoints_.contains(round_))
        saveCheckpoint();
    bool hasLooked = false;
    WD_TRY(play({moment}, {.onStep = [&](Warp& warp, LaneMask) {
                    look(&warp);
                    hasLooked = true;
                    stop();
                }}));
    if (!hasLooked)
        look(nullptr);
    return {};
}

Result<std::optional<std::pair<Finding, qint64>>>
Timeline::check(const std::function<bool(const Finding&)>& isWanted) try {
    restore(0);
    isIntact_ = false;
    Execution execution = grid_.execution();
    execution.checks = Checks::All;
    for (const Region& region : memory_.in(Space::Global))
        if (region.written != nullptr)
            std::fill_n(region.written, region.bytes, std::byte{});
    GlobalHistory history(memory_.in(Space::Global), {.marksAllReads = true});
    Counts counts(grid_.program().code.size());
    Grid grid(memory_, grid_.program(), execution, grid_.barrierAddress(), 1, 0);
    FindingLog findings;
    HostThread host(grid, 0, findings, [&](Cluster& cluster) { addCheckers(cluster, counts, history); });
    host.clearRegistersAtStart();
    std::size_t known = 0;
    for (qint64 round = 0; host.prepareRound(); ++round) {
        host.runRound();
        if (std::exchange(known, findings.size()) != findings.size())
            for (const Finding& finding : findingsOf(findings.entries()))
                if (isWanted(finding))
                    return std::pair(finding, round);
        if (SteadyClock::now() >= nextCheckpoint_)
            WD_TRY(pause());
    }
    return std::nullopt;
} catch (const std::bad_alloc&) {
    return outOfHostMemory();
}

Block* Timeline::blockNumbered(qint64 number) const {
    for (const auto& cluster : host_.running())
        // Within a round, those that have finished are gone.
        if (cluster != nullptr)
            for (Block& block : cluster->blocks())
                if (block.number() == number)
                    return &block;
    return nullptr;
}

} // namespace warpdesk::emulator
