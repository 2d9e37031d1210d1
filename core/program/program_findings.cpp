#include "core/program/program_findings.h"

#include "core/base/demangle.h"
#include "core/os/files.h"
#include "core/program/program_sites.h"
#include "core/ptx/signature.h"
#include "core/run/coverage.h"
#include "core/run/findings.h"
#include "core/worker/frames.h"

namespace warpdesk {
namespace {

/// A program that was ended may leave half a frame.
QList<ProgramEvent> readProgramEvents(const QString& path) {
    QByteArray stream = readFile(path, maxFrameBytes).value_or(QByteArray());
    QList<ProgramEvent> events;
    while (const auto frame = takeFrame(stream).value_or(std::nullopt))
        if (!fromCbor(*frame, events.emplace_back()))
            events.removeLast();
    return events;
}

QList<CallStack> stacksIn(const QList<ProgramEvent>& events) {
    QList<CallStack> stacks;
    for (const ProgramEvent& event : events) {
        if (event.launch)
            stacks.append(event.launch->site);
        if (event.hostFinding)
            stacks << event.hostFinding->site << event.hostFinding->otherSite;
        if (!event.findings)
            continue;
        stacks.append(event.findings->launch.site);
        for (const KernelFinding& finding : event.findings->findings)
            stacks.append(finding.memorySite);
    }
    return stacks;
}

class EventReader {
public:
    EventReader(const ProgramSites& sites, const BuildContext& context, ProgramRun& run)
        : sites_(sites), context_(context), run_(run) {}

    void read(const ProgramEvent& event) {
        run_.unlistedLaunches += event.unlistedLaunches;
        addLimits(event.limits, run_.coverage);
        if (event.module)
            modules_.insert(event.module->id, sites_.buildOf(event.module->ptx));
        if (event.launch)
            addLaunch(*event.launch);
        if (event.findings && modules_.contains(event.findings->module))
            addKernelFindings(*event.findings);
        if (event.hostFinding)
            addHostFinding(*event.hostFinding);
        if (event.profile)
            profiles_[event.profile->module] += event.profile->lines;
    }

    void finish() {
        QList<LineProfile> lines;
        for (const auto& [module, counted] : profiles_.asKeyValueRange())
            if (modules_.contains(module))
                lines += placeProfile(counted, modules_[module].first);
        run_.profile = joinedByLine(lines);
    }

private:
    void addLaunch(const LaunchEvent& event) {
        if (!launchIndices_.contains(event.id)) {
            launchIndices_.insert(event.id, run_.launches.size());
            run_.launches.append({event.kernel, event.grid, event.block, event.dynamicSharedBytes,
                                  sites_.sourceOf(event.kernel), sites_.of(event.site)});
        }
        ProgramLaunch& launch = run_.launches[launchIndices_[event.id]];
        launch.capture = event.capture;
        launch.whyNotCaptured = event.whyNotCaptured;
        if (!event.whyNotCaptured.isEmpty())
            appendUnseen(run_.diagnostics,
                         {{Severity::Note,
                           fill("A launch of %1 is not captured. %2", briefName(event.kernel), event.whyNotCaptured),
                           launch.site.file, launch.site.line, "not-captured"}});
    }

    static QString briefName(const QString& kernel) { return shortened(plainName(kernel), 80); }

    void addNote(const QString& message, const SourceLine& site, int cause) {
        if (site.line > 0)
            run_.diagnostics.append(
                {.severity = Severity::Note, .message = message, .file = site.file, .line = site.line, .cause = cause});
    }

    void addHostFinding(const HostFinding& finding) {
        const SourceLine site = sites_.of(finding.site);
        if (!finding.onlyIfResultIsDropped.isEmpty() && !sites_.dropsResultOf(finding.onlyIfResultIsDropped, site))
            return;
        const Diagnostic placed{finding.severity, finding.message, site.file, site.line, finding.code, finding.hint};
        if (run_.diagnostics.contains(placed))
            return;
        run_.diagnostics.append(placed);
        addNote(finding.otherMessage, sites_.of(finding.otherSite), 0);
    }

