#pragma once

#include "core/base/result.h"

#include <QRegularExpression>

namespace warpdesk {

/// What the user looks for, in one text or in many files.
struct Search {
    QString pattern;
    bool matchesCase = false;
    bool wantsWholeWords = false;
    /// Perl's syntax. A replacement may then hold \0 to \9, \n, \t and \\.
    bool isRegularExpression = false;
};

/// Fails for a faulty regular expression.
[[nodiscard]] Result<QRegularExpression> expressionFor(const Search& search);

} // namespace warpdesk
