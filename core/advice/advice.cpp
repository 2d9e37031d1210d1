#include "core/advice/advice.h"

#include "core/advice/access_picture.h"
#include "core/advice/padding.h"
#include "core/advice/wasteful_lines.h"
#include "core/arch/hardware_limits.h"
#include "core/arch/occupancy.h"
#include "core/inspect/sass/reference.h"
#include "core/inspect/sass/sass_flow.h"
#include "core/run/counted_run.h"

#include <algorithm>
#include <numeric>

namespace warpdesk {
namespace {

// Work is reckoned in rough cycles of one multiprocessor, which serves to rank and not to predict. A pass over the
// banks takes one, and so does a sector.
constexpr double cyclesPerInstruction = 0.25;
constexpr double cyclesPerLocalAccess = 2;

/// Only the GPUs for data centres, the first of each generation, are quick with doubles.
double cyclesPerDouble(Architecture architecture) {
    return architecture.number % 10 == 0 && architecture.number <= 100 ? 1 : 16;
}

double asNumber(qint64 count) {
    return static_cast<double>(count);
}

const char* wordsForPlace(const SourceLine& source) {
    return source.line > 0 ? "This line" : "The code without line information";
}

class Adviser {
public:
    explicit Adviser(const KernelEvidence& evidence)
        : evidence_(evidence), measured_(evidence.run != nullptr ? evidence.run->counters() : nullptr),
          profile_(measured_ != nullptr ? profileOf(*measured_) : evidence.profile),
          loops_(evidence.sass != nullptr ? loopsOf(flowOf(*evidence.sass)) : QList<Loop>()) {
        for (const LineProfile& line : profile_)
            total_ += line.counters;
    }

    QList<Advice> advise() {
        constexpr double leastWeight = 0.1;
        adviseOnSectors();
        adviseOnBanks();
        adviseOnLanes();
        if (evidence_.sass != nullptr)
            adviseOnCode();
        if (evidence_.run != nullptr && evidence_.run->geometry)
            adviseOnLaunch(*evidence_.run);
        advice_.removeIf([](const Advice& advice) { return advice.weight < leastWeight; });
        for (Advice& advice : advice_)
            if (advice.source.line == 0)
                advice.source.file = evidence_.build.file;
        std::ranges::stable_sort(advice_, std::greater(), &Advice::weight);
        return advice_.mid(0, maxAdvice);
    }

private:
    [[nodiscard]] double trafficCycles() const {
        return asNumber(total_.sharedRequests + total_.bankConflicts + total_.sectors);
    }
    [[nodiscard]] double shareOfWork(double cycles) const {
        return cycles / (asNumber(total_.instructions) * cyclesPerInstruction + trafficCycles());
    }

    /// The emulator's most wasteful request of that line and space.
    [[nodiscard]] std::optional<AccessSample> sampleAt(const SourceLine& source, bool isShared) const {
        const auto line = std::ranges::find(evidence_.profile, source, &LineProfile::source);
        for (const PtxLineCounters& access :
             line != evidence_.profile.end() ? distinctAccessesOf(*line) : QList<PtxLineCounters>())
            if (access.worstAccess->isShared == isShared)
                return access.worstAccess;
        return std::nullopt;
    }

    /// An estimate is no evidence where ptxas has changed the accesses.
    [[nodiscard]] bool isDoubtful(const std::optional<AccessSample>& sample, const SourceLine& source) const {
        return measured_ == nullptr && sample && evidence_.sass != nullptr &&
               !mergeNote(*sample, source, *evidence_.sass).isEmpty();
    }

    void adviseOnSectors() {
        for (const LineProfile& line : wastefulLines(profile_, ProfileMetric::ExcessSectors))
            if (!isDoubtful(sampleAt(line.source, false), line.source))
                advice_.append({"uncoalesced", line.source, "Let neighbouring threads access neighbouring elements",
                                fill("%1 touches %2.", wordsForPlace(line.source), sectorFigures(line.counters)),
                                measured_ != nullptr,
                                shareOfWork(asNumber(costOf(line.counters, ProfileMetric::ExcessSectors)))});
    }

