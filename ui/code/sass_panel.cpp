#include "ui/code/sass_panel.h"

#include "core/base/demangle.h"
#include "core/inspect/sass/waits.h"
#include "ui/code/source_entry.h"
#include "ui/editor/profile_heat.h"
#include "ui/editor/sass_gauges.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/workspace/profiler.h"

#include <QMenu>

namespace warpdesk {

SassPanel::SassPanel(Workspace& workspace)
    : Panel(workspace), view_(new CodeView(Syntax::Sass)), summary_(clippedLabel({}, true)), hottest_(new QToolButton),
      peak_(new QToolButton), schedules_(new QAction("Show the Sc&hedule Beside the SASS", this)),
      schedule_(clippedLabel({}, true)), reallocation_(plainLabel({}, true)) {
    view_->setAccessibleName("SASS");
    reallocation_->setMargin(gap);
    reallocation_->setMinimumWidth(1);
    schedule_->setObjectName("schedule");
    schedule_->setMargin(gap);
    setContent(makeStack({view_, schedule_, reallocation_}, view_));
    peak_->setObjectName("peak");
    peak_->setIcon(icon("peak"));
    peak_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    peak_->setAutoRaise(true);
    peak_->setToolTip("Go to the instruction with the most live registers");
    hottest_->setText("Hot loop");
    hottest_->setAutoRaise(true);
    hottest_->setToolTip(
        "Go to the loop in which the last run executed most, or else the largest innermost one (Ctrl+Alt+H)");
    addTool(makeToolTitle("SASS"));
    addTool(summary_, 1);
    addTool(hottest_);
    addTool(peak_);

    connect(hottest_, &QToolButton::clicked, this, &SassPanel::goToHottestLoop);
    connect(peak_, &QToolButton::clicked, this, &SassPanel::goToPeak);
    connect(view_, &CodeView::contextMenuOpening, this, [this](QMenu& menu) {
        addSourceEntry(menu, this->workspace(), sourceOf(view_->cursorLine()));
        addAwaitedEntries(menu);
        if (listing_.peakLine > 0)
            menu.addAction("Go to the Register Peak", this, &SassPanel::goToPeak);
        if (hottestLoopLine() > 0)
            menu.addAction("Go to the Hottest Loop", this, &SassPanel::goToHottestLoop);
        menu.addAction(schedules_);
    });
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &SassPanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::disassemblingChanged, this, &SassPanel::scheduleRefresh);
    const auto refill = addPart([this] { fillListing(); });
    connect(&workspace.inspection, &Inspection::sassChanged, this, refill);
    connect(&workspace.inspection, &Inspection::showsWholeModuleChanged, this, refill);
    connect(&workspace.inspection, &Inspection::selectedKernelChanged, this, [refill, &workspace] {
        if (!workspace.inspection.showsWholeModule())
            refill();
    });
    schedules_->setCheckable(true);
    addAction(schedules_);
    connect(schedules_, &QAction::toggled, this, [this](bool isShown) {
        const std::function<QString(int)> scheduleOf = [this](int line) {
            const SassLine* sass = listing_.at(line);
            return sass != nullptr && sass->schedule ? scheduleCode(*sass->schedule) : QString();
        };
        view_->setSchedules(isShown ? scheduleOf : nullptr);
    });
    const auto recount = addPart([this] { showCounts(); });
    connect(workspace.profiler.get(), &Profiler::countersChanged, this, recount);
    connect(view_, &CodeView::loaded, this, recount);
    connect(view_, &CodeView::cursorLineChanged, this, &SassPanel::publishFocus);
    connect(view_, &CodeView::cursorLineChanged, this, &SassPanel::showSchedule);
    view_->followFocus(workspace.inspection, [this] { return linesInFocus(); });
}

void SassPanel::goToPeak() {
    refreshNow();
    if (listing_.peakLine > 0)
        view_->goToLine(listing_.peakLine);
}

void SassPanel::goToHottestLoop() {
    refreshNow();
    if (const int line = hottestLoopLine(); line > 0)
        view_->goToLine(line);
}

int SassPanel::kernelLine() const {
    const SassFunction* function = workspace().inspection.selectedSass();
    return function != nullptr && shown_ == workspace().inspection.sass() ? listing_.firstLines.value(function->name)
                                                                          : 0;
}

