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
    for (const auto& [line, counters] : profile) {
        Group& group = groupOfPlace[sourcePlaceOf(map, line)];
        if (group.lines++ % linesPerGroup == 0) {
            group.index = shortened.size();
            shortened.append(PtxLineCounters{line});
        }
        shortened[group.index].counters += counters;
    }
    return shortened;
}

} // namespace

void Profiler::onStep(Warp& warp, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
    Counters& counters = counts_[warp.instructionNumber()];
    const LaneMask present = warp.strand().lanes;
    ++counters.instructions;
    // Without the processor's own instruction for it, counting bits is a call.
    counters.activeLanes += present == allLanes ? warpLanes : std::popcount(present);
}

void Profiler::onAccess(Warp& warp, const Access& access) {
    using enum Access::Kind;
    if (access.kind != Print && access.kind != CopyEnd && access.kind != CopyEndUnseen && access.kind != MbarrierInit &&
        access.kind != MbarrierUse)
        countTraffic(access, counts_[warp.instructionNumber()]);
}

void Profiler::onCopy(Warp& warp, int /*lane*/, const BulkCopy& copy) {
    countTraffic(copy, counts_[warp.instructionNumber()]);
}

void Profiler::onProduct(Warp& warp, const ProductFlow& flow) {
    counts_[warp.instructionNumber()].multiplyAdds += qint64{flow.rows} * flow.columns * flow.depth;
}

QList<PtxLineCounters> profileOf(const ptx::Module& module, const Program& program,
                                 const std::vector<Counts>& countsByThread) {
    std::map<int, Counters> byLine;
    for (const Counts& counts : countsByThread) {
        for (std::size_t index = 0; index < counts.size(); ++index) {
            Counters counted = counts[index];
            const Instruction& instruction = program.code[index];
            if (counted.instructions == 0)
                continue;
            if (instruction.operation)
                counted.multiplyAdds = counted.instructions * instruction.operation->multiplyAdds;
            if (!instruction.isCounted)
                counted.instructions = counted.activeLanes = 0;
            byLine[instruction.line] += counted;
        }
    }
    QList<PtxLineCounters> profile;
    for (const auto& [line, counters] : byLine)
        if (counters.instructions > 0)
            profile.append({line, counters});
    return profile.size() > maxProfileLines ? shortenedProfile(profile, module) : profile;
}

} // namespace warpdesk::emulator
