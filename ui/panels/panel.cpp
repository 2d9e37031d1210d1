#include "ui/panels/panel.h"

#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QStackedWidget>
#include <QTreeWidget>

namespace warpdesk {

Panel::Panel(Workspace& workspace)
    : workspace_(workspace), tools_(new QHBoxLayout), notice_(plainLabel()), message_(plainLabel({}, true)),
      pages_(new QStackedWidget) {
    notice_->setMargin(3);
    notice_->setWordWrap(false);
    notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    notice_->setAutoFillBackground(true);
    notice_->hide();
    message_->setAlignment(Qt::AlignCenter);
    message_->setMargin(16);
    message_->setAutoFillBackground(true);
    message_->setBackgroundRole(QPalette::Base);
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pages_->addWidget(message_);
    tools_->setSpacing(4);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(tools_);
    layout->addWidget(pages_, 1);
    // Below the content, so that its coming and going moves no line.
    layout->addWidget(notice_);

    refreshTimer_.setSingleShot(true);
    connect(&refreshTimer_, &QTimer::timeout, this, [this] {
        if (isVisible() && std::exchange(needsRefresh_, false))
            refresh();
    });
}

QString Panel::message() const {
    return pages_->currentWidget() == message_ ? message_->text() : QString();
}

QString Panel::notice() const {
    return notice_->text();
}

void Panel::addTool(QWidget* tool, int stretch) {
    tools_->setContentsMargins(4, 3, 4, 3);
    tools_->addWidget(tool, stretch);
}

void Panel::setContent(QWidget* content) {
    pages_->setCurrentIndex(pages_->addWidget(content));
}

void Panel::showMessage(const QString& text) {
    message_->setText(text);
    pages_->setCurrentIndex(text.isEmpty() ? 1 : 0);
}

void Panel::showNotice(const QString& text) {
    QPalette colours;
    colours.setColor(QPalette::Window, theme().tint(theme().warning, 0.16F));
    notice_->setPalette(colours);
    notice_->setText(text);
    notice_->setToolTip(plainToolTip(text));
    notice_->setVisible(!text.isEmpty());
}

void Panel::showStateOf(const Snapshot& snapshot) {
    showNotice(workspace_.builder.isStale(snapshot) ? "Stale: from an earlier build"
               : snapshot && snapshot->isPreview    ? "Preview by " + snapshot->translatedBy
                                                    : QString());
}

void Panel::scheduleRefresh() {
    needsRefresh_ = true;
    refreshTimer_.start(0);
}

void Panel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refreshTimer_.start(0);
}

void Panel::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        scheduleRefresh();
}

QTreeWidget* makeTable(const QStringList& columns) {
    auto* table = new QTreeWidget;
    table->setHeaderLabels(columns);
    table->setAccessibleName(columns.join(", "));
    table->setFrameShape(QFrame::NoFrame);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    table->header()->setResizeContentsPrecision(100);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table
        ->addAction("Copy", QKeySequence::Copy, table,
                    [table] {
                        QString text;
                        for (const QTreeWidgetItem* item : table->selectedItems())
                            for (int column = 0; column < table->columnCount(); ++column)
                                text += item->text(column) + (column + 1 < table->columnCount() ? '\t' : '\n');
                        QApplication::clipboard()->setText(text);
                    })
        ->setShortcutContext(Qt::WidgetShortcut);
    return table;
}

} // namespace warpdesk
