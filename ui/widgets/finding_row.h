#pragma once

#include "core/base/finding_groups.h"

#include <QWidget>

class QAbstractButton;

namespace warpdesk {

class Documents;

/// `detail` is the finding itself, or its note on the other thread.
using FindingDebugger = std::function<void(const Diagnostic& finding, const Diagnostic& detail)>;

/// The findings of one cause as one short line. It opens to show each in full, with a link to its place.
class FindingRow : public QWidget {
    Q_OBJECT
public:
    FindingRow(const FindingGroup& group, Documents& documents, const FindingDebugger& debug = {});

    /// The short line. It is checked while the row is open.
    [[nodiscard]] QAbstractButton& heading() const { return *heading_; }

private:
    QAbstractButton* heading_;
};

} // namespace warpdesk
