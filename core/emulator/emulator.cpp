#include "core/emulator/emulator.h"

#include "core/emulator/checks/checkers.h"
#include "core/emulator/checks/one_cause.h"
#include "core/emulator/checks/source_sites.h"
#include "core/emulator/checks/tile_race.h"
#include "core/emulator/launch_fit.h"
#include "core/emulator/machine/host_thread.h"

#include <QDeadlineTimer>
#include <QThread>

#include <future>
#include <map>
#include <ranges>

namespace warpdesk::emulator {
namespace {

constexpr qint64 maxPrintedBytes = qint64{4} << 20;
constexpr std::chrono::milliseconds progressInterval(100);

/// Waits for the host threads, reports progress meanwhile, and halts the grid at the deadline.
void superviseRun(Grid& grid, std::vector<std::future<void>>& threads, const RunLimits& limits,
                  const QDeadlineTimer& deadline) {
    const qint64 blocks = grid.execution().grid.volume();
    for (std::future<void>& thread : threads) {
        while (thread.wait_for(progressInterval) == std::future_status::timeout) {
            if (deadline.hasExpired())
                grid.halt();
            if (const qint64 finished = grid.finishedBlocks(); limits.onProgress)
                limits.onProgress({fill("Emulating: %1 of %2", finished, counted(blocks, "block")),
                                   static_cast<double>(finished) / static_cast<double>(blocks)});
        }
        thread.get();
    }
}

/// With the checks on, findings must not depend on the timing of the cores.
GlobalHistory::Plan firstPlanFor(const Program& program, const Execution& launch) {
    const bool isAttempt =
        launch.checks == Checks::All && !program.dependsOnTiming && !program.usesHeap && launch.clusters().volume() > 1;
    return {.isAttempt = isAttempt, .marksAllReads = !isAttempt || launch.wantsFootprint};
}

/// Nothing for an attempt that was undone. The plan is then the next one.
Result<std::optional<Outcome>> runProgram(LoadedModule& loaded, const Program& program, const Execution& launch,
                                          GlobalHistory::Plan& plan, const RunLimits& limits,
                                          const QDeadlineTimer& deadline, std::vector<QueuedWork>& pending) {
    const ptx::Module& module = loaded.module();
    AddressSpace& memory = loaded.memory();
    const quint64 barrierAddress = placeGridBarrier(memory, program);
    const auto releaseBarrier = qScopeGuard([&] { memory.release(barrierAddress); });
    const qint64 blocks = launch.grid.volume();
    const int threadCount =
        launch.checks == Checks::All && !plan.isAttempt
            ? 1
            : static_cast<int>(std::min<qint64>(launch.clusters().volume(), QThread::idealThreadCount()));
    GlobalHistory history(memory.in(Space::Global), plan);
    if (program.hasJoinedLocals)
        history.noteLimit(CheckLimit::JoinedLocals);
    Grid grid(memory, program, launch, barrierAddress, threadCount, std::min(limits.maxOutputBytes, maxPrintedBytes));
    std::vector<FindingLog> logs(threadCount);
    std::vector<Counts> counts(threadCount, Counts(launch.checks == Checks::All ? program.code.size() : 0));
    const std::stop_callback onStop(limits.stop, [&] { grid.halt(); });
    std::vector<std::future<void>> threads;
    // Should one of them run out of memory, the others must not go on.
    const auto haltOthers = qScopeGuard([&] { grid.halt(); });
    threads.reserve(threadCount);
    for (int thread = 0; thread < threadCount; ++thread)
        threads.push_back(std::async(std::launch::async, [&, thread] {
            auto haltOnFailure = qScopeGuard([&] { grid.halt(); });
            HostThread(grid, thread, logs[thread], [&](Cluster& cluster) {
                addCheckers(cluster, counts[thread], history);
            }).runAll();
            haltOnFailure.dismiss();
        }));
    superviseRun(grid, threads, limits, deadline);

    if (limits.stop.stop_requested())
        return stopped();
    FindingLog findings;
    for (const FindingLog& log : logs)
        findings.merge(log);
    // Which blocks have run when a finding ends the grid depends on the timing too.
    const bool isEndedByFinding = grid.isHalted() && findings.hasErrors() && !deadline.hasExpired() &&
                                  history.isAttempt() && !history.limits().contains(CheckLimit::GlobalHistory);
    if (history.isGivenUp() || isEndedByFinding) {
        history.undo();
        plan = history.nextPlan();
        return std::nullopt;
    }
    // A kernel that timed out after a fault probably did so because of it, and the findings say more.
    if (grid.isHalted() && !findings.hasErrors())
        return fail(
            ErrorKind::TimedOut,
            fill("The emulator had run %1 of %2 when its %3 were up.", grid.finishedBlocks(), counted(blocks, "block"),
                 duration(std::chrono::duration<double>(limits.timeout).count())),
            "Check that the kernel's loops end, launch a smaller grid, check bounds only, or raise the time-out.");
    // The last is done first.
    std::multimap<std::pair<bool, quint64>, QueuedWork*> queued;
    for (QueuedWork& work : grid.queue().work)
        queued.emplace(std::pair(work.isTail, work.block), &work);
    for (QueuedWork* work : queued | std::views::values | std::views::reverse)
        pending.push_back(std::move(*work));
    return Outcome{.output = grid.takeOutput(),
                   .findings = joinMissingSharedMemory(
                       findingsOf(joinBySourceLine(blameTileRaces(findings.entries(), module), module)),
                       program.dynamicSharedAddress, launch.dynamicSharedBytes == 0 ? grid.neededSharedBytes() : 0),
                   .profile = profileOf(module, program, counts),
                   .limits = history.limits(),
                   .footprint = launch.wantsFootprint ? history.footprint() : Footprint(),
                   .isComplete = !grid.isHalted()};
}

Result<Outcome> runGrid(LoadedModule& module, const Execution& given, const RunLimits& limits,
                        const QDeadlineTimer& deadline, std::vector<QueuedWork>& pending) {
    const ptx::Function* kernel = WD_TRY(findLaunchedKernel(module.module(), given));
    const Execution execution = WD_TRY(withClusters(module.module(), *kernel, given));
    const Program* program = WD_TRY(module.program(*kernel, limits.stop, deadline));
    WD_TRY(checkSharedMemory(*program, execution));
    if (!program->refusals.isEmpty())
        return Outcome{.findings = joinRefusals(program->refusals)};
    if (program->textureUse && module.memory().host() == AddressSpace::Host::None)
        return Outcome{.findings = {*program->textureUse}};
    if (program->usesHeap)
        module.memory().prepareHeap();
    GlobalHistory::Plan plan = firstPlanFor(*program, execution);
    for (;;)
        if (auto outcome = WD_TRY(runProgram(module, *program, execution, plan, limits, deadline, pending)))
            return std::move(*outcome);
}

Result<Outcome> doQueuedWork(LoadedModule& module, const QueuedWork& work, const RunLimits& limits,
                             const QDeadlineTimer& deadline, std::vector<QueuedWork>& pending) {
    const auto failed = [&](const char* code, const QString& message) {
        return Outcome{.findings = {{.code = code, .message = message, .ptxLine = work.ptxLine}}};
    };
    if (deadline.hasExpired())
        return fail(ErrorKind::TimedOut, "The kernels were still launching others when the time was up.");
    if (const auto* copy = std::get_if<QueuedCopy>(&work.what)) {
        const std::span<std::byte> to = module.memory().bytesAt(copy->to);
        const std::span<std::byte> from = module.memory().bytesAt(copy->from);
        if (std::min(to.size(), from.size()) < copy->bytes)
            return failed("out-of-bounds", "This copy does not lie within global memory.");
        std::ranges::copy(from.first(copy->bytes), to.begin());
        module.memory().copyWrittenFlags(copy->to, copy->from, copy->bytes);
        return Outcome{.isComplete = true};
    }
    Result<Outcome> outcome = runGrid(module, std::get<Execution>(work.what), limits, deadline, pending);
    if (!outcome && outcome.error().kind == ErrorKind::BadInput)
        return failed("launch-failed", "This launch fails. " + outcome.error().message);
    return outcome;
}

void addOutcome(const Outcome& later, Outcome& whole) {
    if (whole.output.size() < maxPrintedBytes)
        whole.output += later.output;
    whole.isComplete = later.isComplete;
    for (const CheckLimit limit : later.limits)
        if (!whole.limits.contains(limit))
            whole.limits.append(limit);
    for (const Finding& finding : later.findings) {
        const auto siteOf = [](const Finding& one) { return std::tuple(one.code, one.ptxLine, one.otherPtxLine); };
        if (const auto known = std::ranges::find(whole.findings, siteOf(finding), siteOf);
            known != whole.findings.end())
            known->count += finding.count;
        else
            whole.findings.append(finding);
    }
    for (const PtxLineCounters& line : later.profile) {
        const auto place = std::ranges::lower_bound(whole.profile, line.ptxLine, {}, &PtxLineCounters::ptxLine);
        if (place != whole.profile.end() && place->ptxLine == line.ptxLine)
            place->add(line);
        else
            whole.profile.insert(place, line);
    }
}

} // namespace

Result<Outcome> execute(LoadedModule& module, const Execution& execution, const RunLimits& limits) try {
    const QDeadlineTimer deadline(limits.timeout);
    if (const int bits = addressSize(module.module().header.platform()); bits != module.memory().addressBits())
        return fail(ErrorKind::BadInput, fill("The PTX has %1-bit addresses, and its memory has %2-bit ones.", bits,
                                              module.memory().addressBits()));
    std::vector<QueuedWork> pending;
    Outcome outcome = WD_TRY(runGrid(module, execution, limits, deadline, pending));
    while (outcome.isComplete && !pending.empty()) {
        const QueuedWork work = std::move(pending.back());
        pending.pop_back();
        addOutcome(WD_TRY(doQueuedWork(module, work, limits, deadline, pending)), outcome);
    }
    return outcome;
} catch (const std::bad_alloc&) {
    return outOfHostMemory();
}

} // namespace warpdesk::emulator
