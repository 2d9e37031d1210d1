#pragma once

#include "ui/widgets/panel.h"

namespace warpdesk {

class OutcomeView;

/// The things most worth trying on the selected kernel, each with its line and its evidence.
class AdvicePanel : public Panel {
    Q_OBJECT
public:
    explicit AdvicePanel(Workspace& workspace);

private:
    void refresh() override;
    [[nodiscard]] QString basis() const;

    OutcomeView* view_;
};

} // namespace warpdesk
