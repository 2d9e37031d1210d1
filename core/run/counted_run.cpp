#include "core/run/counted_run.h"

#include "core/build/sass_places.h"
#include "core/counters/ncu_pages.h"
#include "core/inspect/sass/sass_cache.h"
#include "core/inspect/sass/sass_flow.h"

#include <algorithm>

namespace warpdesk {
namespace {

void placeInstructions(HardwareCounters& counters, const Disassembly& code, const Build& build) {
    QHash<std::pair<QString, int>, SourceLine> places;
    for (const SassFunction& function : code.functions)
        for (const SassLine& line : function.lines)
            if (const auto source = ownLine(build, line.origin, line.ptxLine);
                source && line.kind == SassLine::Kind::Instruction)
                places.insert({function.name, line.address}, *source);
    // A warp that has exited is sampled in the padding behind the code, which has no line of its own.
    SourceLine before;
    for (CountedInstruction& instruction : counters.instructions)
        before = instruction.source = places.value({instruction.function, instruction.address},
                                                   instruction.counters.instructions == 0 ? before : SourceLine());
}

QList<qint64> measuredExecutions(const SassFunction& function, const HardwareCounters& counters) {
    QHash<int, qint64> byAddress;
    for (const CountedInstruction& instruction : counters.instructions)
        if (instruction.function == function.name)
            byAddress.insert(instruction.address, instruction.counters.instructions);
    QList<qint64> byLine;
    for (const SassLine& line : byAddress.isEmpty() ? QList<SassLine>() : function.lines)
        byLine.append(line.kind == SassLine::Kind::Instruction ? byAddress.value(line.address) : 0);
    return byLine;
}

/// ptxas copies, splits and moves instructions, so one PTX line says little. All of a block's instructions run equally
/// often, and the median of what their PTX lines suggest is taken for that.
QList<qint64> estimatedExecutions(const SassFunction& function, const QList<qint64>& ofPtxLine) {
    // An instruction that is split has several opcodes, and one that is copied has each of them several times.
    QHash<int, QHash<QString, int>> opcodeCounts;
    for (const SassLine& line : function.lines)
        if (line.kind == SassLine::Kind::Instruction)
            ++opcodeCounts[line.ptxLine][line.opcode()];
    const Flow flow = flowOf(function);
    QList<qint64> byLine(flow.size());
    for (const FlowBlock& block : flowGraphOf(flow)) {
        QMap<int, qint64> suggested;
        for (int index = block.firstLine; index < block.endLine; ++index)
            if (const int ptxLine = function.lines[index].ptxLine; ptxLine > 0 && flow[index].isInstruction())
                suggested.insert(ptxLine, ofPtxLine[index] / std::ranges::min(std::as_const(opcodeCounts[ptxLine])));
        QList<qint64> sorted = suggested.values();
        std::ranges::sort(sorted);
        const bool isReached = block.isEntry || !block.predecessors.isEmpty();
        for (int index = block.firstLine; index < block.endLine; ++index)
            byLine[index] = isReached && flow[index].isInstruction() ? sorted.value(sorted.size() / 2) : 0;
    }
    return byLine;
}

} // namespace

Disassembly sassOfRun(const Run& run, const BuildContext& context, Log& log) {
    const Build& build = *run.build;
    if (build.cubin.isEmpty())
        return {};
    Disassembly code =
        disassembleOnce(context.pipeline.disassemblies, build.cubin, build.joined ? QString() : run.symbol,
                        context.environment.toolchain, {.stop = context.stop}, log)
            .value_or(Disassembly());
    placeSass(code, build);
    return code;
}

Result<CountedLaunch> countLaunch(const Run& run, const LaunchCall& call, LaunchClient& client,
                                  const BuildContext& context, Log& log) {
    if (run.device->kind != DeviceKind::Cuda)
        return fail(ErrorKind::Missing,
                    fill("Hardware counters need an NVIDIA GPU, and this run was on %1.",
                         run.device->kind == DeviceKind::Emulator ? "the emulator" : run.device->id()),
                    "Choose a GPU, here or on a remote.");
    if (context.onProgress)
        context.onProgress({"Profiling with Nsight Compute"});
    QElapsedTimer clock;
    clock.start();
    Result<CountersCall::Reply> reply = client.count(call);
    log.append(
        {.title = "Nsight Compute", .output = reply ? QString() : reply.error().message, .seconds = secondsOf(clock)});
    if (const QString host = context.environment.hostName(); !reply && !host.isEmpty())
        reply.error().message.prepend(host + ": ");
    const CountersCall::Reply printed = WD_TRY(reply);
    HardwareCounters counters = WD_TRY(parseRawPage(printed.pages.raw)).first();
    addSourcePages(printed.pages.sass, {}, counters);
    placeInstructions(counters, sassOfRun(run, context, log), *run.build);
    return CountedLaunch{counters, printed.report};
}

QList<LineProfile> profileOf(const HardwareCounters& counters) {
    QList<LineProfile> profile;
    for (const CountedLine& line : counters.lines())
        profile.append({line.source, line.counters});
    return profile;
}

Executions executionsOf(const QList<int>& ptxLines, const Build& build, const Run& run) {
    if (run.ptxProfile.isEmpty() || !build.module || !run.build->module ||
        run.build->module->text != build.module->text)
        return {};
    QHash<int, qint64> byPtxLine;
    for (const PtxLineCounters& line : run.ptxProfile)
        byPtxLine.insert(line.ptxLine, line.counters.instructions);
    QList<qint64> byLine;
    for (const int ptxLine : ptxLines)
        byLine.append(byPtxLine.value(ptxLine));
    return {byLine.count(0) == byLine.size() ? QList<qint64>() : byLine};
}

Executions executionsOf(const SassFunction& function, const Build& build, const Run& run) {
    if (const HardwareCounters* counters = run.counters(); counters != nullptr && run.build->cubin == build.cubin)
        return {measuredExecutions(function, *counters), true};
    QList<int> ptxLines;
    for (const SassLine& line : function.lines)
        ptxLines.append(line.ptxLine);
    const QList<qint64> ofPtxLine = executionsOf(ptxLines, build, run).byLine;
    return {ofPtxLine.isEmpty() ? ofPtxLine : estimatedExecutions(function, ofPtxLine)};
}

} // namespace warpdesk
