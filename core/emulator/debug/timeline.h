#pragma once

#include "core/emulator/debug/memory_snapshot.h"
#include "core/emulator/machine/access.h"
#include "core/emulator/machine/host_thread.h"
#include "core/launch/protocol/debug_calls.h"

namespace warpdesk::emulator {

/// What listens while a part of the run is played. Any member may be empty.
struct Probe {
    /// The other blocks run at full speed.
    std::function<bool(Block&)> watches;
    std::function<void(Warp&, LaneMask passing)> onStep;
    /// The last step has had its effect.
    std::function<void()> afterStep;
    std::function<void(Warp&, const Access&)> onAccess;
    std::function<void(Warp&, const UnitAccess&)> onUnitAccess;
    std::function<void(const StackChange&)> onStackChange;
    std::function<void(const LaneFlow&)> onExchange;
    /// All of a block's threads have passed a barrier.
    std::function<void()> onBarrier;
};

/// A part of the run.
struct Stretch {
    static constexpr RunMoment never{std::numeric_limits<qint64>::max()};

    RunMoment from;
    RunMoment before = never;
    std::optional<qint64> block; ///< Only this one is watched, and the stretch ends with it.
};

/// A launch on one core, any part of which can be played again. It keeps checkpoints between rounds, the densest
/// where it played last.
class Timeline {
public:
    /// For all checkpoints, beside the first one's copy of global memory.
    static constexpr std::size_t checkpointBudget = std::size_t{256} << 20;
    static constexpr std::size_t mostCheckpoints = 256;

    /// All must outlive it. Playing fails with the Error that `interruption` gives, which is asked every few ms.
    Timeline(AddressSpace& memory, const Program& program, const Execution& execution,
             std::function<Result<>()> interruption);
    ~Timeline();
    Q_DISABLE_COPY_MOVE(Timeline)

    [[nodiscard]] Result<> play(const Stretch& stretch, const Probe& probe);
    /// Plays the parts between checkpoints, the latest first and each forwards, until `isEnough` after one.
    [[nodiscard]] Result<> playBackward(const Stretch& stretch, const Probe& probe,
                                        const std::function<bool()>& isEnough);
    /// Calls `look` with the machine at that moment, and the warp that is about to step, which is null at the end.
    [[nodiscard]] Result<> visit(RunMoment moment, const std::function<void(Warp* stepping)>& look);
    /// Runs from the start with all checkers, until `isWanted` of a finding. Gives that with the round that made it.
    [[nodiscard]] Result<std::optional<std::pair<Finding, qint64>>>
    check(const std::function<bool(const Finding&)>& isWanted);

    // For a probe.
    [[nodiscard]] RunMoment now() const { return now_; }
    void stop() { isStopped_ = true; }
    /// Null unless it is running.
    [[nodiscard]] Block* blockNumbered(qint64 number) const;

    /// Known once it has been played.
    [[nodiscard]] std::optional<RunMoment> end() const { return end_; }
    /// What the whole run finds with no checker. Likewise.
    [[nodiscard]] const QList<Finding>& findings() const { return endFindings_; }
    /// Where the last interruption came.
    [[nodiscard]] RunMoment interruptedAt() const { return interruptedAt_; }
    [[nodiscard]] const Grid& grid() const { return grid_; }

private:
    class Tap;
    struct Checkpoint {
        MemorySnapshot memory;
        Grid::State grid;
        FindingLog findings;
        Clusters clusters;
        std::size_t machineBytes = 0;
    };

    [[nodiscard]] qint64 checkpointUpTo(qint64 round) const {
        return std::prev(checkpoints_.upper_bound(round))->first;
    }
    void restore(qint64 round);
    void saveCheckpoint();
    void dropCheckpoints();
    void runRound(const Stretch& stretch, const Probe& probe);
    [[nodiscard]] Result<> pause();

    AddressSpace& memory_;
    std::function<Result<>()> interruption_;
    Grid grid_;
    FindingLog findings_;
    HostThread host_;
    std::size_t pageBytes_ = 0;
    std::size_t firstPageBytes_ = 0;
    std::map<qint64, Checkpoint> checkpoints_; ///< By the round that follows.
    std::chrono::steady_clock::time_point nextCheckpoint_;
    std::chrono::steady_clock::duration checkpointCost_{};

    qint64 round_ = 0;     ///< The next to run.
    bool isIntact_ = true; ///< False where a round was broken off.
    bool isStopped_ = false;
    bool hasMetBlock_ = false; ///< That of the stretch, in this play.
    RunMoment now_;
    RunMoment interruptedAt_;
    std::optional<RunMoment> end_;
    QList<Finding> endFindings_;
};

} // namespace warpdesk::emulator
