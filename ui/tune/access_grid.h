#pragma once

#include "core/advice/access_picture.h"

#include <QWidget>

namespace warpdesk {

/// Draws a request: a column for each bank or word, a row for each pass or line, and in each cell the lanes that use
/// it.
class AccessGrid : public QWidget {
    Q_OBJECT
public:
    AccessGrid();
    void setPicture(const AccessPicture& picture, bool isShared);
    [[nodiscard]] const AccessPicture& picture() const { return picture_; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Row -1 has the titles.
    [[nodiscard]] QRect cellAt(qsizetype row, int word) const;
    [[nodiscard]] QString tipAt(QPoint point) const;

    AccessPicture picture_;
    bool isShared_ = false;
    int titleWidth_ = 0;
};

} // namespace warpdesk
