#include "ui/code/flow_panel.h"

#include "core/inspect/flow/ptx_flow.h"
#include "core/inspect/sass/sass_flow.h"
#include "ui/code/block_list.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/figure_row.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/table.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/runner.h"

#include <QComboBox>
#include <QSplitter>

#include <numeric>

namespace warpdesk {
namespace {

enum LoopColumn { LoopPlaceColumn, LoopSizeColumn, LoopSpillsColumn, LoopShareColumn };

/// "k.cu:12" or "k.cu:12–15", for the lines in the file of the first.
QString rangeOf(QList<std::optional<SourceLine>> sources) {
    sources.removeAll(std::nullopt);
    if (sources.isEmpty())
        return {};
    const QString file = sources.first()->file;
    sources.removeIf([&](const auto& source) { return source->file != file; });
    const auto [first, last] = std::ranges::minmax(sources, {}, [](const auto& source) { return source->line; });
    return shortPlace(file, first->line) + (last->line > first->line ? fill("–%1", last->line) : QString());
}

} // namespace

FlowPanel::FlowPanel(Workspace& workspace)
    : Panel(workspace), form_(new QComboBox), origin_(clippedLabel({}, true)),
      loopTable_(makeTable({"Loop", "Size", "Spills", "Executed"})), graph_(new BlockList) {
    form_->setAccessibleName("Whose flow to show");
    form_->addItems({"SASS", "PTX"});
    addTool(makeToolTitle("Flow"));
    addTool(form_);
    addTool(origin_, 1);
    loopTable_->setAccessibleName("Loops");
    loopTable_->headerItem()->setToolTip(LoopSizeColumn, "Instructions, with those of the loops inside it");
    loopTable_->headerItem()->setToolTip(LoopShareColumn, "Its share of the instructions that the last run executed");
    alignRight(*loopTable_->headerItem(), LoopSizeColumn, LoopShareColumn);
    stretchColumn(*loopTable_, LoopPlaceColumn);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(loopTable_);
    splitter->addWidget(graph_);
    splitter->setSizes({3500, 6500});
    setContent(splitter);

    onRowChosen(*loopTable_, [this](const QTreeWidgetItem& row) {
        const Loop& loop = loops_.at(loopTable_->indexOfTopLevelItem(const_cast<QTreeWidgetItem*>(&row)));
        publish(loop.lines, loop.backBranch);
    });
    connect(graph_, &QListWidget::currentRowChanged, this, [this](int row) {
        const FlowBlock block = blocks_.value(row);
        QList<int> lines(block.endLine - block.firstLine);
        std::iota(lines.begin(), lines.end(), block.firstLine);
        if (!lines.isEmpty())
            publish(lines, lines.last());
    });
    const auto refill = addPart([this] { fillViews(); });
    connect(form_, &QComboBox::activated, this, refill);
    connect(&workspace.inspection, &Inspection::sassChanged, this, refill);
    connect(&workspace.inspection, &Inspection::resultsChanged, this, refill);
    connect(workspace.runner.get(), &Runner::selectedChanged, this, refill);
    connect(&workspace.inspection, &Inspection::focusChanged, this, &FlowPanel::scheduleRefresh);
}

FlowPanel::Code FlowPanel::sassCode() const {
    const SassFunction* function = workspace().inspection.selectedSass();
    if (function == nullptr)
        return {};
    const SassState& sass = *workspace().inspection.sass();
    const Executions executions = workspace().profiler->executions();
    Code code{sass.of,
              false,
              flowOf(*function),
              {},
              {},
              executions.byLine,
              executions.isMeasured,
              sass.spillLines.value(function->name)};
    for (const SassLine& line : function->lines) {
        code.sources.append(line.kind == SassLine::Kind::Label ? std::nullopt
                                                               : ownLine(*sass.of.build, line.origin, line.ptxLine));
        code.ptxLines.append(line.ptxLine);
    }
    return code;
}

FlowPanel::Code FlowPanel::ptxCode() const {
    const Snapshot built = workspace().builder.target().withPtx;
    const Kernel* kernel = workspace().inspection.kernelIn(built);
    for (const ptx::Function* entry :
         kernel != nullptr ? built->module->entries() : decltype(built->module->entries())()) {
        if (built->module->string(entry->name) != kernel->name)
            continue;
        const PtxFlow read = flowOf(*built->module, *entry);
        Code code{built, true, read.flow, {}, read.moduleLines};
        for (const int line : read.moduleLines)
            code.sources.append(ownLine(*built.build, built.sources->originOf(line), line));
        if (const Run* run = workspace().runner->selected(); run != nullptr && run->geometry)
            code.executions = executionsOf(read.moduleLines, *built.build, *run).byLine;
        return code;
    }
    return {};
}

void FlowPanel::fillViews() {
    code_ = form_->currentIndex() == 0 ? sassCode() : ptxCode();
    loops_ = loopsOf(code_.flow);
    blocks_ = flowGraphOf(code_.flow);
    origin_->setText(code_.executions.isEmpty() ? QString()
                     : code_.isMeasured         ? "Measured"
                     : code_.isPtx              ? "Counted by the emulator"
                                                : "Estimated from the emulator");
    listLoops();
    listBlocks();
}

void FlowPanel::listLoops() {
    const auto all =
        static_cast<double>(std::accumulate(code_.executions.cbegin(), code_.executions.cend(), qint64{0}));
    const qsizetype hottest = hottestLoop(loops_, code_.executions);
    loopTable_->clear();
    for (qsizetype index = 0; const Loop& loop : std::as_const(loops_)) {
        const char* kind = index++ == hottest ? (all > 0 ? "Hottest" : "Main loop") : loop.isWait ? "Wait" : "Loop";
        const std::optional<SourceLine>& place = code_.sources.at(loop.backBranch);
        auto* row = new FigureRow(loopTable_);
        row->setText(LoopPlaceColumn, QString(qsizetype{4} * (loop.depth - 1), ' ') + kind +
                                          (place ? " at " + shortPlace(place->file, place->line) : QString()));
        row->setFigure(LoopSizeColumn, static_cast<double>(loop.lines.size()));
        row->setFigure(LoopSpillsColumn, static_cast<double>(std::ranges::count_if(
                                             code_.spills, [&](int line) { return loop.holds(line); })));
        if (all > 0)
            row->setFigure(LoopShareColumn, 0, percentText(static_cast<double>(loop.totalOf(code_.executions)) / all));
    }
    loopTable_->setColumnHidden(LoopSpillsColumn, code_.spills.isEmpty());
    loopTable_->setColumnHidden(LoopShareColumn, all == 0);
    loopTable_->setVisible(!loops_.isEmpty());
    loopTable_->setCurrentItem(loopTable_->topLevelItem(static_cast<int>(hottest)));
}

void FlowPanel::listBlocks() {
    QList<BlockList::Block> boxes;
    for (const FlowBlock& block : std::as_const(blocks_)) {
        const qsizetype length = block.endLine - block.firstLine;
        const qint64 instructions =
            std::ranges::count_if(code_.flow.sliced(block.firstLine, length), &FlowLine::isInstruction);
        const QString range = rangeOf(code_.sources.sliced(block.firstLine, length));
        BlockList::Block box{counted(instructions, "instruction") + (range.isEmpty() ? range : ", " + range)};
        box.depth = static_cast<int>(
            std::ranges::count_if(loops_, [&](const Loop& loop) { return loop.holds(block.endLine - 1); }));
        box.successors = block.successors;
        if (!code_.executions.isEmpty()) {
            const qint64 runs = std::ranges::max(code_.executions.sliced(block.firstLine, length));
            box.figure = fill("%1×", runs);
            box.heat = static_cast<double>(runs * instructions);
        }
        boxes.append(box);
    }
    // Nothing leads to the padding behind a function's end.
    const auto isPadding = [&](int last) {
        return !blocks_.at(last).isEntry &&
               std::ranges::count(blocks_.at(last).predecessors, last) == blocks_.at(last).predecessors.size();
    };
    while (!boxes.isEmpty() && isPadding(static_cast<int>(boxes.size()) - 1))
        boxes.removeLast();
    const double hottest = boxes.isEmpty() ? 0 : std::ranges::max(boxes, {}, &BlockList::Block::heat).heat;
    for (BlockList::Block& box : boxes)
        box.heat /= std::max(hottest, 1.0);
    graph_->setBlocks(boxes);
}

void FlowPanel::refresh() {
    showMessage(code_.flow.isEmpty() ? fill("Once a kernel has its %1, its loops and the ways through it appear here.",
                                            form_->currentText())
                                     : QString());
    showStateOf(code_.of);
    followFocus();
}

void FlowPanel::publish(const QList<int>& lines, int namingLine) {
    Focus focus{Focus::Pane::Flow, code_.sources.at(namingLine)};
    for (const int line : lines)
        if (code_.ptxLines.at(line) > 0)
            focus.ptxLines.append(code_.ptxLines.at(line));
    std::ranges::sort(focus.ptxLines);
    focus.sassLines = code_.isPtx ? QList<int>() : lines;
    workspace().inspection.setFocus(focus);
}

void FlowPanel::followFocus() {
    const Focus& focus = workspace().inspection.focus();
    if (!workspace().inspection.focusAppliesTo(code_.of))
        return;
    qsizetype line = code_.isPtx ? -1 : focus.sassLines.value(0, -1);
    if (line < 0 && std::max(focus.ptxLine, focus.ptxLines.value(0)) > 0)
        line = code_.ptxLines.indexOf(std::max(focus.ptxLine, focus.ptxLines.value(0)));
    if (line < 0 && focus.source)
        line = code_.sources.indexOf(focus.source);
    const auto block = std::ranges::upper_bound(std::as_const(blocks_), line, {}, &FlowBlock::endLine);
    const QSignalBlocker quiet(graph_);
    graph_->setCurrentRow(line < 0 ? -1 : static_cast<int>(block - blocks_.cbegin()));
    graph_->viewport()->update();
}

} // namespace warpdesk
