#pragma once

#include "core/launch/signature/tensor_map_text.h"
#include "ui/run/launch/value_editor.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace warpdesk {

class ArgumentEditor;

/// Edits a tensor map as its tensor, its box and its swizzle, or as one text.
class TensorMapEditor : public ValueEditor {
    Q_OBJECT
public:
    TensorMapEditor(const Slot& slot, const ValueScope& scope);

    [[nodiscard]] QString text() const override;
    void setText(const QString& text) override;
    [[nodiscard]] QString problem() const override;

private:
    void showWholeProblem();

    Slot slot_;
    const ValueScope& scope_;
    QWidget* parts_;
    ArgumentEditor* tensor_;
    QLineEdit* box_;
    QComboBox* swizzle_;
    QLineEdit* more_;       ///< The other options, as they are written.
    ArgumentEditor* whole_; ///< For a value that is not written as a tensor map.
    QLabel* problem_;
};

} // namespace warpdesk
