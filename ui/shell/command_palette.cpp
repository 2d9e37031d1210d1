#include "ui/shell/command_palette.h"

#include "core/base/format.h"
#include "ui/editor/code_view.h"
#include "ui/panels/table.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace warpdesk {
namespace {

QString withoutMnemonic(QString title) {
    static const QRegularExpression mark("&(.)");
    return title.replace(mark, "\\1");
}

/// Lower is better; nothing if the entry does not fit.
std::optional<int> rankOf(const QString& query, const QString& menus, const QString& title) {
    const auto holdsWords = [&](const QString& text) {
        return std::ranges::all_of(query.split(' ', Qt::SkipEmptyParts),
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    QString initials;
    for (const QString& word : title.split(' ', Qt::SkipEmptyParts))
        initials += word.front();
    const QList<bool> fits{title.compare(query, Qt::CaseInsensitive) == 0, title.startsWith(query, Qt::CaseInsensitive),
                           holdsWords(title), holdsWords(menus + ' ' + title),
                           initials.startsWith(query, Qt::CaseInsensitive)};
    return fits.contains(true) ? std::optional(static_cast<int>(fits.indexOf(true))) : std::nullopt;
}

} // namespace

CommandPalette::CommandPalette(QMainWindow& window)
    : QFrame(&window), window_(window), query_(new QLineEdit), list_(new QTreeWidget) {
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    query_->setAccessibleName("Command");
    query_->setPlaceholderText("A command, or a colon and a line number");
    list_->setAccessibleName("Commands");
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    stretchColumn(*list_, 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(query_);
    layout->addWidget(list_);
    hide();
    query_->installEventFilter(this);
    connect(query_, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(list_, &QTreeWidget::clicked, this, &CommandPalette::runSelected);
}

void CommandPalette::start(const QString& text, CodeView* view) {
    if (isHidden()) {
        focusBefore_ = QApplication::focusWidget();
        view_ = view;
    }
    entries_.clear();
    collect(window_.menuBar()->actions(), {});
    query_->setText(text);
    show();
    raise();
    filter();
    window_.activateWindow();
    query_->setFocus();
}

void CommandPalette::collect(const QList<QAction*>& actions, const QString& menus) {
    for (QAction* action : actions) {
        if (action->isSeparator() || !action->isVisible() || !action->isEnabled())
            continue;
        const QString title = withoutMnemonic(action->text());
        if (QMenu* menu = action->menu()) {
            // Some menus fill themselves only then.
            Q_EMIT menu->aboutToShow();
            collect(menu->actions(), menus.isEmpty() ? title : menus + " ▸ " + title);
        } else {
            entries_.append({menus, title, action});
        }
    }
}

int CommandPalette::wantedLine() const {
    return view_ && query_->text().startsWith(':') ? query_->text().sliced(1).toInt() : 0;
}

void CommandPalette::filter() {
    const QString query = query_->text().simplified();
    const auto rank = [&](const Entry& entry) { return rankOf(query, entry.menus, entry.title); };
    listed_ = entries_;
    listed_.removeIf([&](const Entry& entry) { return query.startsWith(':') || !rank(entry); });
    std::ranges::stable_sort(listed_, {}, rank);
    if (listed_.isEmpty())
        listed_.append({.title = !query.startsWith(':') ? "No command fits"
                                 : !view_               ? "There is no text to move in"
                                 : wantedLine() > 0     ? fill("Go to line %1", std::min(wantedLine(), view_->lines()))
                                                        : fill("Type a line from 1 to %1", view_->lines())});
    list_->clear();
    for (const Entry& entry : std::as_const(listed_)) {
        auto* row = new QTreeWidgetItem(
            list_, {entry.title + (entry.action && entry.action->isChecked() ? " ✓" : ""), entry.menus,
                    entry.action ? entry.action->shortcut().toString(QKeySequence::NativeText) : QString()});
        row->setForeground(1, theme().dimText);
        alignRight(*row, 2, 2);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
    constexpr int rowsInSight = 12;
    list_->setFixedHeight((list_->sizeHintForRow(0) * std::min(list_->topLevelItemCount(), rowsInSight)) +
                          (2 * list_->frameWidth()));
    layout()->activate();
    resize(std::min(window_.width(), fontMetrics().averageCharWidth() * 100), sizeHint().height());
    move((window_.width() - width()) / 2, window_.menuBar()->height());
}

QStringList CommandPalette::titles() const {
    QStringList found;
    for (const Entry& entry : listed_)
        found.append(entry.title);
    return found;
}

void CommandPalette::runSelected() {
    const QPointer<QAction> action = listed_.value(list_->currentIndex().row()).action;
    if (!action && wantedLine() <= 0)
        return;
    // First, as many commands act on what has the focus.
    leave();
    if (action) {
        action->trigger();
    } else {
        view_->goToLine(std::min(wantedLine(), view_->lines()));
        view_->setFocus();
    }
}

void CommandPalette::leave() {
    if (focusBefore_)
        focusBefore_->setFocus();
    hide();
}

bool CommandPalette::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
        hide();
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    if (!moves && key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    event->accept();
    if (event->type() == QEvent::ShortcutOverride)
        return true;
    if (moves)
        QApplication::sendEvent(list_, event);
    else if (key == Qt::Key_Escape)
        leave();
    else
        runSelected();
    return true;
}

} // namespace warpdesk
