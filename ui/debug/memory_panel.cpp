#include "ui/debug/memory_panel.h"

#include "ui/debug/debug_words.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/optional_spin_box.h"
#include "ui/workspace/debugging.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>

namespace warpdesk {

/// The part of an array that a stop holds. It may be shown as another type, and elements count in its own.
class AccessedElements : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void show(const DebugStop& stop, const DebugArray& array, ElementType shownType, qint64 columns,
              const QList<DebugElement>& watched) {
        beginResetModel();
        array_ = array;
        shown_ = {shownType, {}, stop.elements};
        first_ = stop.firstElement * sizeOf(array.type) / sizeOf(shownType);
        columns_ = columns;
        marks_.clear();
        for (const ElementAccess& access : stop.accesses) {
            if (access.element.array != array.name || (array.isShared && access.element.block != stop.place.block))
                continue;
            Mark& mark = marks_[access.element.index];
            mark.isWritten |= access.isWrite;
            mark.isOwn |= access.place.thread == stop.place.thread;
            mark.users.append(fill("%1 by %2", access.isWrite ? "written" : "read",
                                   coordinateWords(access.place.thread, stop.block)));
        }
        for (const DebugElement& element : watched)
            if (element.array == array.name)
                marks_[element.index].isWatched = true;
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0
                                : static_cast<int>(((first_ % columns_) + shown_.count() + columns_ - 1) / columns_);
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_);
    }

    [[nodiscard]] std::optional<qint64> elementAt(const QModelIndex& cell) const {
        const qint64 at = shownAt(cell);
        return cell.isValid() && at >= 0 && at < shown_.count()
                   ? std::optional((first_ + at) * sizeOf(shown_.type) / sizeOf(array_.type))
                   : std::nullopt;
    }
    [[nodiscard]] QModelIndex cellOf(qint64 element) const {
        const qint64 at = element * sizeOf(array_.type) / sizeOf(shown_.type);
        return index(static_cast<int>(std::clamp<qint64>((at / columns_) - (first_ / columns_), -1, INT_MAX)),
                     static_cast<int>(at % columns_));
    }

    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
        const auto element = elementAt(cell);
        if (!element)
            return {};
        const Mark mark = marks_.value(*element);
        const Theme& colours = theme();
        switch (role) {
        case Qt::DisplayRole:
            return (mark.isWatched ? "● " : "") + (isFloat(shown_.type)
                                                       ? QString::number(shown_.at(shownAt(cell)), 'g', 4)
                                                       : shown_.textAt(shownAt(cell)));
        case Qt::TextAlignmentRole: return int{Qt::AlignRight | Qt::AlignVCenter};
        case Qt::BackgroundRole:
            return mark.users.isEmpty()
                       ? QVariant()
                       : colours.tint(mark.isWritten ? colours.warning : colours.accent, mark.isOwn ? 0.5F : 0.2F);
        case Qt::ToolTipRole:
            return plainToolTip((QStringList{fill("%1 = %2", array_.nameOf(*element), shown_.textAt(shownAt(cell)))} +
                                 mark.users.mid(0, threadsPerWarp))
                                    .join(", "));
        default: return {};
        }
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return role != Qt::DisplayRole ? QVariant() : section + (orientation == Qt::Vertical ? first_ / columns_ : 0);
    }

private:
    struct Mark {
        QStringList users;
        bool isWritten = false;
        bool isOwn = false;
        bool isWatched = false;
    };

    [[nodiscard]] qint64 shownAt(const QModelIndex& cell) const {
        return (cell.row() * columns_) + cell.column() - (first_ % columns_);
    }

    DebugArray array_;
    Array shown_;
    qint64 first_ = 0;
    qint64 columns_ = 1;
    QHash<qint64, Mark> marks_;
};

MemoryPanel::MemoryPanel(Workspace& workspace)
    : Panel(workspace), arrays_(new QComboBox), type_(new QComboBox), columns_(makeOptionalSpinBox(1 << 14)),
      element_(makeField("Go to element of memory", "Go to element")), model_(new AccessedElements(this)),
      grid_(new QTableView) {
    Debugging& debugging = *workspace.debugging;
    arrays_->setAccessibleName("Array");
    makeCompact(*arrays_);
    type_->setAccessibleName("Type of the elements");
    for (const ElementType type : allElementTypes())
        type_->addItem(toString(type));
    columns_->setAccessibleName("Columns of memory");
    columns_->setSpecialValueText("auto");
    columns_->setKeyboardTracking(false);
    addTool(arrays_, 1);
    addTool(type_);
    addTool(new QLabel("Columns"));
    addTool(columns_);

    grid_->setAccessibleName("Elements of memory");
    grid_->setModel(model_);
    grid_->setFrameShape(QFrame::NoFrame);
    grid_->setTabKeyNavigation(false);
    grid_->setWordWrap(false);
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setContextMenuPolicy(Qt::ActionsContextMenu);
    grid_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    grid_->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-0.000e+00"));
    addElementActions();

    connect(arrays_, &QComboBox::activated, this, [&debugging](int index) {
        if (const DebugStop* stop = debugging.stop())
            debugging.changeView([&](DebugView& view) { view.array = stop->arrays.value(index - 1).name; });
    });
    connect(element_, &QLineEdit::returnPressed, this, [this, &debugging] {
        debugging.changeView([this](DebugView& view) { view.element = element_->text().toLongLong(); });
    });
    connect(type_, &QComboBox::activated, this, &MemoryPanel::scheduleRefresh);
    connect(columns_, &QSpinBox::valueChanged, this, &MemoryPanel::scheduleRefresh);
    for (const auto signal : {&Debugging::stopChanged, &Debugging::breakpointsChanged})
        connect(&debugging, signal, this, &MemoryPanel::scheduleRefresh);
}

