#include "ui/code/mix_panel.h"

#include "core/inspect/sass/mix.h"
#include "core/inspect/sass/reference.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/share_bars.h"
#include "ui/widgets/table.h"
#include "ui/workspace/profiler.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>

namespace warpdesk {
namespace {

QTreeWidgetItem* makeMixRow(const QString& name, qint64 count, qint64 total) {
    const double share = static_cast<double>(count) / static_cast<double>(total);
    auto* row = new QTreeWidgetItem({name, toString(count), share < 0.005 ? "< 1 %" : percentText(share)});
    row->setData(2, Qt::UserRole, share);
    alignRight(*row, 1, 2);
    return row;
}

} // namespace

MixPanel::MixPanel(Workspace& workspace)
    : Panel(workspace), scope_(new QComboBox), asRun_(new QCheckBox("As run")),
      table_(makeTable({"Kind", "Count", "Share"})), total_(plainLabel({}, true)) {
    table_->setRootIsDecorated(true);
    table_->setIndentation(14);
    table_->setItemDelegateForColumn(2, new ShareBars(table_));
    stretchColumn(*table_, 0);
    table_->header()->setSectionResizeMode(2, QHeaderView::Fixed);
    table_->setColumnWidth(2, 160);
    alignRight(*table_->headerItem(), 1, 2);
    total_->setMargin(gap);
    setContent(makeStack({table_, total_}, table_));
    scope_->setEnabled(false);
    scope_->setAccessibleName("What to count");
    scope_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    asRun_->setChecked(true);
    asRun_->setToolTip("Weigh each instruction by how often the last run executed it");
    addTool(scope_, 1);
    addTool(asRun_);

    connect(asRun_, &QCheckBox::toggled, this, &MixPanel::scheduleRefresh);
    connect(workspace.profiler.get(), &Profiler::countersChanged, this, &MixPanel::scheduleRefresh);
    connect(scope_, &QComboBox::activated, this, &MixPanel::scheduleRefresh);
    connect(table_, &QTreeWidget::itemExpanded, this,
            [this](QTreeWidgetItem* item) { expanded_.insert(item->text(0)); });
    connect(table_, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { expanded_.remove(item->text(0)); });
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &MixPanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::sassChanged, this, &MixPanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::disassemblingChanged, this, &MixPanel::scheduleRefresh);
}

void MixPanel::listLoops(const SassFunction* function) {
    listed_ = {workspace().inspection.sass(), function};
    const qsizetype loopsBefore = loops_.size();
    const int chosen = scope_->currentIndex();
    loops_ = function != nullptr ? workspace().inspection.sass()->loops.value(function->name) : QList<Loop>();
    scope_->clear();
    scope_->addItem(loops_.isEmpty() ? "Whole kernel" : fill("Whole kernel, with %1", counted(loops_.size(), "loop")));
    scope_->setEnabled(!loops_.isEmpty());
    if (function == nullptr)
        return;
    for (const Loop& loop : std::as_const(loops_)) {
        const SassLine& branch = function->lines[loop.backBranch];
        const auto place = ownLine(*workspace().inspection.sass()->of.build, branch.origin, branch.ptxLine);
        const char* title = loop.isMain ? "Main loop" : loop.isWait ? "Wait" : "Loop";
        scope_->addItem(fill("%1%2%3, %4", QString(qsizetype{4} * (loop.depth - 1), ' '), title,
                             place ? " at " + shortPlace(place->file, place->line) : QString(),
                             counted(loop.lines.size(), "instruction")));
    }
    // The choice outlasts an edit, unless loops came or went.
    if (std::exchange(listedKernel_, function->name) == function->name && loopsBefore == loops_.size())
        scope_->setCurrentIndex(chosen);
}

void MixPanel::refresh() {
    const Inspection& inspection = workspace().inspection;
    const auto& sass = inspection.sass();
    const SassFunction* function = inspection.selectedSass();
    if (function != listed_.get())
        listLoops(function);
    showStateOf(function != nullptr ? sass->of : Snapshot());
    if (function == nullptr) {
        showMessage(inspection.isDisassembling() ? "Disassembling…"
                    : sass && sass->problem      ? sass->problem->text()
                                                 : "Build a CUDA kernel to see its instructions by kind.");
        return;
    }
    showMessage({});
    const int chosen = scope_->currentIndex() - 1;
    const Executions run = workspace().profiler->executions();
    asRun_->setVisible(!run.byLine.isEmpty());
    const bool isWeighted = !run.byLine.isEmpty() && asRun_->isChecked();
    QList<qint64> weights = isWeighted ? run.byLine : QList<qint64>(function->lines.size(), 1);
    for (int line = 0; chosen >= 0 && line < weights.size(); ++line)
        weights[line] *= loops_.at(chosen).holds(line) ? 1 : 0;
    const QList<MixGroup> mix = instructionMix(*function, weights);
    qint64 total = 0;
    for (const MixGroup& group : mix)
        total += group.count;
    qint64 spills = 0;
    for (const int line : sass->spillLines.value(function->name))
        spills += weights[line];
    total_->setText(
        fill("%1 for %2%3, %4.", counted(total, "SASS instruction"), sass->of->assembledFor.value_or(Architecture()),
             spills == 0 ? QString() : fill(", %1 of them for spills", spills),
             !isWeighted      ? "counted as written, not as run"
             : run.isMeasured ? "as warps executed them, by Nsight Compute"
                              : "as warps would execute them, estimated from the emulator's run of the PTX"));
    if (const auto share = tensorShareOfWork(*function, weights))
        total_->setText(fill("%1 Each tensor instruction is a whole product, so they do %2 of the arithmetic.",
                             total_->text(), percentText(*share)));
    const int scroll = table_->verticalScrollBar()->value();
    table_->clear();
    for (const MixGroup& group : mix) {
        QTreeWidgetItem* parent = makeMixRow(group.title, group.count, total);
        for (const MixItem& item : group.items) {
            QTreeWidgetItem* row = makeMixRow(item.name, item.count, total);
            row->setToolTip(0,
                            plainToolTip(lookUpSass(item.name.section(' ', 0, 0)).value_or(ReferenceEntry()).summary));
            parent->addChild(row);
        }
        table_->addTopLevelItem(parent);
        parent->setExpanded(expanded_.contains(group.title));
    }
    table_->doItemsLayout();
    table_->verticalScrollBar()->setValue(scroll);
}

} // namespace warpdesk