    void adviseOnBanks() {
        for (const LineProfile& line : wastefulLines(profile_, ProfileMetric::BankConflicts)) {
            const std::optional<AccessSample> sample = sampleAt(line.source, true);
            if (isDoubtful(sample, line.source))
                continue;
            const auto padding = sample ? findPadding(*sample, evidence_.profile) : std::nullopt;
            advice_.append(
                {"bank-conflicts", line.source,
                 padding ? toString(*padding)
                         : "Pad the shared array's rows, or let neighbouring threads access neighbouring elements",
                 fill("%1 has %2.%3", wordsForPlace(line.source), conflictFigures(line.counters),
                      padding ? ' ' + effectOf(*padding) : ""),
                 measured_ != nullptr, shareOfWork(asNumber(line.counters.bankConflicts))});
        }
    }

    void adviseOnLanes() {
        constexpr double mostLanes = 16;
        const bool hasNarrowBlock = evidence_.run != nullptr && evidence_.run->geometry &&
                                    evidence_.run->geometry->block.volume() < threadsPerWarp;
        // A pipeline leaves its copies and waits to single lanes on purpose.
        if (profile_.isEmpty() || hasNarrowBlock || total_.bulkBytes > 0 ||
            std::ranges::any_of(loops_, &Loop::isWait) ||
            lanesPerInstruction(total_).value_or(threadsPerWarp) > mostLanes)
            return;
        const auto idleOf = [](const LineProfile& line) { return costOf(line.counters, ProfileMetric::IdleLanes); };
        const LineProfile worst = std::ranges::max(profile_, {}, idleOf);
        advice_.append(
            {"idle-lanes", worst.source, "Give the work to neighbouring threads, so that whole warps take or skip it",
             fill("Of a warp's %1 lanes, %2 are active on this line, and %3 in the whole kernel.", threadsPerWarp,
                  qRound(lanesPerInstruction(worst.counters).value_or(0)), qRound(*lanesPerInstruction(total_))),
             measured_ != nullptr,
             shareOfWork(asNumber(costOf(total_, ProfileMetric::IdleLanes)) / threadsPerWarp * cyclesPerInstruction)});
    }

    /// Without a run, only the main loop counts, or all the code if there is none.
    [[nodiscard]] QList<qint64> executionsAsWritten() const {
        const qsizetype main = hottestLoop(loops_, {});
        QList<qint64> byLine;
        for (const SassLine& line : evidence_.sass->lines)
            byLine.append(line.kind == SassLine::Kind::Instruction &&
                                  (main < 0 || loops_[main].holds(static_cast<int>(byLine.size())))
                              ? 1
                              : 0);
        return byLine;
    }

    /// The advisory's code that an instruction falls under, or none.
    [[nodiscard]] QString costlyKindOf(int index) const {
        const QString opcode = evidence_.sass->lines[index].opcode();
        const QString kind = sassClassOf(opcode);
        return std::ranges::binary_search(evidence_.findings.spillLines, index)         ? "spill"
               : kind == "local"                                                        ? "local-array"
               : kind == "fp64" || (opcode.startsWith("F2F") && opcode.contains("F64")) ? "double-arithmetic"
                                                                                        : "";
    }

    void adviseOnCode() {
        const QList<SassLine>& lines = evidence_.sass->lines;
        const Executions run =
            evidence_.run != nullptr ? executionsOf(*evidence_.sass, evidence_.build, *evidence_.run) : Executions();
        const QList<qint64> executions = run.byLine.isEmpty() ? executionsAsWritten() : run.byLine;
        const qint64 all = std::accumulate(executions.begin(), executions.end(), qint64{0});
        const auto cyclesOf = [&](const QString& code) {
            return code == "double-arithmetic" ? cyclesPerDouble(evidence_.build.assembledFor.value_or(Architecture()))
                                               : cyclesPerLocalAccess;
        };
        QMap<QString, qint64> counts;
        QMap<QString, QMap<std::pair<QString, int>, qint64>> places;
        double work = asNumber(all) * cyclesPerInstruction + (run.byLine.isEmpty() ? 0 : trafficCycles());
        for (int index = 0; index < lines.size(); ++index)
            if (const QString code = executions[index] > 0 ? costlyKindOf(index) : QString(); !code.isEmpty()) {
                counts[code] += executions[index];
                work += asNumber(executions[index]) * cyclesOf(code);
                const SourceLine source =
                    ownLine(evidence_.build, lines[index].origin, lines[index].ptxLine).value_or(SourceLine());
                places[code][{source.file, source.line}] += executions[index];
            }
        const QString whole = !run.byLine.isEmpty()         ? "the instructions executed"
                              : hottestLoop(loops_, {}) < 0 ? "the kernel's instructions"
                                                            : "the main loop's instructions";
        for (const auto& [code, action, deed] :
             {std::tuple<QString, QString, QString>(
                  "spill",
                  "Allow more registers, with a lower bound on the threads or blocks, or keep fewer values alive",
                  "spill registers"),
              {"local-array", "Move the array to shared memory, or make its indices constant",
               "access an array in local memory"},
              {"double-arithmetic", "Write constants as 0.5f, and call the float functions",
               "compute in double precision, in a kernel of floats"}}) {
            const auto isOfKernel = [&, code = code](const Diagnostic& advisory) {
                return advisory.code == code && std::ranges::count(lines, advisory.ptxLine, &SassLine::ptxLine) > 0;
            };
            if (!counts.contains(code) || std::ranges::none_of(evidence_.findings.advisories, isOfKernel))
                continue;
            const auto [file, line] = std::ranges::max_element(std::as_const(places[code])).key();
            advice_.append({code,
                            {file, line},
                            action,
                            fill("%1 of %2 %3.", percentText(asNumber(counts[code]) / asNumber(all)), whole, deed),
                            run.isMeasured,
                            asNumber(counts[code]) * cyclesOf(code) / work});
        }
    }

