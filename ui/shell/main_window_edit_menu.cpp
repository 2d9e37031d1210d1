#include "ui/assist/code_commands.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/line_comments.h"
#include "ui/editor/source_editor.h"
#include "ui/editor/typing_aid.h"
#include "ui/files/search_panel.h"
#include "ui/layout/desk.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/main_window.h"
#include "ui/shell/settings_dialog.h"
#include "ui/toolbar/run_bar.h"

#include <QMenuBar>

namespace warpdesk {
namespace {

void addCodeCommands(QMenu& menu, Workspace& workspace, EditorArea& editors, SearchPanel* search,
                     CommandPalette* palette) {
    auto* commands = new CodeCommands(workspace, [&editors] { return editors.currentEditor(); }, editors);
    commands->addTo(menu);
    QObject::connect(search, &SearchPanel::aboutToJump, commands, &CodeCommands::rememberPlace);
    QObject::connect(commands, &CodeCommands::referencesFound, search,
                     [search](const QString& name, const SymbolUses::References& found) {
                         search->reveal();
                         search->showReferences(name, found.files, found.caveat);
                     });
    QObject::connect(commands, &CodeCommands::outlineRequested, palette,
                     [palette, &editors] { palette->start("@", editors.viewInUse()); });
    QObject::connect(palette, &CommandPalette::outlineWanted, commands, [commands, palette] {
        commands->readOutline(std::bind_front(&CommandPalette::showOutline, palette));
    });
    QObject::connect(palette, &CommandPalette::symbolChosen, commands, &CodeCommands::goToSymbol);
}

} // namespace

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu("&Edit");
    const auto add = [&](const char* title, const QList<QKeySequence>& keys,
                         const std::function<void(CodeView&)>& command) {
        QAction* action = menu->addAction(title, this, [this, command] {
            if (CodeView* view = editors_->viewInUse())
                command(*view);
        });
        action->setShortcuts(keys);
    };
    const auto aid = [](void (TypingAid::*command)()) {
        return [command](CodeView& view) {
            if (auto* found = view.findChild<TypingAid*>())
                (found->*command)();
        };
    };
    FindBar& find = editors_->findBar();
    const auto step = [&find](int direction) {
        return [&find, direction](CodeView& view) {
            find.setView(&view);
            find.step(direction);
        };
    };
    add("&Undo", {QKeySequence::Undo}, &CodeView::undo);
    add("&Redo", {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")}, &CodeView::redo);
    menu->addSeparator();
    add("Cu&t", {QKeySequence::Cut}, &CodeView::cut);
    add("&Copy", {QKeySequence::Copy}, &CodeView::copy);
    add("&Paste", {QKeySequence::Paste}, &CodeView::paste);
    add("Select &All", {QKeySequence::SelectAll}, [](CodeView& view) { view.selectAll(); });
    menu->addSeparator();
    add("&Find…", {QKeySequence::Find}, [&find](CodeView& view) { find.start(view, false); });
    add("Find &Next", {QKeySequence("F3")}, step(1));
    add("Find Pre&vious", {QKeySequence("Shift+F3")}, step(-1));
    add("R&eplace…", {QKeySequence("Ctrl+H")}, [&find](CodeView& view) { find.start(view, true); });
    menu->addAction("Find &in Files…", QKeySequence("Ctrl+Shift+F"), this, [this] {
        const CodeView* view = editors_->viewInUse();
        auto* search = findChild<SearchPanel*>();
        const QString selected = view != nullptr ? view->selectedText() : QString();
        search->reveal();
        search->start(selected);
    });
    add("&Go to Line…", {QKeySequence("Ctrl+G"), QKeySequence("Ctrl+L")},
        [this](CodeView& view) { palette_->start(":", &view); });
    menu->addSeparator();
    add("Toggle Co&mment", {QKeySequence("Ctrl+/")}, toggleLineComments);
    add("&Duplicate Line", {QKeySequence("Ctrl+D")},
        [](CodeView& view) { view.send(CodeView::SCI_SELECTIONDUPLICATE); });
    add("C&omplete Word", {QKeySequence("Ctrl+Space")}, aid(&TypingAid::complete));
    add("Show Ca&ll Tip", {QKeySequence("Ctrl+Shift+Space")}, aid(&TypingAid::showCallTip));
    addCodeCommands(*menu, workspace_, *editors_, findChild<SearchPanel*>(), palette_);
    menu->addSeparator();
    menu->addAction("&Settings…", QKeySequence("Ctrl+Alt+S"), this, [this] {
        auto* dialog = new SettingsDialog(settings_, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
}

void MainWindow::fillSourceMenu(SourceEditor& editor, QMenu& menu) {
    const Document& document = editor.document();
    if (runBar_->runAction().isEnabled() && !workspace_.inspection.kernelName().isEmpty())
        menu.addAction(&runBar_->runAction());
    if (workspace_.builder.target().latest && document.language() == Language::Cuda)
        menu.addAction("Show This Line's Code", &desk_->panel("sass"), &Panel::reveal);
    menu.addActions(breakpointActions_);
    menu.addAction("Toggle Comment", &editor, [&editor] { toggleLineComments(editor); });
}

} // namespace warpdesk
