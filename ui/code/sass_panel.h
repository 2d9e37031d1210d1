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
    void goToHottestLoop();

private:
    void refresh() override;
    [[nodiscard]] QString whyEmpty() const;
    [[nodiscard]] QString reallocationNote() const;
    [[nodiscard]] QList<const SassFunction*> functionsToShow() const;
    void fillListing();
    void showCounts();
    void showSchedule();
    /// 0 for a kernel without loops.
    [[nodiscard]] int hottestLoopLine() const;
    /// Where the selected kernel starts; 0 if it is not on show.
    [[nodiscard]] int kernelLine() const;
    void addAwaitedEntries(QMenu& menu);
    void publishFocus(int line);
    [[nodiscard]] QList<int> linesInFocus() const;
    [[nodiscard]] std::optional<SourceLine> sourceOf(int line) const;

    CodeView* view_;
    QLabel* summary_;
    QToolButton* hottest_;
    QToolButton* peak_;
    QAction* schedules_;
    QLabel* schedule_;
    QLabel* reallocation_;
    std::shared_ptr<const SassState> shown_;
    bool hasFunctions_ = false;
    SassListing listing_;
};

} // namespace warpdesk
