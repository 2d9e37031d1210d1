#include "ui/shell/editor_area.h"

#include "ui/code/binary_view.h"
#include "ui/editor/debug_marks.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/profile_heat.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/document_notices.h"
#include "ui/shell/notice.h"
#include "ui/shell/source_notice.h"
#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/layouts.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QPointer>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace warpdesk {

EditorArea::EditorArea(Workspace& workspace, Projects& projects, QWidget* welcome)
    : workspace_(workspace), projects_(projects), error_(new Notice(Severity::Error, "Error")), findBar_(new FindBar),
      tabs_(new QTabWidget), pages_(new QStackedWidget) {
    error_->addButton("D&ismiss", [this] {
        error_->setText({});
        focusCurrent();
    });
    auto* notices = new DocumentNotices(workspace, projects);
    auto* source = new SourceNotice(workspace);
    tabs_->tabBar()->setAccessibleName("Open files");
    tabs_->setDocumentMode(true);
    tabs_->setMovable(true);
    tabs_->tabBar()->setContextMenuPolicy(Qt::CustomContextMenu);
    pages_->addWidget(welcome);
    pages_->addWidget(tabs_);
    stack(*this, {error_, notices, pages_, source, findBar_}, pages_);

    Documents& documents = workspace.documents;
    connect(notices, &DocumentNotices::answered, this, &EditorArea::focusCurrent);
    connect(source, &SourceNotice::answered, this, &EditorArea::focusCurrent);
    connect(&documents, &Documents::failed, this, &EditorArea::showError);
    connect(&workspace.machine, &Machine::failed, this, &EditorArea::showError);
    connect(&documents, &Documents::tabAdded, this, &EditorArea::addTab);
    connect(&documents, &Documents::closing, this, [this](Document* document) { delete views_.take(document); });
    connect(&documents, &Documents::currentChanged, this, &EditorArea::showCurrent);
    connect(&projects, &Projects::changed, this, &EditorArea::retitle);
    connect(tabs_->tabBar(), &QWidget::customContextMenuRequested, this, &EditorArea::showTabMenu);
    connect(tabs_->tabBar(), &QTabBar::tabMoved, &documents, &Documents::move);
    connect(&documents, &Documents::lineRequested, this, [this](Document* document, int line) {
        if (auto* editor = qobject_cast<SourceEditor*>(views_.value(document))) {
            editor->goToLine(line);
            editor->setFocus();
        }
    });
    connect(tabs_, &QTabWidget::currentChanged, this, [this] {
        if (Document* document = views_.key(tabs_->currentWidget()))
            workspace_.documents.setCurrent(document);
    });
}

SourceEditor* EditorArea::currentEditor() const {
    return qobject_cast<SourceEditor*>(views_.value(workspace_.documents.current()));
}

CodeView* EditorArea::viewInUse() const {
    QWidget* focused = QApplication::focusWidget();
    if (auto* view = qobject_cast<CodeView*>(focused))
        return view;
    if (findBar_->isAncestorOf(focused) && findBar_->view() != nullptr)
        return findBar_->view();
    const QWidget* page = views_.value(workspace_.documents.current());
    return page == nullptr || currentEditor() != nullptr ? currentEditor() : page->findChild<CodeView*>();
}

void EditorArea::focusCurrent() {
    if (QWidget* view = views_.value(workspace_.documents.current()))
        view->setFocus();
}

void EditorArea::showCurrent() {
    QWidget* view = views_.value(workspace_.documents.current());
    pages_->setCurrentIndex(view != nullptr ? 1 : 0);
    if (view != nullptr)
        tabs_->setCurrentWidget(view);
    focusCurrent();
    findBar_->setView(viewInUse());
    Q_EMIT placeChanged();
}

void EditorArea::showError(const Error& error) {
    error_->setText(error.text());
}

QString EditorArea::error() const {
    return error_->text();
}

void EditorArea::showNextTab(int step) {
    if (tabs_->count() > 0)
        tabs_->setCurrentIndex((tabs_->currentIndex() + step + tabs_->count()) % tabs_->count());
}

void EditorArea::addTab(Document* document) {
    QWidget* view = nullptr;
    if (document->kind() == Document::Kind::Binary) {
        view = new BinaryView(document->path(), workspace_);
    } else {
        auto* editor = new SourceEditor(*document, workspace_);
        connect(document, &Document::placeChanged, this, &EditorArea::placeChanged);
        connect(editor, &CodeView::contextMenuOpening, this,
                [this, editor](QMenu& menu) { Q_EMIT sourceMenuOpening(*editor, menu); });
        followProfile(*editor, workspace_);
        followDebugging(*editor, *workspace_.debugging);
        view = editor;
    }
    views_.insert(document, view);
    auto* close = new QToolButton;
    close->setIcon(icon("close", &Theme::dimText));
    close->setAutoRaise(true);
    close->setFixedSize(18, 18);
    close->setFocusPolicy(Qt::NoFocus);
    close->setAccessibleName("Close");
    tabs_->tabBar()->setTabButton(tabs_->addTab(view, {}), QTabBar::RightSide, close);
    retitle(document);
    connect(close, &QToolButton::clicked, this, [this, document] { Q_EMIT closeRequested({document}); });
    for (const auto signal : {&Document::pathChanged, &Document::modifiedChanged})
        connect(document, signal, this, [this, document] { retitle(document); });
}

void EditorArea::showTabMenu(QPoint at) {
    const QPointer<Document> document = views_.key(tabs_->widget(tabs_->tabBar()->tabAt(at)));
    if (document == nullptr)
        return;
    // It goes with the tab's view.
    auto* menu = new QMenu(views_.value(document));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Closing deletes the view, and so must wait until the menu's own click has returned.
    const auto addClosing = [this, menu, document](const char* title, bool isOfOthers) {
        QAction* action = menu->addAction(title);
        connect(
            action, &QAction::triggered, this,
            [this, document, isOfOthers] {
                QList<Document*> chosen;
                for (int tab = 0; tab < tabs_->count(); ++tab)
                    if (Document* one = views_.key(tabs_->widget(tab)); (one != document) == isOfOthers)
                        chosen.append(one);
                Q_EMIT closeRequested(chosen);
            },
            Qt::QueuedConnection);
    };
    addClosing("Close", false);
    if (tabs_->count() > 1)
        addClosing("Close Others", true);
    if (document->kind() != Document::Kind::Untitled)
        menu->addAction("Copy Path", [path = document->path()] { QApplication::clipboard()->setText(path); });
    menu->popup(tabs_->tabBar()->mapToGlobal(at));
}

void EditorArea::retitle(Document* document) {
    const int index = tabs_->indexOf(views_.value(document));
    const QString project = projects_.linkOf(document).path;
    const bool isModified = document->isModified() || projects_.isModified(*document);
    tabs_->setTabText(index, plainTitle(document->name()) + (isModified ? " ●" : ""));
    tabs_->setTabToolTip(index, plainToolTip(document->kind() == Document::Kind::Untitled ? "Not saved yet"
                                             : project.isEmpty()                          ? document->path()
                                                                 : fill("%1\nProject: %2", document->path(), project)));
    Q_EMIT placeChanged();
}

} // namespace warpdesk
