#include "ui/code/ptx_panel.h"

#include "core/base/demangle.h"
#include "core/inspect/flow/ptx_flow.h"
#include "ui/code/source_entry.h"
#include "ui/editor/code_view.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/form_fields.h"
#include "ui/workspace/assign_if_changed.h"

#include <QMenu>
#include <QToolButton>

#include <algorithm>

namespace warpdesk {
namespace {

QToolButton* menuButton(const QString& iconName, const QString& title) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setToolTip(title);
    button->setAccessibleName(title);
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    return button;
}

/// Between the lines of the listing. A large one goes without.
QList<Arrow> branchesIn(const PtxListing& listing, const ptx::Module& module) {
    const auto listedLine = [&](int moduleLine) {
        return static_cast<int>(std::ranges::lower_bound(listing.moduleLines, moduleLine) -
                                listing.moduleLines.begin()) +
               1;
    };
    QList<Arrow> arrows;
    for (const ptx::Function& function : module.functions) {
        if (listing.text.size() > CodeView::largeBytes ||
            !std::ranges::binary_search(listing.moduleLines, function.line))
            continue;
        const PtxFlow read = flowOf(module, function);
        for (const Arrow& branch : branchesOf(read.flow))
            arrows.append({listedLine(read.moduleLines[branch.from]), listedLine(read.moduleLines[branch.to])});
    }
    return inLanes(arrows);
}

} // namespace

PtxPanel::PtxPanel(Workspace& workspace)
    : Panel(workspace), view_(new CodeView(Syntax::Ptx)), summary_(clippedLabel({}, true)) {
    view_->setAccessibleName("PTX");
    setContent(view_);
    addTool(makeToolTitle("PTX"));
    addTool(summary_, 1);
    QToolButton* outline = menuButton("outline", "Outline");
    addTool(outline);
    addFilterMenu();

    connect(outline->menu(), &QMenu::aboutToShow, this, [this, outline] { fillOutline(*outline->menu()); });
    connect(view_, &CodeView::contextMenuOpening, this, [this](QMenu& menu) {
        addSourceEntry(menu, this->workspace(), sourceOf(view_->cursorLine()));
        menu.addSeparator();
        menu.addActions(actions());
    });
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &PtxPanel::scheduleRefresh);
    connect(&workspace.builder, &Builder::buildingChanged, this, &PtxPanel::scheduleRefresh);
    connect(view_, &CodeView::cursorLineChanged, this, &PtxPanel::publishFocus);
    view_->followFocus(workspace.inspection, [this] { return linesInFocus(); });
}

void PtxPanel::addFilterMenu() {
    QToolButton* button = menuButton("filter", "Filters");
    QAction* whole =
        button->menu()->addAction("Whole Module", &workspace().inspection, &Inspection::setShowsWholeModule);
    whole->setCheckable(true);
    connect(&workspace().inspection, &Inspection::showsWholeModuleChanged, whole,
            [this, whole] { whole->setChecked(workspace().inspection.showsWholeModule()); });
    for (const auto& [title, member] : {std::pair{"Hide Debug Directives", &PtxFilter::hidesDebug},
                                        {"Hide Comments", &PtxFilter::hidesComments},
                                        {"Demangle Names", &PtxFilter::demangles}}) {
        QAction* action = button->menu()->addAction(title, this, [this, flag = member](bool isOn) {
            filter_.*flag = isOn;
            requested_ = {};
            scheduleRefresh();
        });
        action->setCheckable(true);
        action->setChecked(filter_.*member);
    }
    addActions(button->menu()->actions());
    addTool(button);
}

void PtxPanel::fillOutline(QMenu& menu) {
    constexpr int maxEntries = 300;
    menu.clear();

    if (!shown_)
        return;
    const ptx::Module& module = *shown_->module;
    const auto add = [&](const char* kind, const QString& name, int line) {
        if (menu.actions().size() >= maxEntries)
            return;
        menu.addAction(fill("%1\t%2", plainTitle(shortened(plainName(name), 100)), kind), this,
                       [this, name, line, isKernel = kind == QLatin1String("kernel")] {
                           if (moduleLine(viewLine(line)) == line) {
                               view_->goToLine(viewLine(line));
                               return;
                           }
                           Inspection& inspection = workspace().inspection;
                           isKernel ? inspection.selectKernel(demangle(name)) : inspection.setShowsWholeModule(true);
                           connect(
                               view_, &CodeView::loaded, this, [this, line] { view_->goToLine(viewLine(line)); },
                               Qt::SingleShotConnection);
                       });
    };
    for (const ptx::Function& function : module.functions)
        add(function.isEntry          ? "kernel"
            : function.body.isEmpty() ? "declaration"
                                      : "function",
            module.string(function.name), function.line);
    ptx::LineCounter lines(module.text);
    for (const ptx::Variable& variable : module.variables)
        add("variable", module.string(variable.name), lines.lineAt(variable.name.begin));
    if (const qsizetype all = std::ssize(module.functions) + std::ssize(module.variables); all > maxEntries)
        menu.addAction(fill("… and %1 more; Find reaches them", all - maxEntries))->setEnabled(false);
}

