#pragma once

#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace warpdesk {

/// Draws a bar behind the text of a cell whose user data is a share from 0 to 1.
class ShareBars : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (const QVariant share = index.data(Qt::UserRole); share.isValid()) {
            QRectF bar = option.rect.adjusted(4, 2, -2, -2);
            bar.setWidth(std::max(1.0, bar.width() * std::min(share.toDouble(), 1.0)));
            painter->fillRect(bar, theme().tint(theme().accent, index.parent().isValid() ? 0.18F : 0.36F));
        }
        QStyledItemDelegate::paint(painter, option, index);
    }
};

} // namespace warpdesk
