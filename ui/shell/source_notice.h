#pragma once

#include "ui/shell/notice.h"
#include "ui/workspace/workspace.h"

namespace warpdesk {

/// Says through which source the header in front is built, and switches between that and building it alone.
class SourceNotice : public Notice {
    Q_OBJECT
public:
    explicit SourceNotice(Workspace& workspace);

Q_SIGNALS:
    void answered();

private:
    void refresh();

    SubjectChoice& choice_;
    QPushButton* alone_;
    QPushButton* through_;
};

} // namespace warpdesk
