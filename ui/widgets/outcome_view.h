#pragma once

#include "core/base/finding_groups.h"
#include "ui/widgets/finding_row.h"

#include <QScrollArea>

class QVBoxLayout;

namespace warpdesk {

class Documents;

/// How something went, from the top: a verdict, a line for each finding, then what else there is to say.
class OutcomeView : public QScrollArea {
    Q_OBJECT
public:
    explicit OutcomeView(Documents& documents, FindingDebugger debug = {});

    void clear();
    void addVerdict(bool isGood, const QString& title, const QString& about);
    FindingRow& addFinding(const FindingGroup& group);
    /// The first few causes. With `opensLoneOne`, a single one is shown in detail.
    void addFindings(const Diagnostics& findings, bool opensLoneOne);
    void addHeading(const QString& text);
    void addText(const QString& text, bool isDim = false);
    /// In the code font, with its line breaks and spaces. A long one scrolls by itself.
    void addListing(const QString& accessibleName, const QString& text);

    /// All of it, the closed findings too. The context menu copies this.
    [[nodiscard]] QString toPlainText() const { return lines_.join('\n'); }

private:
    void add(QWidget* part, const QString& text);

    Documents& documents_;
    FindingDebugger debug_;
    QVBoxLayout* column_ = nullptr;
    QStringList lines_;
};

} // namespace warpdesk
