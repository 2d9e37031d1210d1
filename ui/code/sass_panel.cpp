#include "ui/code/sass_panel.h"

#include "core/base/demangle.h"
#include "core/inspect/sass/waits.h"
#include "ui/code/source_entry.h"
#include "ui/editor/sass_gauges.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"

#include <QMenu>

namespace warpdesk {

SassPanel::SassPanel(Workspace& workspace)
    : Panel(workspace), view_(new CodeView(Syntax::Sass)), summary_(clippedLabel({}, true)), mainLoop_(new QToolButton),
      peak_(new QToolButton), schedule_(clippedLabel({}, true)), reallocation_(plainLabel({}, true)) {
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
    mainLoop_->setText("Main loop");
    mainLoop_->setAutoRaise(true);
    mainLoop_->setToolTip("Go to the largest of the innermost loops");
    addTool(makeToolTitle("SASS"));
    addTool(summary_, 1);
    addTool(mainLoop_);
    addTool(peak_);

    connect(mainLoop_, &QToolButton::clicked, this, &SassPanel::goToMainLoop);
    connect(peak_, &QToolButton::clicked, this, &SassPanel::goToPeak);
    connect(view_, &CodeView::contextMenuOpening, this, [this](QMenu& menu) {
        addSourceEntry(menu, this->workspace(), sourceOf(view_->cursorLine()));
        addAwaitedEntries(menu);
        if (listing_.peakLine > 0)
            menu.addAction("Go to the Register Peak", this, &SassPanel::goToPeak);
        if (listing_.mainLoopLine > 0)
            menu.addAction("Go to the Main Loop", this, &SassPanel::goToMainLoop);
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
    connect(view_, &CodeView::cursorLineChanged, this, &SassPanel::publishFocus);
    connect(view_, &CodeView::cursorLineChanged, this, &SassPanel::showSchedule);
    view_->followFocus(workspace.inspection, [this] { return linesInFocus(); });
}

void SassPanel::goToPeak() {
    refreshNow();
    if (listing_.peakLine > 0)
        view_->goToLine(listing_.peakLine);
}

void SassPanel::goToMainLoop() {
    refreshNow();
    if (listing_.mainLoopLine > 0)
        view_->goToLine(listing_.mainLoopLine);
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
    mainLoop_->setEnabled(listing_.mainLoopLine > 0);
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
    if (const SassLine* sass = listing_.at(line))
        workspace().inspection.setFocus({Focus::Pane::Sass, sourceOf(line), sass->ptxLine});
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
        if (focus.ptxLine > 0 && ptx->module == shown_->of->module)
            lines = linesWhere([&](const SassLine& sass) { return sass.ptxLine == focus.ptxLine; });
        // ptxas merges many PTX instructions into their neighbours. For those, fall back on the source line.
        if (lines.isEmpty() && focus.source)
            lines = linesWhere([&](const SassLine& sass) { return sass.origin.contains(*focus.source); });
    }
    return lines;
}

} // namespace warpdesk
