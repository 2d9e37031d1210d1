#pragma once

#include "core/base/diagnostic.h"

#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace warpdesk {

/// A message or a question above the editor, in place of a modal box. Hidden while it has no text.
class Notice : public QWidget {
    Q_OBJECT
public:
    Notice(Severity severity, const QString& accessibleName);

    QPushButton* addButton(const QString& title, const std::function<void()>& action);
    /// `details` get a box that scrolls, so that all of them can be read however long they are.
    void setText(const QString& text, const QStringList& details = {});
    /// With the details. Empty while hidden.
    [[nodiscard]] QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Severity severity_;
    QLabel* label_;
    QPlainTextEdit* details_;
    QHBoxLayout* buttons_;
};

} // namespace warpdesk