int SassPanel::hottestLoopLine() const {
    const QList<Loop> loops =
        kernelLine() > 0 ? shown_->loops.value(workspace().inspection.selectedSass()->name) : QList<Loop>();
    if (loops.isEmpty())
        return 0;
    const qsizetype hottest = hottestLoop(loops, workspace().profiler->executions().byLine);
    // The run may have reached no loop.
    const qsizetype chosen = hottest >= 0 ? hottest : hottestLoop(loops, {});
    return chosen >= 0 ? kernelLine() + loops[chosen].head : 0;
}

/// Counters belong on the listing if they are of the same instructions, whichever build or report they came from.
void SassPanel::showCounts() {
    const HardwareCounters* counters = workspace().profiler->counters();
    QHash<std::pair<QString, int>, int> lineAt;
    for (int line = 1; counters != nullptr && line <= listing_.rows.size(); ++line)
        if (const SassLine* sass = listing_.at(line); sass != nullptr && sass->kind == SassLine::Kind::Instruction)
            lineAt.insert({listing_.rows.at(line - 1).function->name, sass->address}, line);
    QMap<int, CountedLine> sampled;
    for (int line = 0;
         const CountedInstruction& one : counters != nullptr ? counters->instructions : QList<CountedInstruction>()) {
        const SassLine* sass = listing_.at(lineAt.value({one.function, one.address}));
        if (sass != nullptr ? sass->opcode() != SassLine{.text = one.text}.opcode() : one.counters.instructions > 0) {
            sampled.clear();
            break;
        }
        // A warp that has exited is sampled in the padding behind the code, which is not listed.
        line = lineAt.value({one.function, one.address}, line);
        if (one.stalls.total() > 0) {
            sampled[line].counters += one.counters;
            sampled[line].stalls += one.stalls;
        }
    }
    qint64 most = 0;
    for (const CountedLine& one : std::as_const(sampled))
        most = std::max(most, one.stalls.total());
    const qint64 all = sampled.isEmpty() ? 0 : counters->stalls().total();
    QMap<int, LineHeat> heat;
    for (const auto& [line, one] : sampled.asKeyValueRange())
        heat.insert(line, measuredHeat(one.counters, one.stalls, most, all));
    view_->showHeat(heat, "time", "Each instruction's share of the samples of warps, by Nsight Compute.");
}

QString SassPanel::whyEmpty() const {
    const Snapshot good = workspace().builder.target().good;
    const auto& sass = workspace().inspection.sass();
    if (workspace().inspection.isDisassembling())
        return "Disassembling…";
    if (good && good->isPreview)
        return "The machine code follows with nvcc's result.";
    if (sass && sass->problem)
        return sass->problem->text();
    if (!good)
        return "The machine code appears here once the source builds.";
    return good->cubin.isEmpty() ? "This build has no machine code." : "This build has no kernel.";
}

QList<const SassFunction*> SassPanel::functionsToShow() const {
    const Inspection& inspection = workspace().inspection;
    const auto& sass = inspection.sass();
    QList<const SassFunction*> functions;
    if (sass && (inspection.showsWholeModule() || sass->of->kernels.isEmpty())) {
        for (const SassFunction& function : sass->code.functions)
            functions.append(&function);
    } else if (const SassFunction* selected = inspection.selectedSass()) {
        functions = sass->code.withCallees(*selected);
    }
    return functions;
}

void SassPanel::refresh() {
    showSchedule();
    showMessage(hasFunctions_ ? QString() : whyEmpty());
    showStateOf(hasFunctions_ ? shown_->of : Snapshot());
    hottest_->setEnabled(hottestLoopLine() > 0);
    peak_->setEnabled(listing_.peakLine > 0);
    peak_->setText(listing_.peakLine > 0 ? fill("Peak %1", listing_.peakRegisters) : "Peak");
    reallocation_->setText(reallocationNote());
    reallocation_->setVisible(!reallocation_->text().isEmpty());
}

QString SassPanel::reallocationNote() const {
    const Inspection& inspection = workspace().inspection;
    const QString counts = inspection.reallocatedRegisters();
    const Kernel* kernel = shown_ ? inspection.kernelIn(shown_->of) : nullptr;
    if (counts.isEmpty() || kernel == nullptr || !kernel->resources)
        return {};
    return fill("Each thread starts with %1 registers, and setmaxnreg changes that to %2. So the peak can exceed %1.",
                kernel->resources->registers, counts);
}

