#include "ui/shell/manual_window.h"

#include "ui/theme/theme.h"

#include <QEvent>
#include <QRegularExpression>
#include <QShortcut>
#include <QTextBlock>
#include <QTextTable>

namespace warpdesk {
namespace {

constexpr int pictureWidth = 760;

/// Qt's Markdown gives a heading no anchor. This is the one that the links in the docs assume.
void anchorHeading(const QTextBlock& heading) {
    static const QRegularExpression dropped(R"([^\w -])");
    QTextCharFormat format;
    format.setAnchor(true);
    format.setAnchorNames({heading.text().toLower().remove(dropped).replace(' ', '-')});
    QTextCursor cursor(heading);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    cursor.mergeCharFormat(format);
}

void styleBlock(const QTextBlock& block) {
    QTextBlockFormat format = block.blockFormat();
    if (format.headingLevel() > 0) {
        anchorHeading(block);
        format.setTopMargin(18);
        format.setBottomMargin(6);
    }
    if (format.hasProperty(QTextFormat::BlockCodeFence)) {
        format.setBackground(theme().currentLine);
        format.setNonBreakableLines(false);
    }
    QTextCursor(block).setBlockFormat(format);
}

void styleTable(QTextTable& table) {
    QTextTableFormat format = table.format();
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(4);
    table.setFormat(format);
    for (int row = 0; row < table.rows(); row += 2) {
        for (int column = 0; column < table.columns(); ++column) {
            QTextTableCell cell = table.cellAt(row, column);
            QTextCharFormat shaded = cell.format();
            shaded.setBackground(theme().currentLine);
            cell.setFormat(shaded);
        }
    }
}

} // namespace

void ManualWindow::open(QWidget& owner, const QString& page) {
    auto* manual = owner.findChild<ManualWindow*>();
    if (manual == nullptr)
        manual = new ManualWindow(owner);
    manual->show();
    manual->setSource(QUrl("qrc:/manual/" + page));
    manual->raise();
    manual->activateWindow();
}

ManualWindow::ManualWindow(QWidget& owner) : QTextBrowser(&owner) {
    setWindowFlag(Qt::Window);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Warpdesk Manual");
    setAccessibleName("Manual");
    resize(pictureWidth + 60, owner.height() * 9 / 10);
    document()->setDocumentMargin(16);
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& page) {
        stylePage();
        scrollToAnchor(page.fragment());
    });
    new QShortcut(QKeySequence::Cancel, this, this, &QWidget::close);
}

QVariant ManualWindow::loadResource(int type, const QUrl& name) {
    QVariant bytes = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource)
        return bytes;
    QImage picture = QImage::fromData(bytes.toByteArray())
                         .scaledToWidth(qRound(pictureWidth * devicePixelRatio()), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatio());
    return picture;
}

void ManualWindow::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        stylePage();
}

void ManualWindow::stylePage() {
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        styleBlock(block);
    for (QTextFrame* frame : document()->rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table);
}

} // namespace warpdesk
