#include "ui/run/run_panel.h"

#include "core/advice/wasteful_lines.h"
#include "core/base/aligned_table.h"
#include "core/base/demangle.h"
#include "core/report/run_command.h"
#include "core/report/run_text.h"
#include "core/run/coverage.h"
#include "ui/theme/theme.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/figure_row.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/job_progress.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/outcome_view.h"
#include "ui/widgets/table.h"
#include "ui/workspace/debugging.h"
#include "ui/workspace/runner.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

namespace warpdesk {
namespace {

enum BufferColumn { BufferNameColumn, BufferTypeColumn, MinColumn, MaxColumn, MeanColumn, NanColumn, ChangedColumn };

QString subjectLine(Run run) {
    run.kernel = plainName(run.kernel);
    return run.geometry ? launchLine(run) : run.device ? "On " + run.place() : "No device takes it";
}

void addReportOf(const Run& run, const Run* reference, const QString& referenceName, OutcomeView& view) {
    view.addVerdict(run.ok(), verdictLine(run), subjectLine(run));
    // With no launch, the reason is all that there is to read.
    // A hang's first line says only that it is one.
    const bool needsDetail = !run.geometry || std::ranges::count(run.diagnostics, "deadlock", &Diagnostic::code) > 0;
    view.addFindings(run.diagnostics + (run.ok() ? accessAdvice(run.profile) : Diagnostics()), needsDetail);
    const auto isOutput = [&](int argument) {
        const auto buffer = std::ranges::find(run.buffers, argument, &RunBuffer::argument);
        return buffer != run.buffers.end() && buffer->isChanged;
    };
    // List only the outputs that match. Mismatches are among the findings, and an input is expected to match.
    for (const Verification& verification : run.verifications)
        if (verification.comparison.matches() && (isOutput(verification.argument) || run.verifications.size() == 1))
            view.addText(toString(verification));
    if (const auto faster = reference != nullptr && reference != &run ? speedUp(run, *reference) : std::nullopt)
        view.addText(fill("%1 as fast as %2; with transfers, %3", factorText(faster->kernel), referenceName,
                          factorText(faster->withTransfers)));
    if (run.timing)
        view.addListing("Times", toString(alignedTable(timingRows(*run.timing))));
    for (const QString& line : coverageLines(run))
        view.addText(line, true);
    if (!run.timing && run.ok() && run.device->kind == RunDevice::Kind::Emulator)
        view.addText("The emulator gives no time, as that would say nothing about a GPU.", true);
    if (!run.output.isEmpty()) {
        view.addHeading("Output");
        view.addListing("Output", run.output);
    }
}

} // namespace

RunPanel::RunPanel(Workspace& workspace)
    : Panel(workspace), device_(new QComboBox),
      report_(
          new OutcomeView(workspace.documents, std::bind_front(&Debugging::goToFinding, workspace.debugging.get()))),
      buffers_(makeTable({"Buffer", "Type", "Min", "Max", "Mean", "NaNs", ""})) {
    Runner& runner = *workspace.runner;
    addCommands();
    device_->setAccessibleName("Device whose buffers are shown");
    device_->setToolTip(device_->accessibleName());
    device_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addTool(device_);
    addTool(new QWidget, 1);
    report_->setAccessibleName("Report of the run");
    buffers_->setAccessibleName("Buffers");
    QWidget* table = makeStack({buffers_}, buffers_);
    table->setContentsMargins(gap, 0, gap, 0);
    setContent(makeStack({report_, table}, report_));
    // It has a row of its own, as the buttons leave no room for its words.
    QWidget* progress = makeJobProgress(runner.job());
    progress->setContentsMargins(gap, gap / 2, gap, gap / 2);
    progress->hide();
    layout()->addWidget(progress);
    connect(&runner.job(), &DeviceJob::changed, progress,
            [&runner, progress] { progress->setVisible(runner.job().isActive()); });

    onRowChosen(*buffers_, [this, &runner](const QTreeWidgetItem& row) {
        runner.selectBuffer(row.data(BufferNameColumn, Qt::UserRole).toInt());
        Q_EMIT bufferRequested();
    });
    connect(device_, &QComboBox::activated, &runner, &Runner::select);
    const auto refill = addPart([this] { showRuns(); });
    connect(&runner, &Runner::selectedChanged, this, refill);
    connect(this, &Panel::themeChanged, this, refill);
    connect(&runner, &Runner::stalenessChanged, this, &RunPanel::scheduleRefresh);
    connect(&runner.job(), &DeviceJob::changed, this, &RunPanel::scheduleRefresh);
}

void RunPanel::addCommands() {
    Runner& runner = *workspace().runner;
    auto* pin = new QAction("&Pin the Results", this);
    pin->setCheckable(true);
    pin->setToolTip("Verify and time later runs against this one");
    connect(pin, &QAction::triggered, this,
            [&runner](bool isOn) { isOn ? runner.pinBaseline() : runner.unpinBaseline(); });
    auto* guard = new QAction("Add the &Guard", this);
    guard->setToolTip("Add a bounds check to the PTX for the threads that rounding up adds");
    connect(guard, &QAction::triggered, this,
            [this] { workspace().launches->changeSpec([](LaunchSpec& spec) { spec.guard = true; }); });
    auto* copy = new QAction("Cop&y as Command", this);
    copy->setToolTip("Copy the warpdesk-cli line that repeats this launch. It reads the file as it was last saved");
    connect(copy, &QAction::triggered, this, [this] {
        workspace().launches->whenSignatureIsRead(*this, [this] {
            QApplication::clipboard()->setText(
                runCommandLine(workspace().launches->request(), workspace().machine.environment()->remote));
        });
    });

    addActions({pin, guard, copy});
    for (QAction* action : {pin, guard, copy})
        addTool(makeActionButton(action));

    const auto enable = [this, pin, guard, copy, &runner] {
        copy->setEnabled(workspace().launches->kernel() != nullptr && !workspace().launches->formProblem() &&
                         workspace().builder.subject()->kind() == Document::Kind::Saved);
        const Run* run = runner.selected();
        pin->setChecked(runner.baseline() != nullptr);
        pin->setEnabled(pin->isChecked() || runner.buffer() != nullptr);
        guard->setEnabled(run != nullptr && run->geometry && run->geometry->canGuard &&
                          run->geometry->extraThreads > 0 && !workspace().launches->spec().guard);
    };
    connect(&runner, &Runner::selectedChanged, this, enable);
    connect(&runner, &Runner::baselineChanged, this, enable);
    connect(workspace().launches.get(), &Launches::launchChanged, this, enable);
    enable();
}

void RunPanel::showBuffers() {
    buffers_->clear();
    const Run* run = workspace().runner->selected();
    for (const RunBuffer& buffer : run != nullptr ? run->buffers : QList<RunBuffer>()) {
        auto* row = new FigureRow(buffers_, bufferCells(buffer) << (buffer.isChanged ? "changed" : ""));
        row->setData(BufferNameColumn, Qt::UserRole, buffer.argument);
        alignRight(*row, MinColumn, NanColumn);
        if (buffer.summary.nanCount > 0)
            row->setForeground(NanColumn, theme().error);
        row->setForeground(ChangedColumn, theme().dimText);
    }
    fitFigureColumns(*buffers_, MinColumn, NanColumn);
    constexpr int mostRows = 6;
    const int rows = std::min(buffers_->topLevelItemCount(), mostRows);
    buffers_->setVisible(rows > 0);
    buffers_->setFixedHeight(buffers_->header()->sizeHint().height() + (rows * buffers_->sizeHintForRow(0)) +
                             (2 * gap));
}

void RunPanel::refresh() {
    Runner& runner = *workspace().runner;
    const QList<Run> runs = runner.runs();
    showMessage(!runs.isEmpty() ? QString()
                : runner.job().isActive()
                    ? "Running…"
                    : "Run (F5) launches the selected kernel on the chosen device, with no host code. "
                      "Without a GPU it runs on the emulator, which also finds races and bad accesses.");
    showNotice(runner.job().isActive() && !runs.isEmpty() ? "From the run before" : runner.staleness());
}

void RunPanel::showRuns() {
    const Runner& runner = *workspace().runner;
    const QList<Run> runs = runner.runs();
    QStringList places;
    for (const Run& run : runs)
        places.append(run.device ? run.place() : QString());
    setEntries(*device_, places);
    device_->setCurrentIndex(static_cast<int>(runner.selectedIndex()));
    device_->setVisible(runs.size() > 1);

    const Run* reference = runner.baseline() != nullptr ? runner.baseline() : timingReference(runs);
    const QString name = reference == nullptr             ? QString()
                         : reference == runner.baseline() ? "the pinned run"
                                                          : reference->place();
    report_->clear();
    for (const Run& run : runs)
        addReportOf(run, reference, name, *report_);
    showBuffers();
}

} // namespace warpdesk
