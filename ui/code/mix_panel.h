#pragma once

#include "core/inspect/sass/sass_flow.h"
#include "ui/widgets/panel.h"

#include <QSet>

class QCheckBox;
class QComboBox;
class QTreeWidget;

namespace warpdesk {

/// The SASS instructions of the selected kernel, or of one of its loops, by kind, each kind opening to its opcodes.
class MixPanel : public Panel {
    Q_OBJECT
public:
    explicit MixPanel(Workspace& workspace);

protected:
    void refresh() override;

private:
    void listLoops(const SassFunction* function);

    std::shared_ptr<const SassFunction> listed_; ///< Whose loops these are.
    QList<Loop> loops_;
    QString listedKernel_;
    QComboBox* scope_;
    QCheckBox* asRun_;
    QTreeWidget* table_;
    QLabel* total_;
    QSet<QString> expanded_;
};

} // namespace warpdesk
