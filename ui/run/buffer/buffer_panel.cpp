#include "ui/run/buffer/buffer_panel.h"

#include "core/launch/data/npy.h"
#include "ui/run/buffer/buffer_model.h"
#include "ui/run/buffer/buffer_plot.h"
#include "ui/run/buffer/heat_map.h"
#include "ui/run/buffer/mismatch_bar.h"
#include "ui/theme/icons.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/optional_spin_box.h"
#include "ui/widgets/save_dialog.h"
#include "ui/workspace/assign_if_changed.h"
#include "ui/workspace/debugging.h"
#include "ui/workspace/runner.h"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include <cmath>

namespace warpdesk {
namespace {

QList<Verification> verificationsOf(const Run& run, const RunBuffer& buffer) {
    QList<Verification> own = run.verifications;
    own.removeIf([&](const Verification& one) { return one.argument != buffer.argument; });
    return own;
}

bool hasMismatch(const Run& run, const RunBuffer& buffer) {
    return std::ranges::any_of(verificationsOf(run, buffer),
                               [](const Verification& one) { return !one.comparison.matches(); });
}

/// Selects a buffer with a mismatch, unless one is selected, so that the user sees it after a run.
void selectWrongBuffer(Runner& runner) {
    const Run* run = runner.selected();
    if (runner.buffer() == nullptr || hasMismatch(*run, *runner.buffer()))
        return;
    const auto wrong =
        std::ranges::find_if(run->buffers, [run](const RunBuffer& one) { return hasMismatch(*run, one); });
    if (wrong != run->buffers.end())
        runner.selectBuffer(wrong->argument);
}

} // namespace

BufferPanel::BufferPanel(Workspace& workspace)
    : Panel(workspace), picker_(new QComboBox), views_(new QTabWidget), columns_(makeOptionalSpinBox(1 << 24)),
      element_(makeField("Go to element", "Go to element")), model_(new BufferModel(this)), table_(new QTableView),
      plot_(new BufferPlot), heatMap_(new HeatMap) {
    Runner& runner = *workspace.runner;
    picker_->setAccessibleName("Buffer");
    picker_->setPlaceholderText("No buffer");
    makeCompact(*picker_);
    auto* saveAs = new QAction("Save the &Buffer…", this);
    saveAs->setIconText("Save…");
    saveAs->setEnabled(false);
    addAction(saveAs);
    addTool(picker_, 1);
    addTool(makeActionButton(saveAs));
    QAction* next = addStepAction(Step::Next);
    mismatches_ = new MismatchBar(addStepAction(Step::Previous), next);

    table_->setAccessibleName("Elements of the buffer");
    table_->setModel(model_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table_->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-0.000000000"));
    views_->setAccessibleName("View of the buffer");
    views_->setDocumentMode(true);
    views_->addTab(table_, "Table");
    views_->addTab(plot_, "Plot");
    views_->addTab(heatMap_, "Heat Map");
    columns_->setAccessibleName("Columns");
    columns_->setSpecialValueText("auto");
    columns_->setKeyboardTracking(false);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(gap, gap / 2, gap, gap / 2);
    row->setSpacing(gap);
    row->addWidget(new QLabel("Columns"));
    row->addWidget(columns_);
    row->addWidget(element_, 1);
    row->addWidget(makeActionButton(addHistoryAction()));
    auto* content = new QWidget;
    stack(*content, {mismatches_, views_}, views_)->addLayout(row);
    setContent(content);

    connect(picker_, &QComboBox::activated, this, [&runner](int index) {
        if (const Run* run = runner.selected())
            runner.selectBuffer(run->buffers.value(index).argument);
    });
    connect(saveAs, &QAction::triggered, this, [this, &runner] {
        const QString suggestion =
            fill("%1/%2.npy", this->workspace().launches->folderForResults(), runner.buffer()->name);
        if (const QString path = askWhereToSave(*this, "Save the Buffer", suggestion, {"NumPy arrays (*.npy)"});
            !path.isEmpty())
            save(path);
    });
    connect(element_, &QLineEdit::textEdited, this, [this](const QString& text) {
        views_->setCurrentWidget(table_);
        goTo(text.toLongLong());
    });
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, &runner](const QModelIndex& place) {
                if (const auto element = model_->elementAt(place); element && runner.buffer() != nullptr) {
                    current_ = element;
                    showCurrent(runner.buffer()->array);
                }
            });
    connect(&runner, &Runner::bufferChanged, this, [this, saveAs, &runner] {
        saveAs->setEnabled(runner.buffer() != nullptr);
        followRunner();
    });
    connect(&runner, &Runner::stalenessChanged, this, &BufferPanel::scheduleRefresh);
    connect(&runner, &Runner::finished, this, [&runner] { selectWrongBuffer(runner); });
    connect(mismatches_, &MismatchBar::referenceChosen, this, &BufferPanel::followRunner);
    connect(views_, &QTabWidget::currentChanged, this, &BufferPanel::scheduleRefresh);
    connect(columns_, &QSpinBox::valueChanged, this, &BufferPanel::scheduleRefresh);
}

