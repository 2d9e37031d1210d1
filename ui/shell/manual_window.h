#pragma once

#include <QTextBrowser>

namespace warpdesk {

/// The README and docs/, built into the program, in a window that can stay beside the work.
class ManualWindow : public QTextBrowser {
    Q_OBJECT
public:
    /// Shows `page`, such as "docs/window.md#keys", in the one manual that `owner` has.
    static void open(QWidget& owner, const QString& page);

protected:
    QVariant loadResource(int type, const QUrl& name) override;
    void changeEvent(QEvent* event) override;

private:
    explicit ManualWindow(QWidget& owner);
    void stylePage();
};

} // namespace warpdesk
