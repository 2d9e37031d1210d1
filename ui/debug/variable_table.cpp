#include "ui/debug/variable_table.h"

#include "core/run/place_words.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/workspace/debugging.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTimer>

namespace warpdesk {

VariableTable::VariableTable(Debugging& debugging)
    : debugging_(debugging), follow_(new QAction("&Follow the Value Back", this)) {
    setAccessibleName("Variables");
    setFrameShape(QFrame::NoFrame);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-0.00000000"));
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->setHighlightSections(false);

    follow_->setIconText("Follow Back");
    follow_->setShortcut(QKeySequence("Ctrl+Alt+B"));
    follow_->setToolTip("Go back to where the selected value was made (Ctrl+Alt+B, or a double click)");
    follow_->setEnabled(false);
    addAction(follow_);
    QAction* remove = addAction("Remove the Watch", this, [this] {
        debugging_.changeView(
            [this](DebugView& view) { view.watches.removeOne(rows_.value(currentRow()).expression); });
    });
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    remove->setEnabled(false);
    connect(follow_, &QAction::triggered, this,
            [this] { debugging_.followValue(rows_.value(currentRow()).expression); });
    connect(this, &QTableWidget::cellDoubleClicked, follow_, &QAction::trigger);
    connect(verticalHeader(), &QHeaderView::sectionClicked, this, &VariableTable::toggleMembers);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this, remove](const QModelIndex& cell) {
        follow_->setEnabled(cell.isValid());
        remove->setEnabled(rows_.value(cell.row()).isWatch);
    });
    connect(this, &QTableWidget::currentCellChanged, this, [this](int, int lane) { lookAtLane(lane); });
}

void VariableTable::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        toggleMembers(currentRow());
    else
        QTableWidget::keyPressEvent(event);
}

void VariableTable::toggleMembers(int row) {
    if (const VariableRow variable = rows_.value(row); variable.hasMembers)
        debugging_.changeView([&](DebugView& view) {
            if (!view.expanded.removeOne(variable.expression))
                view.expanded.append(variable.expression);
        });
}

void VariableTable::lookAtLane(int lane) {
    if (const DebugStop* stop = debugging_.stop();
        stop != nullptr && lane >= 0 && lane != stop->place.thread % threadsPerWarp)
        debugging_.lookAt((stop->place.thread / threadsPerWarp * threadsPerWarp) + lane);
}

void VariableTable::fill() {
    const QSignalBlocker quiet(this);
    const DebugStop stop = debugging_.stop() != nullptr ? *debugging_.stop() : DebugStop();
    const QString chosen = rows_.value(currentRow()).expression;
    rows_ = stop.variables;
    const int lane = stop.place.thread % threadsPerWarp;
    const int first = stop.place.thread - lane;
    setRowCount(static_cast<int>(rows_.size()));
    setColumnCount(rows_.isEmpty() ? 0
                                   : static_cast<int>(std::min<qint64>(threadsPerWarp, stop.block.volume() - first)));
    for (int column = 0; column < columnCount(); ++column) {
        auto* title = new QTableWidgetItem(coordinateWords(first + column, stop.block));
        title->setToolTip(warpdesk::fill("Lane %1", column));
        title->setFont(scaledFont(1, column == lane ? QFont::Bold : QFont::Normal));
        setHorizontalHeaderItem(column, title);
    }
    for (int row = 0; row < rowCount(); ++row)
        fillRow(row, stop);
    const auto kept = std::ranges::find(rows_, chosen, &VariableRow::expression);
    setCurrentCell(kept != rows_.end() ? static_cast<int>(kept - rows_.begin()) : -1, lane);
    // Once the names have their width.
    QTimer::singleShot(0, this,
                       [this, lane] { scrollTo(model()->index(std::max({currentRow(), rowAt(0), 0}), lane)); });
}

void VariableTable::fillRow(int row, const DebugStop& stop) {
    const VariableRow& variable = rows_[row];
    const bool isOpen = debugging_.view().expanded.contains(variable.expression);
    auto* title = new QTableWidgetItem(QString(qsizetype{3} * variable.depth, ' ') + shortened(variable.name, 24) +
                                       (!variable.hasMembers ? ""
                                        : isOpen             ? " ▾"
                                                             : " ▸"));
    title->setToolTip(plainToolTip(warpdesk::fill("%1 %2", variable.type, variable.expression)));
    QFont font = this->font();
    font.setItalic(variable.isWatch);
    title->setFont(font);
    setVerticalHeaderItem(row, title);
    const QList<VariableRow>& earlier = debugging_.earlierVariables();
    const auto before = std::ranges::find(earlier, variable.expression, &VariableRow::expression);
    const Theme& colours = theme();
    for (int lane = 0; lane < columnCount(); ++lane) {
        const QString text = variable.values.value(lane);
        const bool isActive = (stop.activeLanes >> lane & 1) != 0;
        const bool hasChanged = before != earlier.end() && before->values.value(lane) != text && !text.isEmpty();
        auto* cell = new QTableWidgetItem(text);
        cell->setToolTip(plainToolTip(text));
        cell->setTextAlignment((text.startsWith('{') || text.startsWith('<') ? Qt::AlignLeft : Qt::AlignRight) |
                               Qt::AlignVCenter);
        cell->setForeground(!isActive || text.startsWith('<') ? colours.dimText : colours.text);
        cell->setBackground(hasChanged                                   ? colours.tint(colours.warning, 0.3F)
                            : lane == stop.place.thread % threadsPerWarp ? colours.tint(colours.accent, 0.08F)
                            : isActive                                   ? colours.base
                                                                         : colours.tint(colours.dimText, 0.12F));
        cell->setData(Qt::AccessibleDescriptionRole, hasChanged ? "changed" : isActive ? "" : "inactive");
        setItem(row, lane, cell);
    }
}

} // namespace warpdesk
