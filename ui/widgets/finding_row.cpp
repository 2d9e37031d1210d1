#include "ui/widgets/finding_row.h"

#include "ui/theme/icons.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/shapes.h"
#include "ui/widgets/layouts.h"
#include "ui/workspace/documents.h"

#include <QAbstractButton>
#include <QPainter>
#include <QRegularExpression>

namespace warpdesk {
namespace {

constexpr int findingIndent = 46;

class FindingHeading : public QAbstractButton {
public:
    explicit FindingHeading(const FindingGroup& group)
        : severity_(group.lead().severity),
          place_(group.lead().line > 0 ? shortPlace(group.lead().file, group.lead().line) : QString()) {
        setAccessibleName(group.title());
        setCheckable(true);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setFixedHeight(fontMetrics().height() + gap + 4);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        paintBox(painter, rect(), underMouse() ? hoverShade() : QColor(), hasFocus() ? theme().accent : QColor());
        paintChevron(painter, {2, 0, 18, height()}, isChecked() ? Qt::DownArrow : Qt::RightArrow, theme().dimText);
        warpdesk::icon(severity_).paint(&painter, {24, (height() - 14) / 2, 14, 14});
        const QRect text = rect().adjusted(findingIndent, 0, -gap, 0);
        const QString place = fontMetrics().elidedText(place_, Qt::ElideMiddle, text.width() / 3);
        painter.setPen(theme().dimText);
        painter.drawText(text, Qt::AlignRight | Qt::AlignVCenter, place);
        painter.setPen(theme().text);
        const int room = text.width() - fontMetrics().horizontalAdvance(place) - gap;
        painter.drawText(text, Qt::AlignVCenter, fontMetrics().elidedText(accessibleName(), Qt::ElideRight, room));
    }

private:
    Severity severity_;
    QString place_;
};

/// Messages put code between backticks.
QString messageHtml(const QString& message) {
    static const QRegularExpression code("`([^`]+)`");
    return shortened(message, 4000)
        .toHtmlEscaped()
        .replace(code, fill(R"(<span style="font-family:'%1'">\1</span>)", codeFont().family()));
}

QLabel* makeFindingDetail(const Diagnostic& finding, const QString& heading, Documents& documents,
                          const std::function<void()>& debug) {
    constexpr qsizetype longestInHeading = 60;
    const bool isSaidAlready = finding.line > 0 && finding.message == heading && heading.size() <= longestInHeading;
    QString html = isSaidAlready ? "At" : messageHtml(finding.message);
    if (finding.line > 0)
        html += fill(R"( <a href="place" style="text-decoration:none">%1</a>)",
                     shortPlace(finding.file, finding.line).toHtmlEscaped());
    if (debug)
        html += R"( · <a href="debug" style="text-decoration:none">Debug</a>)";
    if (!finding.hint.isEmpty())
        html += fill(R"(<br><span style="color:%1">%2</span>)", theme().dimText.name(), messageHtml(finding.hint));
    auto* label = new QLabel;
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextBrowserInteraction);
    QObject::connect(label, &QLabel::linkActivated, &documents, [&documents, finding, debug](const QString& link) {
        if (link == "debug")
            debug();
        else
            documents.open(finding.file, finding.line);
    });
    return label;
}

} // namespace

FindingRow::FindingRow(const FindingGroup& group, Documents& documents, const FindingDebugger& debug)
    : heading_(new FindingHeading(group)) {
    constexpr qsizetype mostDetails = 24;
    auto* details = new QWidget;
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins(findingIndent, 2, gap, gap);
    column->setSpacing(gap);
    QStringList hints;
    Diagnostic previous;
    for (Diagnostic finding : group.members.mid(0, mostDetails)) {
        // A race's first note is on its other access.
        const bool isOtherAccess =
            finding.severity == Severity::Note && (previous.code == "data-race" || previous.code == "missing-fence");
        const Diagnostic owner = isOtherAccess ? previous : finding;
        previous = finding;
        const auto open = [debug, owner, finding] { debug(owner, finding); };
        // One cause has one remedy.
        hints.contains(finding.hint) ? finding.hint.clear() : hints.append(finding.hint);
        column->addWidget(makeFindingDetail(finding, group.title(), documents,
                                            debug && owner.witness ? open : std::function<void()>()));
    }
    if (group.members.size() > mostDetails)
        column->addWidget(plainLabel(fill("%1 more are in Problems.", group.members.size() - mostDetails), true));
    stack(*this, {heading_, details});
    details->hide();
    connect(heading_, &QAbstractButton::toggled, details, &QWidget::setVisible);
}

} // namespace warpdesk
