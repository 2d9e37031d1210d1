#include "ui/debug/threads_panel.h"

#include "ui/debug/debug_words.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/workspace/debugging.h"

#include <QHeaderView>
#include <QSpinBox>
#include <QTableWidget>

namespace warpdesk {

ThreadsPanel::ThreadsPanel(Workspace& workspace) : Panel(workspace), map_(new QTableWidget(0, threadsPerWarp + 1)) {
    Debugging& debugging = *workspace.debugging;
    addTool(new QLabel("Block"));
    for (std::size_t axis = 0; axis < block_.size(); ++axis) {
        QSpinBox* box = block_[axis] = new QSpinBox;
        box->setAccessibleName(fill("Block's %1", QString(QChar("xyz"[axis]))));
        box->setKeyboardTracking(false);
        addTool(box);
        connect(box, &QSpinBox::valueChanged, this, [this, &debugging] {
            if (const DebugStop* stop = debugging.stop())
                debugging.goToBlock(
                    (((qint64{block_[2]->value()} * stop->grid.y) + block_[1]->value()) * stop->grid.x) +
                    block_[0]->value());
        });
    }
    addTool(new QWidget, 1);

    map_->setAccessibleName("Threads of the block");
    map_->setFrameShape(QFrame::NoFrame);
    map_->setTabKeyNavigation(false);
    map_->setWordWrap(false);
    map_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    map_->setSelectionMode(QAbstractItemView::SingleSelection);
    map_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);
    map_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    map_->verticalHeader()->setHighlightSections(false);
    QHeaderView& lanes = *map_->horizontalHeader();
    lanes.setMinimumSectionSize(1);
    lanes.setDefaultSectionSize(fontMetrics().height() * 5 / 9);
    lanes.setStretchLastSection(true);
    lanes.hide();
    setContent(map_);
    connect(map_, &QTableWidget::currentCellChanged, this, [&debugging](int warp, int lane) {
        const int thread = (warp * threadsPerWarp) + (lane % threadsPerWarp);
        if (const DebugStop* stop = debugging.stop(); stop != nullptr && warp >= 0 && thread < stop->block.volume())
            debugging.lookAt(thread);
    });
    connect(&debugging, &Debugging::stopChanged, this, &ThreadsPanel::scheduleRefresh);
}

void ThreadsPanel::refresh() {
    const DebugStop* stop = workspace().debugging->stop();
    const Dim3 grid = stop != nullptr ? stop->grid : Dim3();
    const std::array extents{grid.x, grid.y, grid.z};
    for (std::size_t axis = 0; axis < block_.size(); ++axis) {
        const QSignalBlocker quiet(block_[axis]);
        block_[axis]->setMaximum(extents[axis] - 1);
        block_[axis]->setValue(static_cast<int>(coordinatesOf(stop != nullptr ? stop->place.block : 0, grid)[axis]));
        block_[axis]->setVisible(axis == 0 || extents[axis] > 1);
        block_[axis]->setEnabled(stop != nullptr);
    }
    showMessage(stop == nullptr          ? "While debugging, this shows where each warp and lane of the block is."
                : stop->groups.isEmpty() ? "This block is not running at this moment."
                                         : QString());
    if (stop == nullptr)
        return;
    const QSignalBlocker quiet(map_);
    map_->clearContents();
    QPalette palette = this->palette();
    palette.setColor(QPalette::Highlight, theme().text);
    palette.setColor(QPalette::HighlightedText, theme().base);
    map_->setPalette(palette);
    map_->setRowCount(static_cast<int>((stop->block.volume() + threadsPerWarp - 1) / threadsPerWarp));
    for (int warp = 0; warp < map_->rowCount(); ++warp)
        fillWarp(warp, *stop);
    map_->setCurrentCell(stop->place.thread / threadsPerWarp, stop->place.thread % threadsPerWarp);
}

void ThreadsPanel::fillWarp(int warp, const DebugStop& stop) {
    const Theme& colours = theme();
    const QString ownFile = stop.frames.value(stop.frame).at.file;
    QStringList places;
    for (const LaneGroup& group : stop.groups) {
        if (group.warp != warp)
            continue;
        const QString line =
            group.at.file == ownFile && !ownFile.isEmpty() ? fill("line %1", group.at.line) : codeLineWords(group.at);
        places.append(group.wait.isEmpty() ? line : fill("%1, waits %2", line, group.wait));
        const QColor colour = colours.bandMarks[static_cast<std::size_t>(group.at.line) % colours.bandMarks.size()];
        for (int lane = 0; lane < threadsPerWarp; ++lane) {
            if ((group.lanes >> lane & 1) == 0)
                continue;
            auto* cell = new QTableWidgetItem;
            cell->setBackground(
                QBrush(colours.tint(colour, 0.7F), group.wait.isEmpty() ? Qt::SolidPattern : Qt::Dense4Pattern));
            const QString words =
                fill("Thread %1: %2", coordinateWords((warp * threadsPerWarp) + lane, stop.block), places.last());
            cell->setToolTip(plainToolTip(words));
            cell->setData(Qt::AccessibleTextRole, words);
            map_->setItem(warp, lane, cell);
        }
    }
    places.removeDuplicates();
    auto* where =
        new QTableWidgetItem(places.isEmpty() ? "exited" : (places.size() > 1 ? "diverged: " : "") + places.join("; "));
    where->setToolTip(plainToolTip(where->text()));
    map_->setItem(warp, threadsPerWarp, where);
    map_->setVerticalHeaderItem(warp, new QTableWidgetItem(fill("Warp %1", warp)));
}

} // namespace warpdesk
