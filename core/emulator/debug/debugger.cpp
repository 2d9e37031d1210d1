#include "core/emulator/debug/debugger.h"

#include "core/emulator/checks/one_cause.h"
#include "core/emulator/debug/access_recorder.h"
#include "core/emulator/debug/breakpoints.h"
#include "core/emulator/debug/evaluation.h"
#include "core/emulator/debug/origins.h"
#include "core/emulator/debug/stepping.h"
#include "core/emulator/debug/stop_report.h"
#include "core/emulator/debug/value_text.h"
#include "core/emulator/launch_fit.h"

namespace warpdesk::emulator {
namespace {

/// A run that a finding has ended stays with that finding's thread.
Arrival arrivalAtEnd(const DebuggedRun& run, DebugPlace place) {
    place.moment = run.timeline.end().value_or(place.moment);
    if (!run.timeline.grid().isHalted())
        return {place, "The launch has ended."};
    const QList<Finding>& findings = run.timeline.findings();
    const auto fatal = std::ranges::find_if(
        findings, [](const Finding& one) { return one.code == "deadlock" || one.code == "assert"; });
    const Finding cause = fatal != findings.end() ? *fatal : findings.value(findings.size() - 1);
    return {{place.moment, cause.block, cause.thread}, fill("The launch ends here, with the finding %1.", cause.code)};
}

Result<Arrival> continueFrom(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move) {
    if (auto arrival = WD_TRY(runToBreak(run, from, move)))
        return *arrival;
    if (!move.isBackward)
        return arrivalAtEnd(run, from);
    return Arrival{WD_TRY(goToVisit(run, {}, {}, 1)).place, "This is the start of the launch."};
}

Result<Arrival> goToPause(const DebuggedRun& run, DebugPlace place, RunMoment moment, const QString& remark) {
    place.moment = moment;
    WD_TRY(run.timeline.visit(moment, [&](Warp* stepping) {
        if (stepping != nullptr)
            place = run.placeOf(*stepping, firstLane(stepping->strand().lanes));
    }));
    return Arrival{place, remark};
}

} // namespace

struct Debugger::State {
    State(LoadedModule& module, Execution execution, Program program, KernelNames names, Setting given)
        : launch(std::move(execution)), setting(std::move(given)),
          kernel(module.module(), std::move(program), std::move(names), setting.ownFiles),
          timeline(module.memory(), kernel.program, launch, [this] { return interruption(); }),
          arrays(kernel, timeline.grid().memory(), setting.buffers) {}

    Result<> interruption() {
        if (setting.isCancelled && setting.isCancelled())
            return stopped();
        if (deadline.hasExpired())
            return fail(ErrorKind::TimedOut,
                        fill("The kernel was still running after %1.",
                             duration(std::chrono::duration<double>(setting.timeout).count())),
                        "Check that its loops end, launch a smaller grid, or raise the time-out.");
        return {};
    }

    Result<> beginCall(qint64 block, int thread) {
        deadline.setRemainingTime(setting.timeout);
        if (!kernel.program.refusals.isEmpty())
            return fail(ErrorKind::Rejected, "The emulator cannot run this kernel.");
        if (block < 0 || block >= launch.grid.volume() || thread < 0 || thread >= launch.block.volume())
            return fail(ErrorKind::BadInput, fill("The launch has no such thread: its grid is %1, and its block %2.",
                                                  launch.grid, launch.block));
        return {};
    }

    Result<Arrival> arrive(const DebugMoveCall& call) {
        const auto& [from, move, view] = call;
        switch (move.motion) {
        case Motion::Stay: return Arrival{from};
        case Motion::Continue: return continueFrom(run, from, move);
        case Motion::ToVisit: return goToVisit(run, from, move.line, move.visit);
        case Motion::ToFinding: return goToFinding(run, from, move);
        case Motion::ToSource: return goToSource(run, from, move.text, view.frame);
        case Motion::ToLastWrite: return goToLastWrite(run, from, move.watched.value(0));
        case Motion::ToPause: return goToPause(run, from, pausedAt, "Paused.");
        default: return step(run, from, move);
        }
    }

