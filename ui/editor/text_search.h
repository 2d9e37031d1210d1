#pragma once

#include "core/base/search.h"
#include "core/ptx/lexer.h"

namespace warpdesk {

struct Replacement {
    ptx::Span span;
    QByteArray text;
};

constexpr qsizetype maxMatches = 100'000;

/// The first `maxMatches`, as byte ranges. Fails for a faulty regular expression.
[[nodiscard]] Result<QList<ptx::Span>> findAll(const QByteArray& text, const Search& search);

struct Replaced {
    Replacement change; ///< From the first match to the last.
    qint64 count = 0;
};
/// Replaces each match, or just the one at `only`. All other bytes stay, whatever their encoding.
[[nodiscard]] Result<Replaced> replaceMatches(const QByteArray& text, const Search& search, const QString& replacement,
                                              std::optional<ptx::Span> only = {});

} // namespace warpdesk
