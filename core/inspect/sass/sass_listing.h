#pragma once

#include "core/inspect/flow/arrows.h"
#include "core/inspect/sass/sass.h"

namespace warpdesk {

/// Machine code as a code view shows it: each function under its name, without addresses.
struct SassListing {
    struct Row {
        std::optional<SassLine> line; ///< Nothing for a heading.
        bool isSpill = false;
        const SassFunction* function = nullptr; ///< Valid as long as the functions that were listed.
        int index = 0;                          ///< Into its lines.
    };

    QByteArray text;
    QList<Row> rows;               ///< One for each line of the text.
    QMap<int, QString> wholeNames; ///< By line, a name that is shortened there.
    int instructions = 0;
    int peakRegisters = 0;
    int peakLine = 0;               ///< From 1; 0 where liveness is unknown.
    QHash<QString, int> firstLines; ///< By function.
    QList<Arrow> branches;

    /// Null for a heading, or past the end. Lines count from 1.
    [[nodiscard]] const SassLine* at(int line) const;
};

/// `spillLines` holds, by function, sorted indexes into its lines.
[[nodiscard]] SassListing listSass(const QList<const SassFunction*>& functions,
                                   const QHash<QString, QList<int>>& spillLines = {});

} // namespace warpdesk
