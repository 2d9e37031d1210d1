#include "ui/debug/debug_panel.h"
#include "ui/debug/debug_ptx_panel.h"
#include "ui/debug/debug_words.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/main_window.h"
#include "ui/theme/plain_text.h"
#include "ui/workspace/debugging.h"

#include <QInputDialog>
#include <QMenuBar>

namespace warpdesk {

void MainWindow::addDebugMenu() {
    QMenu* menu = menuBar()->addMenu("Deb&ug");
    Debugging& debugging = *workspace_.debugging;
    auto* panel = findChild<DebugPanel*>();
    for (QAction* action : panel->actions()) {
        if (action->text().contains("Backwards") || action->text().contains("Restart"))
            menu->addSeparator();
        menu->addAction(action);
    }
    menu->addSeparator();
    const auto cursorPlace = [this]() -> std::optional<CodeLine> {
        if (const auto line = findChild<DebugPtxPanel*>()->focusedLine())
            return CodeLine{{}, *line};
        const SourceEditor* editor = editors_->currentEditor();
        return editor != nullptr ? std::optional(CodeLine{editor->document().path(), editor->cursorLine()})
                                 : std::nullopt;
    };
    breakpointActions_.append(
        menu->addAction("&Toggle Breakpoint", QKeySequence("F9"), this, [&debugging, cursorPlace] {
            if (const auto at = cursorPlace())
                debugging.changeBreakpoint(*at);
        }));
    breakpointActions_.append(
        menu->addAction("Breakpoint with a Con&dition…", QKeySequence("Ctrl+F9"), this, [this, cursorPlace] {
            if (const auto at = cursorPlace())
                askForCondition(*at);
        }));
    menu->addAction("Remove All Brea&kpoints", &debugging, &Debugging::removeAllBreakpoints);
}

void MainWindow::askForCondition(const CodeLine& at) {
    Debugging& debugging = *workspace_.debugging;
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Breakpoint at " + codeLineWords(at));
    dialog->setLabelText(plainTitle("Stop only where this holds, as in: blockIdx.x == 3 && threadIdx.x == 0 && k > 2"));
    for (const Breakpoint& breakpoint : debugging.breakpoints())
        if (breakpoint.at == at)
            dialog->setTextValue(breakpoint.condition);
    connect(dialog, &QInputDialog::textValueSelected, &debugging,
            [&debugging, at](const QString& condition) { debugging.changeBreakpoint(at, condition); });
    dialog->open();
}

} // namespace warpdesk
