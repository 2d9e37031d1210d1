#include "ui/panels/fix_button.h"

#include "ui/theme/plain_text.h"
#include "ui/workspace/fixes.h"

#include <QPushButton>

namespace warpdesk {

QWidget* makeFixButton(const Diagnostic& diagnostic, Workspace& workspace) {
    const auto remedy = remedyFor(diagnostic.fix, workspace);
    if (!remedy)
        return nullptr;
    auto* button = new QPushButton(plainTitle(remedy->title.left(60)));
    // Worked out again at the click, for the document that is the subject then.
    QObject::connect(button, &QPushButton::clicked, &workspace.builder, [&workspace, fix = diagnostic.fix] {
        if (const auto current = remedyFor(fix, workspace))
            current->apply();
    });
    return button;
}

} // namespace warpdesk
