#pragma once

#include "core/launch/signature.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace warpdesk {

/// Edits one argument or module variable, as a value or as a buffer's type, length and fill.
class ArgumentEditor : public QWidget {
    Q_OBJECT
public:
    /// An optional one may be left empty. Paths count from `folder`.
    ArgumentEditor(const Slot& slot, bool isOptional, const QString& folder);

    /// In the notation of `--arg`.
    [[nodiscard]] QString text() const;
    void setText(const QString& text);

Q_SIGNALS:
    void edited();

private:
    [[nodiscard]] bool isBuffer() const;
    [[nodiscard]] BufferSpec::Fill chosenFill() const;
    void showFields();
    void onEdited();

    Slot slot_;
    bool isOptional_;
    QString folder_;
    QComboBox* type_;
    QLineEdit* value_;
    QLineEdit* length_;
    QComboBox* fill_;
    QLineEdit* detail_;
    QLineEdit* path_;
    QLabel* problem_;
};

} // namespace warpdesk
