#include "core/base/search.h"

namespace warpdesk {

Result<QRegularExpression> expressionFor(const Search& search) {
    QString pattern = search.isRegularExpression ? search.pattern : QRegularExpression::escape(search.pattern);
    if (const QRegularExpression alone(pattern); !alone.isValid())
        return fail(ErrorKind::BadInput, fill("Not a regular expression: %1.", alone.errorString()));
    if (search.wantsWholeWords)
        pattern = R"((?<!\w)(?:)" + pattern + R"()(?!\w))";
    return QRegularExpression(
        "(*ANYCRLF)" + pattern,
        QRegularExpression::MultilineOption |
            (search.matchesCase ? QRegularExpression::NoPatternOption : QRegularExpression::CaseInsensitiveOption));
}

} // namespace warpdesk