void MemoryPanel::addElementActions() {
    Debugging& debugging = *workspace().debugging;
    QAction* writes = grid_->addAction("Who Wrote It?", this, [this, &debugging] {
        if (const auto element = currentElement())
            debugging.showWrites(*element, false);
    });
    QAction* watch = grid_->addAction("Watch Its Writes", this, [this, &debugging] {
        if (const auto element = currentElement())
            debugging.toggleWatched(*element);
    });
    watch->setToolTip("Continue stops before each write to the element, in either direction. Once more removes that.");
    connect(grid_, &QAbstractItemView::doubleClicked, writes, &QAction::trigger);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(gap, gap / 2, gap, gap / 2);
    row->addWidget(element_, 1);
    for (QAction* action : {writes, watch})
        row->addWidget(makeActionButton(action));
    auto* content = new QWidget;
    stack(*content, {grid_}, grid_)->addLayout(row);
    setContent(content);
}

std::optional<DebugElement> MemoryPanel::currentElement() const {
    const DebugStop* stop = workspace().debugging->stop();
    const auto index = model_->elementAt(grid_->currentIndex());
    if (stop == nullptr || !index)
        return std::nullopt;
    const auto array = std::ranges::find(stop->arrays, stop->array, &DebugArray::name);
    return DebugElement{stop->array, *index, array != stop->arrays.end() && array->isShared ? stop->place.block : 0};
}

void MemoryPanel::refresh() {
    const Debugging& debugging = *workspace().debugging;
    const DebugStop stop = debugging.stop() != nullptr ? *debugging.stop() : DebugStop();
    const qsizetype index = std::ranges::find(stop.arrays, stop.array, &DebugArray::name) - stop.arrays.begin();
    const DebugArray array = stop.arrays.value(index);
    QStringList titles{debugging.view().array.isEmpty() && !array.name.isEmpty() ? array.name + " (follows the line)"
                                                                                 : "Follow the line"};
    for (const DebugArray& one : stop.arrays)
        titles.append(one.name + (one.isShared ? " (shared)" : ""));
    setEntries(*arrays_, titles);
    arrays_->setCurrentIndex(debugging.view().array == array.name && !array.name.isEmpty() ? static_cast<int>(index) + 1
                                                                                           : 0);
    for (QWidget* tool : std::initializer_list<QWidget*>{arrays_, type_, columns_})
        tool->setEnabled(!stop.arrays.isEmpty());
    showMessage(stop.arrays.isEmpty()     ? "While debugging, this shows shared and global arrays, with what the warp "
                                            "reads in blue and what it writes in amber."
                : stop.elements.isEmpty() ? "This block is not running at this moment, so it has no shared memory."
                                          : QString());
    const std::optional<qint64> kept =
        shownArray_ == array.name ? model_->elementAt(grid_->currentIndex()) : std::nullopt;
    if (std::exchange(shownArray_, array.name) != array.name)
        type_->setCurrentIndex(static_cast<int>(array.type));
    const qint64 ownColumns =
        array.shape.size() > 1 ? array.shape.last() : std::min<qint64>(array.shape.value(0, 1), threadsPerWarp);
    model_->show(stop, array, static_cast<ElementType>(type_->currentIndex()),
                 columns_->value() > 0 ? columns_->value() : std::clamp<qint64>(ownColumns, 1, 1 << 14),
                 debugging.watched());
    std::optional<qint64> accessed;
    for (const ElementAccess& access : stop.accesses)
        if (access.element.array == array.name && access.place.thread == stop.place.thread)
            accessed = access.element.index;
    const std::optional<qint64> wanted = debugging.view().element ? debugging.view().element : kept;
    if (wanted)
        grid_->setCurrentIndex(model_->cellOf(*wanted));
    grid_->scrollTo(
        model_->cellOf(debugging.view().element.value_or(accessed.value_or(kept.value_or(stop.firstElement)))));
}

} // namespace warpdesk