    /// Reading the types costs a compile, so only a finding asks for them.
    const Signature& signatureOf(const FindingsEvent& event) {
        const auto& [build, unit] = modules_[event.module];
        const QString& symbol = event.launch.kernel;
        if (!signatures_.contains(symbol) && unit != nullptr && build.linked.isEmpty()) {
            Kernel kernel{symbol, demangle(symbol)};
            for (const ptx::Function* entry : build.module->entries())
                if (build.module->string(entry->name) == symbol)
                    kernel.parameters = ptx::parametersOf(*build.module, *entry);
            signatures_[symbol] =
                readSignature(unit->prepared, build, kernel, context_, run_.log).value_or(Signature());
        }
        return signatures_[symbol];
    }

    Finding inUsersTerms(const KernelFinding& found, const FindingsEvent& event) {
        Finding finding = found.finding;
        VariablePlace& memory = finding.memory;
        if (found.memorySite.isEmpty() || memory.variable.isEmpty())
            return finding;
        const Slot slot = found.parameter ? signatureOf(event).parameters.value(*found.parameter) : Slot();
        if (!slot.isTyped || !slot.type) {
            memory.variable = "an allocation";
            return finding;
        }
        memory.variable = slot.name;
        memory.isIdentifier = true;
        if (const auto unit = static_cast<int>(sizeOf(*slot.type) * slot.lanes);
            memory.size % unit == 0 && slot.memberTypes.isEmpty()) {
            memory.elementBytes = unit;
            memory.byteInElement = static_cast<int>((memory.index % unit + unit) % unit);
            memory.index = (memory.index - memory.byteInElement) / unit;
            memory.size /= unit;
        }
        return finding;
    }

    void addKernelFindings(const FindingsEvent& event) {
        QList<Finding> findings;
        for (const KernelFinding& found : event.findings)
            findings.append(inUsersTerms(found, event));
        const Diagnostics placed = placeFindings(findings, modules_[event.module].first);
        QMap<int, const KernelFinding*> leads;
        for (qsizetype index = 0; Diagnostic diagnostic : placed) {
            diagnostic.cause += causes_;
            // The program's PTX is not the one on show.
            diagnostic.ptxLine = 0;
            if (!diagnostic.code.isEmpty() && !leads.contains(diagnostic.cause))
                leads.insert(diagnostic.cause, &event.findings[index]);
            index += diagnostic.code.isEmpty() ? 0 : 1;
            run_.diagnostics.append(diagnostic);
        }
        for (const auto& [cause, lead] : leads.asKeyValueRange()) {
            const LaunchEvent& launch = event.launch;
            addNote(fill("In this launch of %1, with grid %2 and block %3.", briefName(launch.kernel), launch.grid,
                         launch.block),
                    sites_.of(launch.site), cause);
            addNote(lead->finding.kind == Finding::Kind::FreedMemory ? "The memory was freed here."
                                                                     : "The memory was allocated here.",
                    sites_.of(lead->memorySite), cause);
        }
        causes_ += static_cast<int>(findings.size());
    }

    const ProgramSites& sites_;
    const BuildContext& context_;
    ProgramRun& run_;
    QHash<qint64, std::pair<Build, const ProgramUnit*>> modules_;
    QHash<qint64, QList<PtxLineCounters>> profiles_;
    QHash<qint64, qsizetype> launchIndices_;
    QHash<QString, Signature> signatures_;
    int causes_ = 0;
};

} // namespace

void takeProgramEvents(const QString& eventsFile, const std::vector<ProgramUnit>& units, const QString& executable,
                       const BuildContext& context, ProgramRun& run) {
    const QList<ProgramEvent> events = readProgramEvents(eventsFile);
    const ProgramSites sites(units, executable, stacksIn(events));
    EventReader reader(sites, context, run);
    for (const ProgramEvent& event : events)
        reader.read(event);
    reader.finish();
}

} // namespace warpdesk
