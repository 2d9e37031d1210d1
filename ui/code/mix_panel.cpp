#include "ui/code/mix_panel.h"

#include "core/inspect/sass/mix.h"
#include "core/inspect/sass/reference.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/table.h"

#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace warpdesk {
namespace {

/// Draws a bar behind the text of a cell whose user data is a share from 0 to 1.
class ShareBars : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QRectF bar = option.rect.adjusted(4, 2, -2, -2);
        bar.setWidth(std::max(1.0, bar.width() * index.data(Qt::UserRole).toDouble()));
        painter->fillRect(bar, theme().tint(theme().accent, index.parent().isValid() ? 0.18F : 0.36F));
        QStyledItemDelegate::paint(painter, option, index);
    }
};

QTreeWidgetItem* makeMixRow(const QString& name, int count, int total) {
    const double share = static_cast<double>(count) / total;
    auto* row = new QTreeWidgetItem({name, toString(count), share < 0.005 ? "< 1 %" : percentText(share)});
    row->setData(2, Qt::UserRole, share);
    alignRight(*row, 1, 2);
    return row;
}

} // namespace

MixPanel::MixPanel(Workspace& workspace)
    : Panel(workspace), scope_(new QComboBox), table_(makeTable({"Kind", "Count", "Share"})),
      total_(plainLabel({}, true)) {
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
    addTool(scope_, 1);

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
    loops_ = function != nullptr ? loopsOf(*function) : QList<SassLoop>();
    scope_->clear();
    scope_->addItem(loops_.isEmpty() ? "Whole kernel" : fill("Whole kernel, with %1", counted(loops_.size(), "loop")));
    scope_->setEnabled(!loops_.isEmpty());
    if (function == nullptr)
        return;
    for (const SassLoop& loop : std::as_const(loops_)) {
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
    const SassFunction code = chosen < 0 ? *function : bodyOf(loops_[chosen], *function);
    QList<int> spills = sass->spillLines.value(function->name);
    spills.removeIf(
        [&](int line) { return chosen >= 0 && !std::ranges::binary_search(loops_.at(chosen).lines, line); });
    const int total = instructionCount(code);
    total_->setText(fill("%1 for %2%3, counted as written, not as run.", counted(total, "SASS instruction"),
                         sass->of->assembledFor.value_or(Architecture()),
                         spills.isEmpty() ? QString() : fill(", %1 of them for spills", spills.size())));
    const int scroll = table_->verticalScrollBar()->value();
    table_->clear();
    for (const MixGroup& group : instructionMix(code)) {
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
