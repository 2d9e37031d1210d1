#include "ui/tune/sweep_panel.h"

#include "core/compile/source/kernel_templates.h"
#include "core/report/run_reports.h"
#include "core/report/run_text.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/tune/axes_editor.h"
#include "ui/tune/sweep_chart.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/figure_row.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/job_progress.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/table.h"
#include "ui/workspace/runner.h"
#include "ui/workspace/sweeper.h"

#include <QHeaderView>
#include <QJsonDocument>
#include <QSplitter>

namespace warpdesk {
namespace {

/// Counted from the column after the last axis.
enum TrialColumn {
    TimeColumn,
    RateColumn,
    SpeedUpColumn,
    RegistersColumn,
    SpillsColumn,
    OccupancyColumn,
    ResultColumn
};

void showTrial(const Sweep& sweep, qsizetype index, FigureRow& row) {
    const Trial& trial = sweep.trials[index];
    int column = 0;
    row.setFigure(column++, static_cast<double>(index + 1));
    for (qsizetype axis = 0; axis < sweep.axes.size(); ++axis)
        row.setFigure(column++, static_cast<double>(sweep.axes[axis].values.indexOf(trial.values[axis])),
                      trial.values[axis]);
    const std::optional<double> seconds =
        trial.ok() && trial.timing ? std::optional(trial.timing->kernel.median) : std::nullopt;
    const std::optional<double> gain = speedUpOf(sweep, trial);
    const auto resource = [&](int Resources::* member) {
        return trial.resources ? std::optional<double>((*trial.resources).*member) : std::nullopt;
    };
    row.setFigure(column + TimeColumn, seconds, seconds ? preciseDuration(*seconds) : QString());
    const std::optional<double> rate = seconds ? trial.timing->flopsPerSecond() : std::nullopt;
    row.setFigure(column + RateColumn, rate, flopRateText(rate.value_or(0)));
    row.setFigure(column + SpeedUpColumn, gain, factorText(gain.value_or(0)));
    row.setFigure(column + RegistersColumn, resource(&Resources::registers));
    row.setFigure(column + SpillsColumn, resource(&Resources::spillStores));
    row.setFigure(column + OccupancyColumn, trial.occupancy, percentText(trial.occupancy.value_or(0)));

    const bool isBest = sweep.best == index;
    const bool isBad = trial.status == Trial::Status::Failed || trial.status == Trial::Status::WrongOutput;
    QString result = isBest                                    ? "Best"
                     : isBad                                   ? trial.problem.simplified()
                     : trial.status == Trial::Status::Ran      ? "Right output"
                     : trial.status == Trial::Status::Compiled ? "Compiled"
                     : trial.status == Trial::Status::LeftOut  ? "Left out"
                                                               : "Not tried";
    if (!trial.ranOn.isEmpty())
        result += " · " + trial.ranOn;
    row.setText(column + ResultColumn, result);
    row.setToolTip(column + ResultColumn, plainToolTip(result));
    row.setIcon(column + ResultColumn, isBest ? icon("passed", &Theme::good) : isBad ? icon(Severity::Error) : QIcon());
}

/// The verdict is short. Beside a best trial, it has room only for warnings that affect the figures.
bool qualifiesFigures(const Diagnostic& diagnostic) {
    return diagnostic.code == "dynamic-shared-assumed" || diagnostic.code == "nan-baseline" ||
           diagnostic.code == "other-work";
}

QString verdictOf(const Sweep& sweep) {
    QStringList parts;
    for (const Diagnostic& diagnostic : sweep.diagnostics)
        if (diagnostic.severity == Severity::Error)
            parts.prepend(diagnostic.text().simplified());
        // A compiler's warnings have lines, and stand in Problems.
        else if (sweep.best ? qualifiesFigures(diagnostic) : diagnostic.line == 0)
            parts.append(diagnostic.text().simplified());
    if (sweep.best)
        parts.append(bestTrialLine(sweep));
    return (parts << extentLine(sweep)).join(' ').trimmed();
}

} // namespace

SweepPanel::SweepPanel(Workspace& workspace)
    : Panel(workspace), reach_(new QComboBox), axes_(new AxesEditor), verdict_(plainLabel()), table_(makeTable({})),
      chart_(new SweepChart) {
    addCommands();
    verdict_->setContentsMargins(gap + 2, gap / 2, gap, gap / 2);
    verdict_->setMinimumWidth(1);
    addTool(makeJobProgress(workspace.sweeper->job()), 1);

    table_->setAccessibleName("Trials");
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->header()->setSortIndicator(0, Qt::AscendingOrder);
    auto* axesAndChart = new QSplitter;
    axesAndChart->addWidget(makeScroller(axes_));
    axesAndChart->addWidget(chart_);
    axesAndChart->setSizes({4500, 5500});
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(axesAndChart);
    splitter->addWidget(makeStack({verdict_, table_}, table_));
    splitter->setSizes({3800, 6200});
    setContent(splitter);

    connect(axes_, &AxesEditor::edited, this, [this] { this->workspace().launches->setSweepPlan(axes_->plan()); });
    connect(table_, &QTreeWidget::itemSelectionChanged, this, &SweepPanel::showSelection);
    connect(
        chart_, &SweepChart::picked, this, [this](qsizetype trial) { table_->setCurrentItem(rows_.value(trial)); },
        Qt::QueuedConnection);
    connect(workspace.sweeper.get(), &Sweeper::sweepChanged, this, &SweepPanel::scheduleRefresh);
    connect(workspace.launches.get(), &Launches::launchChanged, this, &SweepPanel::scheduleRefresh);
    connect(workspace.launches.get(), &Launches::devicesChanged, this, &SweepPanel::scheduleRefresh);
}

void SweepPanel::addCommands() {
    Sweeper& sweeper = *workspace().sweeper;
    DeviceJob& running = workspace().runner->job();
    auto* toggle = new QAction(this);
    connect(toggle, &QAction::triggered, this,
            [this, &sweeper] { sweeper.job().isActive() ? sweeper.job().stop() : start(); });
    apply_ = new QAction("A&pply the Trial", this);
    apply_->setIconText("Apply");
    apply_->setToolTip("Make the selected trial's values, or else the best one's, the options and the launch");
    connect(apply_, &QAction::triggered, this, [this, &sweeper] { sweeper.apply(chosenTrial()); });
    export_ = new QAction("&Export the Sweep…", this);
    export_->setIconText("Export…");
    connect(export_, &QAction::triggered, this, [this] {
        const QString path =
            askWhereToSave(*this, "Export the Sweep", workspace().launches->folderForResults() + "/sweep.csv",
                           {"CSV (*.csv)", "JSON (*.json)"});
        if (!path.isEmpty())
            exportTo(path);
    });
    addActions({apply_, export_});
    reach_->setAccessibleName("Where to sweep");
    reach_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addTool(makeActionButton(toggle));
    addTool(reach_);
    addTool(makeActionButton(apply_));
    addTool(makeActionButton(export_));

    const auto enable = [this, toggle, &sweeper, &running] {
        const bool isActive = sweeper.job().isActive();
        if (const QString title = isActive ? "Stop" : "Sweep"; toggle->text() != title) {
            toggle->setText(title);
            toggle->setIcon(isActive ? icon("stop", &Theme::error) : icon("run", &Theme::good));
        }
        toggle->setEnabled(isActive || (workspace().builder.subject() != nullptr && !running.isActive()));
        export_->setEnabled(sweeper.sweep() != nullptr);
        apply_->setEnabled(chosenTrial() >= 0);
    };
    for (const DeviceJob* job : {&sweeper.job(), &running})
        connect(job, &DeviceJob::changed, this, enable);
    connect(&sweeper, &Sweeper::sweepChanged, this, enable);
    connect(table_, &QTreeWidget::itemSelectionChanged, this, enable);
    enable();
}

void SweepPanel::start() {
    refreshNow();
    using enum Sweeper::Reach;
    const int entry = reach_->currentIndex();
    workspace().sweeper->start(entry == 2 ? AllHosts : entry == 1 ? CompileOnly : ChosenDevice);
}

void SweepPanel::exportTo(const QString& path) {
    const Sweep* sweep = workspace().sweeper->sweep();
    if (sweep == nullptr)
        return;
    const bool isJson = path.endsWith(".json", Qt::CaseInsensitive);
    if (const Result<> saved = writeFile(path, isJson ? QJsonDocument(toJson(*sweep)).toJson() : toCsv(*sweep)); !saved)
        Q_EMIT workspace().documents.failed(saved.error());
}

qsizetype SweepPanel::chosenTrial() const {
    const Sweep* sweep = workspace().sweeper->sweep();
    const qsizetype selected = rows_.indexOf(table_->selectedItems().value(0));
    return sweep == nullptr ? -1 : selected >= 0 ? selected : sweep->best.value_or(-1);
}

void SweepPanel::showTrials(const Sweep& sweep) {
    QStringList titles{"#"};
    for (const SweepAxis& axis : sweep.axes)
        titles.append(axis.name);
    const int first = static_cast<int>(titles.size());
    titles += {"Time", "Rate", "Speed-up", "Registers", "Spilled B", "Occupancy", "Result"};
    table_->setSortingEnabled(false);
    if (rows_.size() != sweep.trials.size()) {
        rows_.clear();
        table_->clear();
        while (rows_.size() < sweep.trials.size())
            rows_.append(new FigureRow);
        table_->addTopLevelItems(rows_);
    }
    table_->setColumnCount(static_cast<int>(titles.size()));
    table_->setHeaderLabels(titles);
    for (qsizetype index = 0; index < rows_.size(); ++index)
        showTrial(sweep, index, *static_cast<FigureRow*>(rows_[index]));
    // The emulator gives no times, and OpenCL no registers.
    for (int column = 0; column < table_->columnCount(); ++column)
        table_->setColumnHidden(column, std::ranges::all_of(rows_, [column](const QTreeWidgetItem* row) {
                                    return row->text(column).isEmpty();
                                }));
    table_->setSortingEnabled(true);
    fitFigureColumns(*table_, 0, first + OccupancyColumn);
}

void SweepPanel::showSelection() {
    const Sweep* sweep = workspace().sweeper->sweep();
    chart_->plot(sweep != nullptr ? *sweep : Sweep(), rows_.indexOf(table_->selectedItems().value(0)));
}

void SweepPanel::refresh() {
    Sweeper& sweeper = *workspace().sweeper;
    const bool hasKernel = workspace().launches->kernel() != nullptr;
    showMessage(hasKernel ? QString()
                          : "Once a kernel builds, try it here with many block sizes, register limits, macros, "
                            "template arguments and architectures.");
    showNotice(sweeper.isStale() ? "Stale: from a sweep of an earlier build" : QString());
    QStringList reaches{"On the device", "Compile only"};
    if (const qsizetype hosts = sweeper.hostsWithSameDevice().size(); hosts > 1)
        reaches.append(fill("On all %1 hosts", hosts));
    setEntries(*reach_, reaches);
    axes_->setPlan(workspace().launches->sweepPlan());
    const FormulaNames names = workspace().launches->namesFor({});
    QStringList parameters;
    for (const TemplateArgument& argument : namedArgumentsOf(names.kernel, names.sources))
        if (!argument.name.isEmpty())
            parameters.append(argument.name);
    axes_->setTemplateParameters(parameters);

    const Sweep sweep = sweeper.sweep() != nullptr ? *sweeper.sweep() : Sweep();
    verdict_->setText(sweeper.sweep() != nullptr || sweeper.job().isActive()
                          ? verdictOf(sweep)
                          : "Name what to vary and press Sweep (F7). Each variant gets a row and a dot here.");
    showTrials(sweep);
    showSelection();
}

} // namespace warpdesk
