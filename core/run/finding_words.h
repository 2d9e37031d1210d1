#pragma once

#include "core/launch/protocol/finding.h"

#include <functional>

namespace warpdesk {

struct FindingWords {
    struct Note {
        Deed deed;
        QString text;
    };

    QString message;
    QString hint;
    QString otherMessage =
        "The kernel comes to it by way of this call."; ///< For the finding's other line, unless empty.
    bool namesOtherLine = false;                       ///< Whether `message` does.
    QList<Note> notes;
};

/// How the two accesses of a race lie in the source.
struct RacePlaces {
    QString between = "between the two"; ///< Where a barrier would part them.
    bool areOneLine = false;
};

/// Gives "line 10" or the like.
using LineNamer = std::function<QString(const Deed&)>;

/// `otherLine` is what to call the finding's other line, such as "line 10". By default it is its line of PTX.
[[nodiscard]] FindingWords wordsFor(const Finding& finding, const QString& otherLine = {},
                                    const RacePlaces& places = {}, const LineNamer& lineOf = {});
/// The same in a few words, such as "Out of bounds: writes out[128], size 128".
[[nodiscard]] QString briefWordsFor(const Finding& finding, const QString& otherLine);

} // namespace warpdesk
