#include "ui/panels/buffer_panel.h"

#include "core/launch/npy.h"
#include "ui/panels/buffer_model.h"
#include "ui/panels/buffer_plot.h"
#include "ui/panels/combo_boxes.h"
#include "ui/panels/form_fields.h"
#include "ui/panels/heat_map.h"
#include "ui/panels/layouts.h"
#include "ui/panels/optional_spin_box.h"
#include "ui/panels/save_dialog.h"
#include "ui/theme/theme.h"
#include "ui/workspace/runner.h"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include <cmath>

namespace warpdesk {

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
    row->setContentsMargins(4, 3, 4, 3);
    row->setSpacing(4);
    row->addWidget(new QLabel("Columns"));
    row->addWidget(columns_);
    row->addWidget(element_, 1);
    auto* content = new QWidget;
    stack(*content, {views_}, views_)->addLayout(row);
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
    connect(element_, &QLineEdit::textEdited, this, [this, &runner] {
        views_->setCurrentWidget(table_);
        if (const RunBuffer* buffer = runner.buffer())
            showTable(buffer->array, true);
    });
    connect(&runner, &Runner::changed, this, [this, saveAs, &runner] {
        saveAs->setEnabled(runner.buffer() != nullptr);
        scheduleRefresh();
    });
    connect(views_, &QTabWidget::currentChanged, this, &BufferPanel::scheduleRefresh);
    connect(columns_, &QSpinBox::valueChanged, this, &BufferPanel::scheduleRefresh);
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
    const QModelIndex place = model_->show(array, columns, element_->text().toLongLong());
    table_->horizontalHeader()->setStretchLastSection(columns == 1);
    table_->horizontalHeader()->setVisible(columns > 1);
    if (goesToElement) {
        table_->setCurrentIndex(place);
        table_->scrollTo(place, QAbstractItemView::PositionAtCenter);
    }
}

void BufferPanel::draw(const Array& array) {
    const qint64 columns = columnsFor(array, true);
    drawnBytes_ = array.bytes;
    if (std::exchange(drawn_, {drawnBytes_.constData(), views_->currentIndex(), columns, theme().isDark}) == drawn_)
        return;
    drawing_.start([this, array, columns, isPlot = views_->currentWidget() == plot_](const LatestJob::Context& job) {
        if (isPlot)
            job.deliver([this, outline = outlineOf(array)] { plot_->plot(outline); });
        else
            job.deliver([this, heat = HeatImage::of(array, columns)] { heatMap_->setImage(heat); });
    });
}

void BufferPanel::refresh() {
    const Runner& runner = *workspace().runner;
    const RunBuffer* buffer = runner.buffer();
    QStringList titles;
    for (const RunBuffer& one : buffer != nullptr ? runner.selected()->buffers : QList<RunBuffer>())
        titles.append(fill("%1  %2[%3]", one.name, one.array.type, one.array.count()));
    setEntries(*picker_, titles);
    picker_->setEnabled(buffer != nullptr);
    showMessage(buffer != nullptr ? QString()
                : runner.selected() != nullptr
                    ? "The last run gave no buffers."
                    : "After a run (F5), its buffers appear here as a table, a plot and a heat map.");
    const Array array = buffer != nullptr ? buffer->array : Array();
    showTable(array, false);
    if (buffer == nullptr || views_->currentWidget() != table_)
        draw(array);
    const bool isCut = buffer != nullptr && views_->currentWidget() == table_ && !model_->isWhole();
    const QString staleness = buffer != nullptr ? runner.staleness() : QString();
    showNotice(staleness.isEmpty() && isCut ? "One part is shown. Go to an element for another." : staleness);
    if (buffer != nullptr)
        picker_->setCurrentIndex(static_cast<int>(buffer - runner.selected()->buffers.constData()));
}

} // namespace warpdesk