    [[nodiscard]] SourceLine kernelLine() const {
        for (const SassLine& line : evidence_.sass != nullptr ? evidence_.sass->lines : QList<SassLine>())
            if (const auto source = ownLine(evidence_.build, line.origin, line.ptxLine))
                return *source;
        return {};
    }

    /// Only for a launch on a GPU that took longer than a launch as such does.
    void adviseOnLaunch(const Run& run) {
        constexpr double launchSeconds = 10e-6;
        const std::optional<Resources>& resources = evidence_.kernel.resources;
        if (!run.multiprocessors || !run.timing || run.timing->kernel.median < launchSeconds)
            return;
        const qint64 blocks = run.geometry->grid.volume();
        const auto threads = static_cast<int>(run.geometry->block.volume());
        if (2 * blocks <= *run.multiprocessors)
            advice_.append({"small-grid", kernelLine(), "Divide the work among more blocks",
                            fill("The grid has %1, and the GPU has %2 multiprocessors.", counted(blocks, "block"),
                                 *run.multiprocessors),
                            true, 1 - asNumber(blocks) / *run.multiprocessors});
        if (!resources)
            return;
        const int sharedBytes = resources->sharedBytes + static_cast<int>(run.geometry->dynamicSharedBytes);
        const auto occupancy = occupancyOf(run.build->assembledFor.value_or(Architecture()),
                                           {threads, resources->registers, sharedBytes, resources->barriers});
        if (!occupancy || occupancy->limiters.contains(Limiter::Warps) ||
            !occupancy->limiters.contains(Limiter::Blocks) || occupancy->limiters.contains(Limiter::SharedMemory) ||
            occupancy->limiters.contains(Limiter::Registers) ||
            blocks <= qint64{occupancy->blocksPerSm} * *run.multiprocessors)
            return;
        advice_.append({"small-block", kernelLine(), "Use fewer and larger blocks, such as 128 or 256 threads",
                        fill("A multiprocessor takes at most %1 blocks. With %2 in each, that is %3 of the warps that "
                             "it could hold.",
                             occupancy->blocksPerSm, counted(threads, "thread"), percentText(occupancy->fraction())),
                        false, 1 - occupancy->fraction()});
    }

    const KernelEvidence& evidence_;
    const HardwareCounters* measured_;
    const QList<LineProfile> profile_;
    const QList<Loop> loops_;
    Counters total_;
    QList<Advice> advice_;
};

} // namespace

QList<Advice> adviceFor(const KernelEvidence& evidence) {
    return Adviser(evidence).advise();
}

QList<Advice> adviceAfter(const Run& run, const SassFunction* sass) {
    const Build& build = *run.build;
    const Kernel& kernel = *std::ranges::find(build.kernels, run.symbol, &Kernel::name);
    return adviceFor(
        {build, kernel, sass,
         sass != nullptr ? examine(*sass, kernel.resources, build.module.get(), build.sources + QStringList{build.file})
                         : SassFindings(),
         &run, run.profile});
}

} // namespace warpdesk