void SassPanel::fillListing() {
    const QList<const SassFunction*> functions = functionsToShow();
    shown_ = workspace().inspection.sass();
    hasFunctions_ = !functions.isEmpty();
    view_->setBands(nullptr);
    listing_ = shown_ ? listSass(functions, shown_->spillLines) : SassListing();
    summary_->setText(functions.isEmpty() ? QString()
                                          : fill("%1 for %2", counted(listing_.instructions, "instruction"),
                                                 shown_->of->assembledFor.value_or(Architecture())));
    view_->setGauges(gaugesOf(listing_));
    view_->setBranches(listing_.branches);
    view_->setWholeNames(listing_.wholeNames);
    view_->showListing(functions.isEmpty() ? QString() : shown_->of->file + '\n' + demangle(functions.first()->name),
                       listing_.text);
    if (shown_ && !shown_->of->sources.isEmpty())
        view_->setBands([this](int line) {
            const auto source = sourceOf(line);
            return source ? std::optional(source->line) : std::nullopt;
        });
}

void SassPanel::showSchedule() {
    const SassListing::Row row = listing_.rows.value(view_->cursorLine() - 1);
    schedule_->setText(row.line ? describeSchedule(row.index, *row.function) : QString());
    schedule_->setToolTip(plainToolTip(schedule_->text()));
    QList<int> awaited = row.line ? awaitedBy(row.index, *row.function) : QList<int>();
    for (int& index : awaited)
        index += view_->cursorLine() - row.index;
    view_->showAwaited(awaited);
}

void SassPanel::addAwaitedEntries(QMenu& menu) {
    constexpr qsizetype mostEntries = 20;
    const int line = view_->cursorLine();
    const SassListing::Row row = listing_.rows.value(line - 1);
    const QList<int> awaited = row.line ? awaitedBy(row.index, *row.function) : QList<int>();
    if (awaited.isEmpty())
        return;
    QMenu* entries = menu.addMenu("Go to What It Waits For");
    for (const int index : awaited.mid(0, mostEntries))
        entries->addAction(plainTitle(row.function->lines[index].text), this,
                           [this, target = line - row.index + index] { view_->goToLine(target); });
}

std::optional<SourceLine> SassPanel::sourceOf(int line) const {
    const SassLine* sass = listing_.at(line);
    return sass != nullptr ? ownLine(*shown_->of.build, sass->origin, sass->ptxLine) : std::nullopt;
}

void SassPanel::publishFocus(int line) {
    const SassListing::Row row = listing_.rows.value(line - 1);
    const bool isOfKernel = row.function == workspace().inspection.selectedSass();
    if (row.line)
        workspace().inspection.setFocus(
            {Focus::Pane::Sass, sourceOf(line), row.line->ptxLine, {}, isOfKernel ? QList{row.index} : QList<int>()});
}

QList<int> SassPanel::linesInFocus() const {
    const Focus& focus = workspace().inspection.focus();
    const Snapshot ptx = workspace().builder.target().withPtx;
    const auto linesWhere = [this](const auto& belongs) {
        QList<int> lines;
        for (int line = 1; line <= listing_.rows.size(); ++line)
            if (const SassLine* sass = listing_.at(line); sass != nullptr && belongs(*sass))
                lines.append(line);
        return lines;
    };
    QList<int> lines;
    if (shown_ && ptx && workspace().inspection.focusAppliesTo(shown_->of) && focus.from != Focus::Pane::Sass) {
        for (const int index : kernelLine() > 0 ? focus.sassLines : QList<int>())
            lines.append(kernelLine() + index);
        const QList<int> ptxLines = focus.ptxLine > 0 ? QList{focus.ptxLine} : focus.ptxLines;
        if (lines.isEmpty() && !ptxLines.isEmpty() && ptx->module == shown_->of->module)
            lines =
                linesWhere([&](const SassLine& sass) { return std::ranges::binary_search(ptxLines, sass.ptxLine); });
        // ptxas merges many PTX instructions into their neighbours. For those, fall back on the source line.
        if (lines.isEmpty() && focus.source)
            lines = linesWhere([&](const SassLine& sass) { return sass.origin.contains(*focus.source); });
    }
    return lines;
}

} // namespace warpdesk
