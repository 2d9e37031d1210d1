#pragma once

#include "ui/shell/query_popup.h"

namespace warpdesk {

class CodeView;

/// Runs any entry of the window's menus by a few typed letters, and goes to a line after a colon.
class CommandPalette : public QueryPopup {
    Q_OBJECT
public:
    explicit CommandPalette(QMainWindow& window);

    /// `view` is where a line number leads, and may be null.
    void start(const QString& text, CodeView* view);
    /// As they are listed, the best first.
    [[nodiscard]] QStringList titles() const;

private:
    struct Entry {
        QString menus; ///< "File ▸ Open Recent".
        QString title;
        QPointer<QAction> action;
    };

    void collect(const QList<QAction*>& actions, const QString& menus);
    void filter() override;
    [[nodiscard]] int wantedLine() const;
    void takeSelected() override;

    QList<Entry> entries_;
    QList<Entry> listed_;
    QPointer<CodeView> view_;
};

} // namespace warpdesk
