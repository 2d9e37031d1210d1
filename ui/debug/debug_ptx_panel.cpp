#include "ui/debug/debug_ptx_panel.h"

#include "ui/editor/code_view.h"
#include "ui/workspace/debugging.h"

namespace warpdesk {

DebugPtxPanel::DebugPtxPanel(Workspace& workspace) : Panel(workspace), view_(new CodeView(Syntax::Ptx)) {
    Debugging& debugging = *workspace.debugging;
    view_->setAccessibleName("PTX under the debugger");
    view_->enableDebugMarks();
    setContent(view_);
    connect(view_, &CodeView::breakpointClicked, this,
            [this, &debugging](int line) { debugging.changeBreakpoint({{}, moduleLine(line)}); });
    connect(view_, &CodeView::loaded, this, &DebugPtxPanel::showMarks);
    for (const auto signal : {&Debugging::stopChanged, &Debugging::breakpointsChanged})
        connect(&debugging, signal, this, &DebugPtxPanel::scheduleRefresh);
}

std::optional<int> DebugPtxPanel::focusedLine() const {
    return view_->hasFocus() ? std::optional(moduleLine(view_->cursorLine())) : std::nullopt;
}

int DebugPtxPanel::moduleLine(int line) const {
    return line >= 1 && line <= std::ssize(moduleLines_) ? moduleLines_[static_cast<std::size_t>(line) - 1] : 0;
}

int DebugPtxPanel::viewLine(int moduleLine) const {
    return static_cast<int>(std::ranges::lower_bound(moduleLines_, moduleLine) - moduleLines_.begin()) + 1;
}

void DebugPtxPanel::refresh() {
    const std::shared_ptr<const Build> build = workspace().debugging->build();
    showMessage(build ? QString() : "While debugging, this shows the PTX that is run. It takes breakpoints too.");
    if (std::exchange(listed_, build) == build || !build)
        return showMarks();
    job_.start([this, build](const LatestJob::Context& job) {
        job.deliver([this, listing = listPtx(build->program(), {})] {
            moduleLines_ = listing.moduleLines;
            view_->setContent(listing.text);
            showMarks();
        });
    });
}

void DebugPtxPanel::showMarks() {
    const Debugging& debugging = *workspace().debugging;
    QList<std::pair<int, bool>> marks;
    for (const Breakpoint& breakpoint : debugging.breakpoints())
        if (breakpoint.at.file.isEmpty())
            marks.append({viewLine(breakpoint.at.line), !breakpoint.condition.isEmpty()});
    view_->showBreakpoints(marks);
    const int line =
        debugging.stop() != nullptr && debugging.stop()->ptxLine > 0 ? viewLine(debugging.stop()->ptxLine) : 0;
    if (line > 0 && line != view_->stopLine())
        view_->goToLine(line);
    view_->showStop(line, {});
}

} // namespace warpdesk