void PtxPanel::refresh() {
    const Builder& builder = workspace().builder;
    const TargetState target = builder.target();
    const Snapshot snapshot = target.withPtx;
    showStateOf(snapshot);
    const auto version = snapshot ? snapshot->module->header.version : std::nullopt;
    summary_->setText(version ? fill("ISA %1 for %2", *version, snapshot->targetName()) : QString());
    if (!snapshot) {
        job_.stop();
        requested_ = {};
        shown_ = {};
        showMessage(builder.subject() == nullptr ? "The PTX of the source in front appears here."
                    : builder.isBuilding()       ? "Compiling…"
                    : !target.latest             ? "Build (Ctrl+B) to see the PTX."
                    : target.latest->ok()        ? "This device gives no PTX. NVIDIA's OpenCL driver does."
                                                 : "No PTX yet. Problems says why.");
        return;
    }
    const Kernel* kernel = workspace().inspection.kernelIn(snapshot);
    filter_.kernel = kernel == nullptr || workspace().inspection.showsWholeModule() ? QString() : kernel->name;
    if (!assignIfChanged(requested_, {snapshot->module, filter_.kernel})) {
        if (shown_ && shown_->module == snapshot->module)
            shown_ = snapshot;
        view_->markFocus();
        return;
    }
    job_.start([this, snapshot, filter = filter_](const LatestJob::Context& job) {
        auto listing = std::make_shared<const PtxListing>(listPtx(*snapshot->module, filter));
        job.deliver([this, snapshot, listing, branches = branchesIn(*listing, *snapshot->module)] {
            view_->setBranches(branches);
            display(snapshot, listing);
        });
    });
}

void PtxPanel::display(const Snapshot& snapshot, const std::shared_ptr<const PtxListing>& listing) {
    shown_ = snapshot;
    listing_ = listing;
    showMessage({});
    view_->setBands(nullptr);
    view_->setWholeNames(listing->wholeNames);
    view_->showListing(snapshot->file + '\n' + demangle(filter_.kernel), listing->text);
    if (languageOf(snapshot->file) != Language::OpenCl && !snapshot->sources.isEmpty())
        view_->setBands([this, snapshot](int line) {
            const auto own = firstOwnLine(snapshot.sources->originOf(moduleLine(line)), snapshot->sources);
            return own ? std::optional(own->line) : std::nullopt;
        });
}

int PtxPanel::moduleLine(int line) const {
    return listing_ && line >= 1 && line <= std::ssize(listing_->moduleLines)
               ? listing_->moduleLines[static_cast<std::size_t>(line) - 1]
               : 0;
}

int PtxPanel::viewLine(int moduleLine) const {
    return static_cast<int>(std::ranges::lower_bound(listing_->moduleLines, moduleLine) -
                            listing_->moduleLines.begin()) +
           1;
}

std::optional<SourceLine> PtxPanel::sourceOf(int line) const {
    const int ptxLine = moduleLine(line);
    return shown_ ? ownLine(*shown_.build, shown_.sources->originOf(ptxLine), ptxLine) : std::nullopt;
}

void PtxPanel::publishFocus(int line) {
    if (shown_)
        workspace().inspection.setFocus({Focus::Pane::Ptx, sourceOf(line), moduleLine(line)});
}

QList<int> PtxPanel::linesInFocus() const {
    const Focus& focus = workspace().inspection.focus();
    QList<int> lines;
    if (workspace().inspection.focusAppliesTo(shown_) && focus.from != Focus::Pane::Ptx) {
        // SASS may still be that of the build before, whose PTX lines are not these.
        const auto& sass = workspace().inspection.sass();
        const bool linesAgree = (focus.sassLines.isEmpty() && focus.from != Focus::Pane::Sass) ||
                                (sass && sass->of->module == shown_->module);
        for (const int wanted : focus.ptxLine > 0 && linesAgree           ? QList{focus.ptxLine}
                                : !focus.ptxLines.isEmpty() && linesAgree ? focus.ptxLines
                                : focus.source                            ? shown_.sources->ptxLinesOf(*focus.source)
                                                                          : QList<int>())
            if (const int line = viewLine(wanted); moduleLine(line) == wanted && !lines.endsWith(line))
                lines.append(line);
    }
    return lines;
}

} // namespace warpdesk
