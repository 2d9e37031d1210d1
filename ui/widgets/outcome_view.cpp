#include "ui/widgets/outcome_view.h"

#include "ui/theme/plain_text.h"
#include "ui/widgets/form_fields.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/report_view.h"
#include "ui/widgets/verdict_banner.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QScrollBar>

namespace warpdesk {

OutcomeView::OutcomeView(Documents& documents, FindingDebugger debug)
    : documents_(documents), debug_(std::move(debug)) {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setBackgroundRole(QPalette::Base);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy All", this, [this] { QApplication::clipboard()->setText(toPlainText()); });
    clear();
}

void OutcomeView::clear() {
    lines_.clear();
    auto* page = new QWidget;
    column_ = new QVBoxLayout(page);
    column_->setContentsMargins(gap, gap / 2, gap, gap);
    column_->setSpacing(2);
    column_->addStretch();
    setWidget(page);
    page->setAutoFillBackground(false);
}

void OutcomeView::add(QWidget* part, const QString& text) {
    column_->insertWidget(column_->count() - 1, part);
    part->show();
    lines_.append(text);
}

void OutcomeView::addVerdict(bool isGood, const QString& title, const QString& about) {
    if (!lines_.isEmpty())
        column_->insertSpacing(column_->count() - 1, 2 * gap);
    add(new VerdictBanner(isGood, title, about), title + '\n' + about);
    column_->insertSpacing(column_->count() - 1, gap / 2);
}

FindingRow& OutcomeView::addFinding(const FindingGroup& group) {
    QStringList whole;
    for (Diagnostic member : group.members) {
        member.file = member.line > 0 ? QFileInfo(member.file).fileName() : QString();
        whole.append(toString(member));
    }
    auto* row = new FindingRow(group, documents_, debug_);
    add(row, whole.join('\n'));
    return *row;
}

void OutcomeView::addFindings(const Diagnostics& findings, bool opensLoneOne) {
    constexpr qsizetype mostGroups = 20;
    const QList<FindingGroup> groups = groupByCause(findings);
    for (const FindingGroup& group : groups.mid(0, mostGroups))
        addFinding(group).heading().setChecked(opensLoneOne && groups.size() == 1);
    if (groups.size() > mostGroups)
        addText(fill("%1 more are in Problems.", groups.size() - mostGroups), true);
}

void OutcomeView::addHeading(const QString& text) {
    QLabel* heading = makeHeading(text);
    heading->setContentsMargins(gap / 2, gap, 0, 0);
    add(heading, text);
}

void OutcomeView::addText(const QString& text, bool isDim) {
    QLabel* label = plainLabel(text, isDim);
    label->setMinimumWidth(1);
    label->setContentsMargins(gap / 2, 2, gap / 2, 2);
    label->setContextMenuPolicy(Qt::NoContextMenu);
    add(label, text);
}

void OutcomeView::addListing(const QString& accessibleName, const QString& text) {
    constexpr qsizetype mostLines = 14;
    auto* listing = new ReportView;
    listing->setAccessibleName(accessibleName);
    listing->setLineWrapMode(QPlainTextEdit::NoWrap);
    listing->setReport({{ReportView::Voice::Plain, text}});
    const auto lines = static_cast<int>(std::min(text.trimmed().count('\n') + 1, mostLines));
    listing->setFixedHeight((lines * listing->fontMetrics().lineSpacing()) + gap + 2 +
                            listing->horizontalScrollBar()->sizeHint().height());
    add(listing, text);
}

} // namespace warpdesk
