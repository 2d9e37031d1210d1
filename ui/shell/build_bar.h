#pragma once

#include "ui/workspace/workspace.h"

#include <QToolBar>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace warpdesk {

/// The pickers for the subject's toolkit, compiler, assembler, targets and flags.
class BuildBar : public QToolBar {
    Q_OBJECT
public:
    explicit BuildBar(Workspace& workspace);

private:
    [[nodiscard]] QComboBox* addPicker(const QString& name, const QStringList& entries,
                                       void (*store)(BuildOptions&, const QComboBox&));
    void addPlatforms();
    void showOptions();
    void showFlags();
    void showToolkits(const BuildOptions& options);

    Workspace& workspace_;
    QComboBox* toolkit_;
    QComboBox* compiler_;
    QComboBox* assembler_;
    QWidget* architecture_;
    QMap<Platform, QCheckBox*> platforms_;
    QLineEdit* flags_;
    QHash<QWidget*, QAction*> holders_; ///< A toolbar hides a widget through its action.
};

} // namespace warpdesk
