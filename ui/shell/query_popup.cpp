#include "ui/shell/query_popup.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace warpdesk {

QueryPopup::QueryPopup(QMainWindow& window, const QString& queryName, const QString& listName, int columns)
    : QFrame(&window), window_(window), query_(new QLineEdit), list_(new QTreeWidget) {
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    query_->setAccessibleName(queryName);
    list_->setAccessibleName(listName);
    list_->setColumnCount(columns);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(query_);
    layout->addWidget(list_);
    hide();
    query_->installEventFilter(this);
    connect(query_, &QLineEdit::textChanged, this, &QueryPopup::filter);
    connect(list_, &QTreeWidget::clicked, this, &QueryPopup::takeSelected);
}

void QueryPopup::popUp(const QString& text) {
    if (isHidden())
        focusBefore_ = QApplication::focusWidget();
    query_->setText(text);
    show();
    raise();
    filter();
    window_.activateWindow();
    query_->setFocus();
}

void QueryPopup::fitToRows() {
    list_->setCurrentItem(list_->topLevelItem(0));
    constexpr int rowsInSight = 12;
    list_->setFixedHeight((list_->sizeHintForRow(0) * std::min(list_->topLevelItemCount(), rowsInSight)) +
                          (2 * list_->frameWidth()));
    layout()->activate();
    resize(std::min(window_.width(), fontMetrics().averageCharWidth() * 100), sizeHint().height());
    move((window_.width() - width()) / 2, window_.menuBar()->height());
}

void QueryPopup::leave() {
    if (focusBefore_)
        focusBefore_->setFocus();
    hide();
}

bool QueryPopup::eventFilter(QObject*, QEvent* event) {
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
        takeSelected();
    return true;
}

} // namespace warpdesk
