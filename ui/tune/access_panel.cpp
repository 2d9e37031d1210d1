#include "ui/tune/access_panel.h"

#include "core/advice/padding.h"
#include "ui/theme/plain_text.h"
#include "ui/tune/access_grid.h"
#include "ui/widgets/combo_boxes.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/workspace/runner.h"

#include <QComboBox>

namespace warpdesk {
namespace {

/// Null if no line accesses memory.
const LineProfile* lineToPicture(const QList<LineProfile>& profile, const std::optional<SourceLine>& cursor) {
    const LineProfile* worst = nullptr;
    for (const LineProfile& line : profile) {
        if (line.accesses.isEmpty())
            continue;
        if (cursor && cursor->line == line.source.line && fileIdentity(cursor->file) == fileIdentity(line.source.file))
            return &line;
        if (worst == nullptr || accessWasteOf(line.counters) > accessWasteOf(worst->counters))
            worst = &line;
    }
    return worst;
}

} // namespace

AccessPanel::AccessPanel(Workspace& workspace)
    : Panel(workspace), choice_(new QComboBox), headline_(makeHeading({})), words_(plainLabel()), grid_(new AccessGrid),
      legend_(plainLabel({}, true)) {
    choice_->setAccessibleName("Access to picture");
    makeCompact(*choice_);
    addTool(makeToolTitle("Accesses"));
    addTool(choice_, 1);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(gap, gap / 2, gap, gap);
    column->setSpacing(gap / 2);
    for (QWidget* part : std::initializer_list<QWidget*>{headline_, words_, grid_, legend_})
        column->addWidget(part);
    column->addStretch();
    words_->setObjectName("accessWords");
    setContent(makeScroller(page));

    connect(choice_, &QComboBox::activated, this, &AccessPanel::scheduleRefresh);
    connect(workspace.runner.get(), &Runner::profileChanged, this, &AccessPanel::scheduleRefresh);
    connect(workspace.runner.get(), &Runner::stalenessChanged, this, &AccessPanel::scheduleRefresh);
    connect(&workspace.builder, &Builder::subjectChanged, this, &AccessPanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::focusChanged, this, &AccessPanel::scheduleRefresh);
    connect(&workspace.inspection, &Inspection::sassChanged, this, &AccessPanel::scheduleRefresh);
}

void AccessPanel::refresh() {
    const Runner& runner = *workspace().runner;
    const QList<LineProfile> profile = runner.profile();
    const LineProfile* line = lineToPicture(
        profile, runner.isProfileOfCurrentSource() ? workspace().inspection.focus().source : std::nullopt);
    const QList<PtxLineCounters> accesses = line != nullptr ? distinctAccessesOf(*line) : QList<PtxLineCounters>();
    QStringList titles;
    for (const PtxLineCounters& access : accesses)
        titles.append(fill("%1: %2", shortPlace(line->source.file, line->source.line), titleOf(*access.worstAccess)));
    setEntries(*choice_, titles);
    choice_->setVisible(line != nullptr);
    showNotice(line != nullptr ? runner.profileStaleness() : QString());
    showMessage(line != nullptr ? QString()
                                : "After a run on the emulator, this shows which lanes use which banks or sectors on "
                                  "the line at the cursor.");
    if (line != nullptr)
        showAccess(profile, line->source, *accesses[std::max(choice_->currentIndex(), 0)].worstAccess);
}

void AccessPanel::showAccess(const QList<LineProfile>& profile, const SourceLine& source, const AccessSample& sample) {
    const AccessPicture picture = pictureOf(sample);
    QStringList sentences{picture.detail};
    if (const auto padding = findPadding(sample, profile))
        sentences.append(fill("%1. %2", *padding, effectOf(*padding)));
    else if (picture.ways > 1)
        sentences.append("No padding of the rows would end most of the array's conflicts.");
    if (const SassFunction* sass = workspace().inspection.selectedSass();
        sass != nullptr && workspace().runner->isProfileOfCurrentSource())
        sentences.append(mergeNote(sample, source, *sass));
    headline_->setText(picture.headline);
    words_->setText(sentences.join(' ').simplified());
    words_->setVisible(!words_->text().isEmpty());
    grid_->setPicture(picture, sample.isShared);
    legend_->setText(
        fill("The worst request on the emulator, by warp %1 of block %2. The numbers are lanes, and + stands for "
             "several. %3",
             sample.warp, sample.block,
             sample.isShared ? "Amber ones wait for a further pass." : "Amber words are fetched and not used."));
}

} // namespace warpdesk
