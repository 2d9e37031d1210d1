#pragma once

#include <QFrame>
#include <QPointer>

class QLineEdit;
class QMainWindow;
class QMenu;
class QTreeWidget;

namespace warpdesk {

class CodeView;

/// Runs any entry of the window's menus by a few typed letters, and goes to a line after a colon.
class CommandPalette : public QFrame {
    Q_OBJECT
public:
    explicit CommandPalette(QMainWindow& window);

    /// `view` is where a line number leads, and may be null.
    void start(const QString& text, CodeView* view);
    /// As they are listed, the best first.
    [[nodiscard]] QStringList titles() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        QString menus; ///< "File ▸ Open Recent".
        QString title;
        QPointer<QAction> action;
    };

    void collect(const QList<QAction*>& actions, const QString& menus);
    void filter();
    [[nodiscard]] int wantedLine() const;
    void runSelected();
    void leave();

    QMainWindow& window_;
    QLineEdit* query_;
    QTreeWidget* list_;
    QList<Entry> entries_;
    QList<Entry> listed_;
    QPointer<CodeView> view_;
    QPointer<QWidget> focusBefore_;
};

} // namespace warpdesk
