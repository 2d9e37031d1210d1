#include "core/emulator/checks/profile.h"

#include "core/emulator/checks/source_sites.h"
#include "core/emulator/checks/traffic.h"
#include "core/emulator/machine/warp.h"

#include <QHash>

namespace warpdesk::emulator {
namespace {

QList<PtxLineCounters> shortenedProfile(const QList<PtxLineCounters>& profile, const ptx::Module& module) {
    struct Group {
        qsizetype index = 0;
        qsizetype lines = 0;
    };
    const qsizetype linesPerGroup = (profile.size() + maxProfileLines - 1) / maxProfileLines;
    const ptx::SourceMap map(module);
    QHash<QString, Group> groupOfPlace;
    QList<PtxLineCounters> shortened;
    for (const PtxLineCounters& line : profile) {
        Group& group = groupOfPlace[sourcePlaceOf(map, line.ptxLine)];
        if (group.lines++ % linesPerGroup == 0) {
            group.index = shortened.size();
            shortened.append(PtxLineCounters{line.ptxLine});
        }
        shortened[group.index].add(line);
    }
    return shortened;
}

qint64 wasteIn(const Counters& counters) {
    return counters.bankConflicts + counters.sectors - counters.idealSectors;
}

/// A generic access may have lanes in both spaces. Those in shared memory are then taken.
AccessSample sampleOf(Warp& warp, const Access& access, qint64 waste) {
    const Space space = access.in(Space::Shared) != 0 ? Space::Shared : Space::Global;
    AccessSample sample{
        space == Space::Shared, access.writes(), access.bytes, QList<qint64>(warpLanes, AccessSample::absent), waste,
        warp.block().number(),  warp.index()};
    forEachLane(access.in(space), [&](int lane) {
        sample.addresses[lane] =
            static_cast<qint64>(sample.isShared ? access.addresses[lane] % windowBytes : access.addresses[lane]);
    });
    if (const Region* region = warp.memory().in(space).find(sample.addresses[firstLane(access.in(space))])) {
        sample.variable = region->name;
        sample.variableStart = static_cast<qint64>(region->base);
        sample.variableBytes = static_cast<qint64>(region->bytes);
    }
    return sample;
}

} // namespace

void Profiler::onStep(Warp& warp, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
    Counters& counters = counts_[warp.instructionNumber()].counters;
    const LaneMask present = warp.strand().lanes;
    ++counters.instructions;
    // Without the processor's own instruction for it, counting bits is a call.
    counters.activeLanes += present == allLanes ? warpLanes : std::popcount(present);
}

void Profiler::onAccess(Warp& warp, const Access& access) {
    using enum Access::Kind;
    if (access.kind == Print || access.kind == CopyEnd || access.kind == CopyEndUnseen || access.kind == MbarrierInit ||
        access.kind == MbarrierUse || (access.in(Space::Shared) | access.in(Space::Global)) == 0)
        return;
    InstructionCounts& counts = counts_[warp.instructionNumber()];
    const qint64 before = wasteIn(counts.counters);
    countTraffic(access, counts.counters);
    if (const qint64 waste = wasteIn(counts.counters) - before;
        !counts.worstAccess || waste > counts.worstAccess->waste)
        counts.worstAccess = std::make_shared<const AccessSample>(sampleOf(warp, access, waste));
}

void Profiler::onCopy(Warp& warp, int /*lane*/, const BulkCopy& copy) {
    countTraffic(copy, counts_[warp.instructionNumber()].counters);
}

void Profiler::onProduct(Warp& warp, const ProductFlow& flow) {
    counts_[warp.instructionNumber()].counters.multiplyAdds += qint64{flow.rows} * flow.columns * flow.depth;
}

QList<PtxLineCounters> profileOf(const ptx::Module& module, const Program& program,
                                 const std::vector<Counts>& countsByThread) {
    std::map<int, PtxLineCounters> byLine;
    for (const Counts& counts : countsByThread) {
        for (std::size_t index = 0; index < counts.size(); ++index) {
            Counters counted = counts[index].counters;
            const Instruction& instruction = program.code[index];
            if (counted.instructions == 0)
                continue;
            if (instruction.operation)
                counted.multiplyAdds = counted.instructions * instruction.operation->multiplyAdds;
            if (!instruction.isCounted)
                counted.instructions = counted.activeLanes = 0;
            const auto& worst = counts[index].worstAccess;
            byLine[instruction.line].add({0, counted, worst ? std::optional(*worst) : std::nullopt});
        }
    }
    QList<PtxLineCounters> profile;
    for (const auto& [line, counted] : byLine)
        if (counted.counters.instructions > 0)
            profile.append({line, counted.counters, counted.worstAccess});
    return profile.size() > maxProfileLines ? shortenedProfile(profile, module) : profile;
}

} // namespace warpdesk::emulator
