#include "ui/tune/access_grid.h"

#include "ui/theme/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace warpdesk {

AccessGrid::AccessGrid() {
    setAccessibleName("Picture of the access");
    setFont(scaledFont(0.75));
}

void AccessGrid::setPicture(const AccessPicture& picture, bool isShared) {
    picture_ = picture;
    isShared_ = isShared;
    titleWidth_ = fontMetrics().horizontalAdvance("Sector");
    for (const AccessPicture::Row& row : picture.rows)
        titleWidth_ = std::max(titleWidth_, fontMetrics().horizontalAdvance(row.title));
    titleWidth_ += 6;
    setAccessibleDescription(picture.headline + ". " + picture.detail);
    setMinimumSize(titleWidth_ + AccessPicture::wordsPerRow * (fontMetrics().horizontalAdvance("00") + 1),
                   cellAt(picture.rows.size(), 0).top());
    update();
}

QRect AccessGrid::cellAt(qsizetype row, int word) const {
    const int side = (width() - titleWidth_) / AccessPicture::wordsPerRow;
    const int rowHeight = fontMetrics().height() + 1;
    return {titleWidth_ + word * side, static_cast<int>(row + 1) * rowHeight, side - 1, rowHeight - 1};
}

QString AccessGrid::tipAt(QPoint point) const {
    for (qsizetype row = 0; row < picture_.rows.size(); ++row)
        for (int word = 0; const QList<int>& lanes : picture_.rows[row].lanes) {
            if (cellAt(row, word).contains(point) && !lanes.isEmpty())
                return fill("%1, %2 %3: %4", picture_.rows[row].title, isShared_ ? "bank" : "word", word,
                            describeLanes(lanes));
            ++word;
        }
    return {};
}

bool AccessGrid::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
    return true;
}

void AccessGrid::paintEvent(QPaintEvent*) {
    constexpr int sector = AccessPicture::wordsPerSector;
    const Theme& colours = theme();
    QPainter painter(this);
    const auto writeTitle = [&](qsizetype row, const QString& title) {
        painter.setPen(colours.dimText);
        painter.drawText(QRect(0, cellAt(row, 0).top(), titleWidth_ - 4, cellAt(row, 0).height()),
                         Qt::AlignRight | Qt::AlignVCenter, title);
    };
    writeTitle(-1, isShared_ ? "Bank" : "Sector");
    for (int word = 0; word < AccessPicture::wordsPerRow; word += isShared_ ? 1 : sector)
        painter.drawText(cellAt(-1, word), Qt::AlignCenter, toString(isShared_ ? word : word / sector));
    for (qsizetype index = 0; const AccessPicture::Row& row : std::as_const(picture_.rows)) {
        writeTitle(index, row.title);
        painter.setPen(colours.text);
        for (int word = 0; const QList<int>& lanes : row.lanes) {
            const auto neighbours =
                std::span(row.lanes).subspan(static_cast<std::size_t>(word / sector) * sector, sector);
            const bool isFetchedInVain = !isShared_ && !std::ranges::all_of(neighbours, &QList<int>::isEmpty);
            painter.fillRect(cellAt(index, word),
                             !lanes.isEmpty()  ? colours.tint(row.isExtra ? colours.warning : colours.accent, 0.4F)
                             : isFetchedInVain ? colours.tint(colours.warning, 0.22F)
                                               : colours.tint(colours.border, 0.35F));
            if (!lanes.isEmpty())
                painter.drawText(cellAt(index, word), Qt::AlignCenter,
                                 lanes.size() > 1 ? "+" : toString(lanes.first()));
            ++word;
        }
        ++index;
    }
}

} // namespace warpdesk
