#pragma once

#include <QFrame>
#include <QPointer>

class QLineEdit;
class QMainWindow;
class QTreeWidget;

namespace warpdesk {

/// A field over a list, at the top of the window: type to narrow the list, and press Enter to take a row.
class QueryPopup : public QFrame {
    Q_OBJECT
protected:
    QueryPopup(QMainWindow& window, const QString& queryName, const QString& listName, int columns);

    [[nodiscard]] QMainWindow& mainWindow() const { return window_; }
    [[nodiscard]] QLineEdit& query() const { return *query_; }
    [[nodiscard]] QTreeWidget& list() const { return *list_; }

    void popUp(const QString& text);
    /// After the list was filled: selects its first row, and takes the height that it needs.
    void fitToRows();
    /// Hides, and gives the focus back.
    void leave();

    /// The query has changed.
    virtual void filter() = 0;
    virtual void takeSelected() = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QMainWindow& window_;
    QLineEdit* query_;
    QTreeWidget* list_;
    QPointer<QWidget> focusBefore_;
};

} // namespace warpdesk
