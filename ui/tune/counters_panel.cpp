#include "ui/tune/counters_panel.h"

#include "core/base/demangle.h"
#include "core/counters/ncu.h"
#include "core/report/run_text.h"
#include "core/report/tuning_reports.h"
#include "ui/editor/profile_heat.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/tune/roofline_chart.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/figure_row.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/job_progress.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/share_bars.h"
#include "ui/widgets/table.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/runner.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>

namespace warpdesk {
namespace {

enum CountedColumn {
    CountedPlaceColumn,
    SamplesColumn,
    StallColumn,
    CountedSectorsColumn,
    CountedConflictsColumn,
    CountedCodeColumn
};

FigureRow* makeCountedRow(const Counters& counters, const Stalls& stalls, qint64 allSamples, const QString& code) {
    const double share = static_cast<double>(stalls.total()) / static_cast<double>(std::max<qint64>(allSamples, 1));
    auto* row = new FigureRow;
    row->setFigure(SamplesColumn, share, percentText(share));
    row->setData(SamplesColumn, Qt::UserRole, share);
    row->setText(StallColumn, stalls.reasons().value(0).title);
    row->setFigure(CountedSectorsColumn, sectorsPerRequest(counters),
                   fill("%1 / %2", QString::number(sectorsPerRequest(counters).value_or(0), 'g', 3),
                        QString::number(idealSectorsPerRequest(counters).value_or(0), 'g', 3)));
    row->setFigure(CountedConflictsColumn, counters.sharedRequests > 0
                                               ? std::optional(static_cast<double>(counters.bankConflicts))
                                               : std::nullopt);
    row->setText(CountedCodeColumn, code);
    row->setFont(CountedCodeColumn, codeFont());
    for (const int column : {SamplesColumn, StallColumn})
        row->setToolTip(column, plainToolTip(measuredTip(counters, stalls)));
    if (counters.sectors >= 2 * counters.idealSectors)
        row->setForeground(CountedSectorsColumn, theme().warning);
    if (counters.bankConflicts > 0)
        row->setForeground(CountedConflictsColumn, theme().warning);
    return row;
}

} // namespace

CountersPanel::CountersPanel(Workspace& workspace)
    : Panel(workspace), profile_(new QAction(icon("run", &Theme::good), "Pro&file on the GPU", this)),
      emulate_(new QAction("Count on the E&mulator", this)), pin_(new QAction("Pin", this)),
      save_(new QAction("Save the Profiler's Rep&ort…", this)), launch_(new QComboBox), origin_(plainLabel({}, true)),
      figures_(makeTable({"Figure", "Now", "Pinned"})), roofline_(new RooflineChart),
      lines_(makeTable({"Line", "Samples", "Main stall", "Sectors", "Conflicts", "Code"})) {
    addCommands();
    figures_->setAccessibleName("Figures of the launch");
    figures_->setItemDelegateForColumn(1, new ShareBars(figures_));
    alignRight(*figures_->headerItem(), 1, 2);
    stretchColumn(*figures_, 0);
    lines_->setAccessibleName("Counters by line");
    lines_->setRootIsDecorated(true);
    lines_->setIndentation(12);
    lines_->setItemDelegateForColumn(SamplesColumn, new ShareBars(lines_));
    lines_->headerItem()->setToolTip(SamplesColumn, "The share of the times that a warp was seen here");
    lines_->headerItem()->setToolTip(CountedSectorsColumn,
                                     "For each request to global memory, and the fewest that would do");
    lines_->header()->setSortIndicator(SamplesColumn, Qt::DescendingOrder);
    lines_->setSortingEnabled(true);
    origin_->setContentsMargins(gap, gap / 2, gap, gap / 2);
    origin_->setMinimumWidth(1);
    auto* top = new QSplitter;
    top->addWidget(figures_);
    top->addWidget(roofline_);
    top->setSizes({5600, 4400});
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(top);
    splitter->addWidget(makeStack({origin_, lines_}, lines_));
    splitter->setSizes({4500, 5500});
    setContent(splitter);

    onRowChosen(*lines_, [this](const QTreeWidgetItem& chosen) {
        const QTreeWidgetItem& row = chosen.parent() != nullptr ? *chosen.parent() : chosen;
        if (const QString file = row.data(CountedPlaceColumn, Qt::UserRole).toString();
            QFileInfo::exists(file) || this->workspace().documents.find(file) != nullptr)
            this->workspace().documents.open(file, row.data(CountedCodeColumn, Qt::UserRole).toInt());
    });
    connect(workspace.profiler.get(), &Profiler::countersChanged, this, addPart([this] { fillViews(); }));
    connect(workspace.profiler.get(), &Profiler::reportRequested, this, &Panel::reveal);
    connect(workspace.runner.get(), &Runner::stalenessChanged, this, &CountersPanel::scheduleRefresh);
}

void CountersPanel::addCommands() {
    Profiler& profiler = *workspace().profiler;
    Runner& runner = *workspace().runner;
    profile_->setIconText("Profile");
    profile_->setShortcut(QKeySequence("Ctrl+F7"));
    profile_->setIconVisibleInMenu(false);
    profile_->setToolTip("Run the kernel, then read the GPU's counters with Nsight Compute (Ctrl+F7)");
    pin_->setCheckable(true);
    pin_->setToolTip("Compare later counters with these");
    save_->setIconText("Save…");
    save_->setEnabled(false);
    connect(profile_, &QAction::triggered, &runner, &Runner::runWithCounters);
    connect(profile_, &QAction::triggered, this, &Panel::reveal);
    connect(emulate_, &QAction::triggered, &runner, &Runner::runOnEmulator);
    connect(pin_, &QAction::triggered, &profiler, &Profiler::setPinned);
    connect(launch_, &QComboBox::activated, &profiler, &Profiler::chooseLaunch);
    connect(save_, &QAction::triggered, this, [this] {
        const QString path = askWhereToSave(
            *this, "Save the Report", fill("%1/launch%2", workspace().launches->folderForResults(), ncuReportEnding),
            {fill("Nsight Compute reports (*%1)", ncuReportEnding)});
        if (!path.isEmpty())
            saveReport(path);
    });
    connect(&profiler, &Profiler::countersChanged, this, [this, &profiler] {
        save_->setEnabled(profiler.counters() != nullptr && profiler.reportPath().isEmpty());
    });
    addAction(save_);
    launch_->setAccessibleName("Launch in the report");
    makeCompact(*launch_);
    for (QAction* action : {profile_, pin_, save_})
        addTool(makeActionButton(action));
    addTool(launch_, 1);
    addTool(makeJobProgress(runner.job()), 1);
    offerInMessage(emulate_);
}

void CountersPanel::saveReport(const QString& path) {
    if (const Run* run = workspace().runner->selected(); run != nullptr && run->counters() != nullptr)
        if (const Result<> saved = writeFile(path, (*run->countedLaunch)->report); !saved)
            Q_EMIT workspace().documents.failed(saved.error());
}

QString CountersPanel::whyEmpty() const {
    const Profiler& profiler = *workspace().profiler;
    if (profiler.isReading())
        return "Reading the report…";
    const QString offer = " Without them, the emulator estimates sectors and bank conflicts.";
    if (const auto problem = profiler.problem())
        return problem->text() +
               (profiler.reportPath().isEmpty() && problem->kind != ErrorKind::Rejected ? offer : QString());
    return "Profile (Ctrl+F7) reads a GPU's counters with Nsight Compute, and an .ncu-rep opens here too." + offer;
}

void CountersPanel::refresh() {
    const Profiler& profiler = *workspace().profiler;
    const bool hasCounters = profiler.counters() != nullptr;
    showMessage(hasCounters ? QString() : whyEmpty());
    showNotice(hasCounters && profiler.reportPath().isEmpty() ? workspace().runner->staleness() : QString());
    pin_->setChecked(profiler.pinned() != nullptr);
    pin_->setEnabled(hasCounters || pin_->isChecked());
}

void CountersPanel::fillViews() {
    const Profiler& profiler = *workspace().profiler;
    QStringList launches;
    for (const HardwareCounters& launch : profiler.reportLaunches())
        launches.append(fill("%1. %2", launches.size() + 1, shortened(plainName(launch.kernel), 80)));
    setEntries(*launch_, launches);
    launch_->setCurrentIndex(static_cast<int>(profiler.chosenLaunch()));
    launch_->setVisible(launches.size() > 1);
    figures_->clear();
    lines_->clear();
    const HardwareCounters* counters = profiler.counters();
    if (counters == nullptr)
        return;
    const HardwareCounters* pinned = profiler.pinned();
    QString origin =
        fill("%1 on %2, measured by Nsight Compute.", shortened(plainName(counters->kernel), 60), counters->device);
    if (const Stalls stalls = counters->stalls(); stalls.total() > 0)
        origin += fill(" Stalls: %1.", stallText(stalls, 3));
    if (counters->instructions.isEmpty())
        origin +=
            fill(" There are no lines: they need the section SourceCounters, and are read for the first %1 launches.",
                 maxLaunchesWithLines);
    origin_->setText(origin);
    roofline_->plot(counters->roofline, pinned != nullptr ? pinned->roofline : std::nullopt);
    listFigures(*counters, pinned);
    listLines(*counters);
}

void CountersPanel::listFigures(const HardwareCounters& counters, const HardwareCounters* pinned) {
    for (const CounterFigure& figure : counters.figures) {
        const CounterFigure* before = pinned != nullptr ? pinned->figure(figure.key) : nullptr;
        auto* row = new QTreeWidgetItem(
            figures_, {figure.title, valueText(figure), before != nullptr ? valueText(*before) : QString()});
        alignRight(*row, 1, 2);
        row->setToolTip(0, figure.metric);
        if (figure.unit == CounterFigure::Unit::Fraction)
            row->setData(1, Qt::UserRole, figure.value);
        if (before != nullptr && figure.unit == CounterFigure::Unit::Seconds && figure.value > 0)
            row->setText(0, fill("%1: %2 as fast", figure.title, factorText(before->value / figure.value)));
    }
    figures_->setColumnHidden(2, pinned == nullptr);
}

void CountersPanel::listLines(const HardwareCounters& counters) {
    const bool isOfOpenText = workspace().profiler->reportPath().isEmpty() && workspace().runner->isOfCurrentSource();
    const qint64 allSamples = counters.stalls().total();
    QHash<QString, QByteArrayList> linesOf;
    QList<QTreeWidgetItem*> rows;
    for (const CountedLine& line : counters.lines()) {
        const auto& [file, number] = line.source;
        if (const Document* open = isOfOpenText && !linesOf.contains(file) ? workspace().documents.find(file) : nullptr)
            linesOf.insert(file, open->text().split('\n'));
        const QString code =
            counters.sourceTexts.value({file, number}, toString(linesOf.value(file).value(number - 1)));
        FigureRow* row = makeCountedRow(line.counters, line.stalls, allSamples, shortened(code.trimmed(), 200));
        row->setText(CountedPlaceColumn, number > 0 ? shortPlace(file, number) : "No line");
        row->setData(CountedPlaceColumn, FigureRow::sortRole, rows.size());
        row->setData(CountedPlaceColumn, Qt::UserRole, file);
        row->setData(CountedCodeColumn, Qt::UserRole, number);
        for (const qsizetype index : line.instructions)
            if (const CountedInstruction& one = counters.instructions[index];
                one.counters.instructions > 0 || one.stalls.total() > 0) {
                FigureRow* child = makeCountedRow(one.counters, one.stalls, allSamples, one.text);
                child->setText(CountedPlaceColumn, fill("0x%1", QString::number(one.address, 16)));
                child->setData(CountedPlaceColumn, FigureRow::sortRole, index);
                row->addChild(child);
            }
        rows.append(row);
    }
    lines_->addTopLevelItems(rows);
    for (int column = CountedPlaceColumn; column < CountedCodeColumn; ++column)
        lines_->resizeColumnToContents(column);
}

} // namespace warpdesk
