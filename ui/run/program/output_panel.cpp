#include "ui/run/program/output_panel.h"

#include "core/advice/wasteful_lines.h"
#include "core/report/program_report.h"
#include "core/run/coverage.h"
#include "ui/widgets/outcome_view.h"
#include "ui/widgets/report_view.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/programs.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QSplitter>

namespace warpdesk {
namespace {

/// Little enough to be laid out ten times a second.
QString shownPartOf(const QByteArray& transcript, bool isFinished) {
    static const QRegularExpression colour("\x1b\\[[0-9;]*[A-Za-z]");
    static const QRegularExpression longLine("([^\n]{1000})(?=[^\n])");
    const qsizetype endBytes = isFinished ? 100'000 : 10'000;
    const QByteArray shown =
        transcript.size() <= 2 * endBytes
            ? transcript
            : transcript.first(endBytes) + "\n[Output is left out here.]\n" + transcript.last(endBytes);
    return QString::fromUtf8(shown).remove(colour).replace(longLine, "\\1\n");
}

} // namespace

OutputPanel::OutputPanel(Workspace& workspace)
    : Panel(workspace), outcome_(new OutcomeView(workspace.documents)), output_(new ReportView) {
    outcome_->setAccessibleName("Report of the program's run");
    output_->setAccessibleName("The program's output");
    output_->setPlaceholderText("The program has written nothing.");
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(outcome_);
    splitter->addWidget(output_);
    splitter->setSizes({1000, 1000});
    setContent(splitter);

    const Programs* programs = workspace.programs.get();
    const auto refill = addPart([this] { showOutcome(); });
    connect(programs, &Programs::runChanged, this, refill);
    connect(this, &Panel::themeChanged, this, refill);
    connect(programs, &Programs::outputChanged, this, addPart([this] { showOutput(); }));
    connect(programs, &Programs::activityChanged, this, &OutputPanel::scheduleRefresh);
    connect(workspace.launches.get(), &Launches::launchChanged, this, &OutputPanel::scheduleRefresh);
}

void OutputPanel::refresh() {
    const Programs& programs = *workspace().programs;
    const QString activity = programs.isActive() ? programs.activity() + "…" : QString();
    const ProgramRun* run = programs.last();
    const bool hasContent = run != nullptr && (programs.isFinished() || run->hasStarted);
    showMessage(hasContent            ? QString()
                : programs.isActive() ? activity
                                      : "Run Program builds a file that has a main(), and runs it. Without a GPU, its "
                                        "kernels run on the emulator, with every check.");
    showNotice(!hasContent ? QString() : programs.isActive() ? activity : programs.staleness());
    outcome_->setVisible(programs.isFinished());
    output_->setVisible(hasContent && run->hasStarted);
}

void OutputPanel::showOutcome() {
    outcome_->clear();
    const ProgramRun* run = workspace().programs->last();
    if (run == nullptr || !workspace().programs->isFinished())
        return;
    outcome_->addVerdict(run->ok(), verdictLine(*run), summaryLine(*run));
    outcome_->addFindings(run->diagnostics + (run->ok() ? accessAdvice(run->profile) : Diagnostics()),
                          !run->hasStarted);
    for (const QString& line : run->ok() ? coverageLines(run->coverage) : QStringList())
        outcome_->addText(line, true);
}

void OutputPanel::showOutput() {
    const Programs& programs = *workspace().programs;
    QScrollBar& scroll = *output_->verticalScrollBar();
    const int place = scroll.value();
    const bool followsEnd = place == scroll.maximum();
    output_->setPlainText(programs.last() != nullptr ? shownPartOf(programs.last()->transcript, programs.isFinished())
                                                     : QString());
    if (followsEnd)
        output_->moveCursor(QTextCursor::End);
    scroll.setValue(followsEnd ? scroll.maximum() : place);
}

} // namespace warpdesk
