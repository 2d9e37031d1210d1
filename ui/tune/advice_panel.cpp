#include "ui/tune/advice_panel.h"

#include "ui/widgets/outcome_view.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/runner.h"

#include <QAbstractButton>

namespace warpdesk {
namespace {

QString titleOfAdvice(const QString& code) {
    static const QHash<QString, QString> titles{{"uncoalesced", "Uncoalesced accesses"},
                                                {"bank-conflicts", "Bank conflicts"},
                                                {"idle-lanes", "Idle lanes"},
                                                {"spill", "Spills"},
                                                {"local-array", "An array in local memory"},
                                                {"double-arithmetic", "Stray doubles"},
                                                {"small-grid", "Too few blocks"},
                                                {"small-block", "Small blocks"}};
    return titles.value(code);
}

} // namespace

AdvicePanel::AdvicePanel(Workspace& workspace) : Panel(workspace), view_(new OutcomeView(workspace.documents)) {
    view_->setAccessibleName("Advice");
    setContent(view_);
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &AdvicePanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::sassChanged, this, &AdvicePanel::scheduleRefresh);
    connect(workspace.runner.get(), &Runner::selectedChanged, this, &AdvicePanel::scheduleRefresh);
    connect(workspace.runner.get(), &Runner::profileChanged, this, &AdvicePanel::scheduleRefresh);
    connect(workspace.runner.get(), &Runner::stalenessChanged, this, &AdvicePanel::scheduleRefresh);
}

QString AdvicePanel::basis() const {
    const Run* run = workspace().profiler->currentRun();
    const QString code = workspace().inspection.selectedSass() != nullptr
                             ? ""
                             : " There is no machine code, so spills and the like were not judged.";
    if (run != nullptr && run->counters() != nullptr)
        return fill("From the counters of the last run on %1.", run->device->name) + code;
    if (!workspace().profiler->currentProfile().isEmpty())
        return "From the emulator's counts. Profile the kernel on a GPU to measure them." + code;
    return "Its accesses were not judged. For that, run the kernel on the emulator, or profile it on a GPU." + code;
}

void AdvicePanel::refresh() {
    const Inspection& inspection = workspace().inspection;
    const Snapshot listed = inspection.listed();
    const bool hasEvidence = inspection.selectedSass() != nullptr || workspace().profiler->currentRun() != nullptr;
    showMessage(hasEvidence ? QString()
                            : "Once a kernel has its machine code, or has run, the things most worth trying to speed "
                              "it up appear here.");
    showStateOf(listed);
    const auto& sass = workspace().inspection.sass();
    // The last advice stays, marked, until the next build has its machine code.
    if (workspace().builder.isStale(listed) || (sass && workspace().builder.isStale(sass->of)))
        return;
    view_->clear();
    const QList<Advice> all = workspace().profiler->advice();
    for (const Advice& advice : all) {
        const Diagnostic note{.severity = Severity::Note,
                              .message = advice.action + '.',
                              .file = advice.source.file,
                              .line = advice.source.line,
                              .code = advice.code,
                              .hint = fill("%1: %2", advice.isMeasured ? "Measured" : "Estimated", advice.evidence),
                              .brief = titleOfAdvice(advice.code)};
        view_->addFinding(groupByCause({note}).first()).heading().setChecked(true);
    }
    if (all.isEmpty())
        view_->addText("No advice: nothing that was counted wastes a tenth of the work.");
    view_->addText(basis(), true);
}

} // namespace warpdesk
