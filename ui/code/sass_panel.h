#pragma once

#include "core/inspect/sass/sass_listing.h"
#include "ui/widgets/panel.h"

class QMenu;
class QToolButton;

namespace warpdesk {

class CodeView;

/// The machine code, with the live registers at each instruction, linked to the source and the PTX.
class SassPanel : public Panel {
    Q_OBJECT
public:
    explicit SassPanel(Workspace& workspace);

    [[nodiscard]] CodeView& view() const { return *view_; }
    void goToPeak();
    void goToMainLoop();

private:
    void refresh() override;
    [[nodiscard]] QString whyEmpty() const;
    [[nodiscard]] QString reallocationNote() const;
    [[nodiscard]] QList<const SassFunction*> functionsToShow() const;
    void fillListing();
    void showSchedule();
    void addAwaitedEntries(QMenu& menu);
    void publishFocus(int line);
    [[nodiscard]] QList<int> linesInFocus() const;
    [[nodiscard]] std::optional<SourceLine> sourceOf(int line) const;

    CodeView* view_;
    QLabel* summary_;
    QToolButton* mainLoop_;
    QToolButton* peak_;
    QLabel* schedule_;
    QLabel* reallocation_;
    std::shared_ptr<const SassState> shown_;
    bool hasFunctions_ = false;
    SassListing listing_;
};

} // namespace warpdesk
