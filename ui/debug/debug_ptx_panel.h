#pragma once

#include "core/inspect/ptx_listing.h"
#include "ui/widgets/panel.h"
#include "ui/workspace/latest_job.h"

namespace warpdesk {

class CodeView;

/// The PTX that the debugger runs, with its stop and its own breakpoints.
class DebugPtxPanel : public Panel {
    Q_OBJECT

public:
    explicit DebugPtxPanel(Workspace& workspace);

    /// The line of the PTX that has the cursor, if this has the focus.
    [[nodiscard]] std::optional<int> focusedLine() const;

private:
    void refresh() override;
    void showMarks();
    [[nodiscard]] int moduleLine(int line) const;
    [[nodiscard]] int viewLine(int moduleLine) const;

    CodeView* view_;
    std::shared_ptr<const Build> listed_;
    std::vector<int> moduleLines_;
    LatestJob job_;
};

} // namespace warpdesk