QAction* BufferPanel::addStepAction(Step step) {
    const bool isNext = step == Step::Next;
    auto* action = new QAction(icon(isNext ? "down" : "up"), isNext ? "&Next Mismatch" : "Pre&vious Mismatch", this);
    action->setShortcut(QKeySequence(isNext ? "F4" : "Shift+F4"));
    action->setToolTip(fill("%1 (%2)", action->iconText(), action->shortcut().toString()));
    action->setEnabled(false);
    connect(action, &QAction::triggered, this, [this, step] { stepToMismatch(step); });
    addAction(action);
    steps_.append(action);
    return action;
}

QAction* BufferPanel::addHistoryAction() {
    history_ = new QAction("Who &Wrote This?", this);
    history_->setShortcut(QKeySequence("Ctrl+Shift+W"));
    history_->setToolTip("Debug the writes to the selected element, or else to the first that is wrong, NaN or "
                         "infinite (Ctrl+Shift+W, or a double click)");
    history_->setEnabled(false);
    addAction(history_);
    connect(history_, &QAction::triggered, this, &BufferPanel::showWrites);
    connect(table_, &QAbstractItemView::doubleClicked, history_, &QAction::trigger);
    return history_;
}

void BufferPanel::showWrites() {
    const RunBuffer& buffer = *workspace().runner->buffer();
    const Comparison comparison = mismatches_->comparison();
    const qint64 element = current_                ? *current_
                           : !comparison.matches() ? comparison.firstMismatch
                                                   : firstNonFinite(buffer.array).value_or(0);
    goTo(element);
    workspace().debugging->showWrites({buffer.number, element}, true);
}

void BufferPanel::followRunner() {
    // This cannot wait for a refresh, as the steps work while the panel is hidden.
    const Runner& runner = *workspace().runner;
    const RunBuffer* buffer = runner.buffer();
    mismatches_->setVerifications(buffer != nullptr ? verificationsOf(*runner.selected(), *buffer)
                                                    : QList<Verification>());
    for (QAction* step : std::as_const(steps_))
        step->setEnabled(!mismatches_->comparison().matches());
    history_->setEnabled(buffer != nullptr);
    const int argument = buffer != nullptr ? buffer->argument : -1;
    if (assignIfChanged(currentIsOf_, argument) || buffer == nullptr || current_ >= buffer->array.count()) {
        current_.reset();
        element_->clear();
        table_->selectionModel()->clear();
    }
    scheduleRefresh();
}

void BufferPanel::stepToMismatch(Step step) {
    const Comparison comparison = mismatches_->comparison();
    // The steps wrap round at both ends.
    const qint64 first = comparison.firstMismatch;
    const qint64 last = comparison.mismatchUpTo(comparison.count).value_or(first);
    const qint64 element = step == Step::Next ? comparison.mismatchFrom(current_.value_or(-1) + 1).value_or(first)
                                              : comparison.mismatchUpTo(current_.value_or(0) - 1).value_or(last);
    reveal();
    element_->setText(toString(element));
    goTo(element);
}

void BufferPanel::goTo(qint64 element) {
    const RunBuffer* buffer = workspace().runner->buffer();
    if (buffer == nullptr || buffer->array.count() == 0)
        return;
    current_ = std::clamp<qint64>(element, 0, buffer->array.count() - 1);
    showTable(buffer->array, true);
    showCurrent(buffer->array);
}