    Execution launch;
    Setting setting;
    QDeadlineTimer deadline{QDeadlineTimer::Forever};
    DebuggedKernel kernel;
    Timeline timeline;
    NamedArrays arrays;
    DebuggedRun run{kernel, arrays, timeline};
    RunMoment pausedAt;
};

Debugger::Debugger(std::unique_ptr<State> state) : state_(std::move(state)) {}

Debugger::~Debugger() = default;

Result<std::unique_ptr<Debugger>> Debugger::open(LoadedModule& module, const Execution& launch, Setting setting) try {
    const ptx::Function* kernel = WD_TRY(findLaunchedKernel(module.module(), launch));
    Execution execution = WD_TRY(withClusters(module.module(), *kernel, launch));
    KernelNames names;
    Program program = WD_TRY(decodeKernel(module.symbols(), *kernel, {}, QDeadlineTimer(setting.timeout), &names));
    WD_TRY(checkSharedMemory(program, execution));
    if (!program.kernelByAddress.empty())
        return fail(ErrorKind::Rejected, "This kernel launches others, which the debugger cannot follow.",
                    "Debug those kernels by themselves.");
    if (program.textureUse)
        program.refusals.append(*program.textureUse);
    if (program.usesHeap)
        module.memory().prepareHeap();
    return std::unique_ptr<Debugger>(new Debugger(std::make_unique<State>(
        module, std::move(execution), std::move(program), std::move(names), std::move(setting))));
} catch (const std::bad_alloc&) {
    return outOfHostMemory();
}

DebugStartCall::Reply Debugger::describe() const {
    return {joinRefusals(state_->kernel.program.refusals), state_->kernel.hasVariables()};
}

Result<DebugStop> Debugger::move(const DebugMoveCall& call) {
    State& state = *state_;
    WD_TRY(state.beginCall(call.from.block, call.from.thread));
    Result<Arrival> arrival = state.arrive(call);
    const bool runsOn = call.move.motion == Motion::Continue && !call.move.isBackward;
    state.pausedAt = runsOn ? std::max(state.timeline.interruptedAt(), call.from.moment.next()) : call.from.moment;
    state.deadline.setRemainingTime(state.setting.timeout);
    if (!arrival && arrival.error().kind == ErrorKind::TimedOut && runsOn)
        arrival = goToPause(state.run, call.from, state.pausedAt, arrival.error().message);
    DebugView view = call.view;
    if (call.move.motion != Motion::Stay)
        view.frame.reset();
    return reportStop(state.run, WD_TRY(arrival), view);
}

Result<DebugHistoryCall::Reply> Debugger::history(const DebugHistoryCall& call) {
    WD_TRY(state_->beginCall(call.element.block, 0));
    DebugHistoryCall::Reply reply{WD_TRY(state_->arrays.holderOf(call.element))->array};
    AccessRecorder writes(state_->run, [&](ElementAccess write) {
        if (++reply.count <= DebugHistoryCall::mostWrites)
            reply.writes.append(std::move(write));
    });
    WD_TRY(writes.watchOnly({call.element}));
    const bool isOfOneBlock = reply.array.isShared && state_->timeline.grid().clusterSize().volume() == 1;
    WD_TRY(state_->timeline.play({.block = isOfOneBlock ? std::optional(call.element.block) : std::nullopt},
                                 writes.addTo({.watches = [&](Block& block) { return writes.concerns(block); }})));
    reply.findings = state_->timeline.findings();
    return reply;
}

Result<DebugTraceCall::Reply> Debugger::trace(const DebugTraceCall& call) {
    constexpr int mostNumbers = 200;
    WD_TRY(state_->beginCall(call.block, call.thread));
    const DebuggedKernel& kernel = state_->kernel;
    const std::vector<int> starts = WD_TRY(instructionsToBreakAt(kernel, call.at));
    std::vector<Expression> expressions;
    for (const QString& text : call.expressions)
        expressions.push_back(WD_TRY(Expression::parse(text)));
    DebugTraceCall::Reply reply;
    Result<> soundness;
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (!DebuggedRun::isStepOf(warp, call.thread) ||
            !std::ranges::binary_search(starts, warp.instructionNumber()) || ++reply.count > DebugTraceCall::mostVisits)
            return;
        const ThreadState thread = DebuggedRun::stepping(warp, call.thread % warpLanes);
        const ThreadValues values(kernel, thread, kernel.ownFrameOf(thread));
        QStringList& texts = reply.visits.emplace_back();
        for (const Expression& expression : expressions) {
            const Result<Value> value = evaluate(expression, values);
            texts.append(textOf(value, values, state_->arrays, mostNumbers));
            if (!value && value.error().kind == ErrorKind::BadInput && soundness) {
                soundness = tl::unexpected(value.error());
                state_->timeline.stop();
            }
        }
    };
    WD_TRY(state_->timeline.play(
        {.before = call.upTo ? call.upTo->next() : Stretch::never},
        {.watches = [&](Block& block) { return block.number() == call.block; }, .onStep = onStep}));
    WD_TRY(soundness);
    reply.findings = state_->timeline.findings();
    return reply;
}

} // namespace warpdesk::emulator