void BufferPanel::save(const QString& path) {
    const RunBuffer* buffer = workspace().runner->buffer();
    if (buffer == nullptr)
        return;
    saving_.start([this, path, array = buffer->array](const LatestJob::Context& job) {
        if (const Result<> saved = writeNpy(path, array); !saved)
            job.deliver([this, error = saved.error()] { Q_EMIT workspace().documents.failed(error); });
    });
}

qint64 BufferPanel::columnsFor(const Array& array, bool isPicture) const {
    if (columns_->value() > 0)
        return columns_->value();
    if (array.shape.size() > 1)
        return std::max<qint64>(array.shape.last(), 1);
    if (!isPicture)
        return 1;
    // A square, or else the power of two that comes closest to one.
    const auto side = std::max<qint64>(std::llround(std::sqrt(array.count())), 1);
    return side * side == array.count() ? side : static_cast<qint64>(std::bit_ceil(static_cast<quint64>(side)));
}

void BufferPanel::showTable(const Array& array, bool goesToElement) {
    const qint64 columns = columnsFor(array, false);
    const Comparison comparison = mismatches_->comparison();
    QHeaderView& header = *table_->horizontalHeader();
    // Set the mode before the model changes, or a matrix's columns would be squeezed into the view for good.
    header.setSectionResizeMode(columns == 1 ? QHeaderView::Stretch : QHeaderView::Interactive);
    const QModelIndex place = model_->show(array, columns, current_.value_or(0), comparison);
    header.setVisible(model_->columnCount({}) > 1);
    if (goesToElement) {
        table_->setCurrentIndex(place);
        table_->scrollTo(place, QAbstractItemView::PositionAtCenter);
        if (comparison.count > 0)
            table_->scrollTo(place.siblingAtColumn(place.column() + 1));
    }
}

void BufferPanel::showCurrent(const Array& array) {
    mismatches_->showResult(array, current_);
    heatMap_->setCurrent(current_);
    plot_->setCurrent(current_ ? std::optional(plottedPlaceOf(array, mismatches_->comparison(), *current_))
                               : std::nullopt);
}

void BufferPanel::draw(const Array& array) {
    const qint64 columns = columnsFor(array, true);
    const Comparison comparison = mismatches_->comparison();
    drawnBytes_ = array.bytes;
    drawnComparison_ = comparison;
    if (!assignIfChanged(drawn_, {drawnBytes_.constData(), comparison.reference.bytes.constData(),
                                  comparison.mismatchBits.bits(), views_->currentIndex(), columns, theme().isDark}))
        return;
    const bool isPlot = views_->currentWidget() == plot_;
    drawing_.start([this, array, comparison, columns, isPlot](const LatestJob::Context& job) {
        if (isPlot)
            job.deliver([this, outline = outlineOf(array), expected = outlineOf(comparison.reference),
                         marks = mismatchMarksOf(array, comparison)] { plot_->plot(outline, expected, marks); });
        else
            job.deliver([this, heat = HeatImage::of(array, columns, comparison)] { heatMap_->setImage(heat); });
    });
}

void BufferPanel::refresh() {
    const Runner& runner = *workspace().runner;
    const RunBuffer* buffer = runner.buffer();
    QStringList titles;
    for (const RunBuffer& one : buffer != nullptr ? runner.selected()->buffers : QList<RunBuffer>())
        titles.append(fill("%1  %2[%3]%4", one.name, one.array.type, one.array.count(),
                           hasMismatch(*runner.selected(), one) ? " (differs)" : ""));
    setEntries(*picker_, titles);
    picker_->setEnabled(buffer != nullptr);
    showMessage(buffer != nullptr ? QString()
                : runner.selected() != nullptr
                    ? "The last run gave no buffers."
                    : "After a run (F5), its buffers appear here as a table, a plot and a heat map.");
    const Array array = buffer != nullptr ? buffer->array : Array();
    showTable(array, false);
    showCurrent(array);
    if (buffer == nullptr || views_->currentWidget() != table_)
        draw(array);
    const bool isCut = buffer != nullptr && views_->currentWidget() == table_ && !model_->isWhole();
    const QString staleness = buffer != nullptr ? runner.staleness() : QString();
    showNotice(staleness.isEmpty() && isCut ? "One part is shown. Go to an element for another." : staleness);
    if (buffer != nullptr)
        picker_->setCurrentIndex(static_cast<int>(buffer - runner.selected()->buffers.constData()));
}

} // namespace warpdesk
