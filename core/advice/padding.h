#pragma once

#include "core/run/run.h"

namespace warpdesk {

/// More bytes at the end of each row of a shared array.
struct Padding {
    QString variable;
    qint64 rowBytes = 0;
    int addedBytes = 0;
    int elementBytes = 0;
    int waysAfter = 1; ///< Of the access that it was sought for.
    // Over the worst request of each of the array's instructions, times how often that instruction ran.
    qint64 conflictsBefore = 0;
    qint64 conflictsAfter = 0;
};

/// The smallest padding that leaves the array the fewest conflicts, tried on the addresses of all its recorded
/// accesses. Rows are taken to be as long as the steps between the lanes. Nothing unless it at least halves them.
[[nodiscard]] std::optional<Padding> findPadding(const AccessSample& sample, const QList<LineProfile>& profile);

/// What to do, as in "Pad each row of tile from 32 to 33 elements of 4 bytes".
[[nodiscard]] QString toString(const Padding& padding);
/// What that would do, in a sentence.
[[nodiscard]] QString effectOf(const Padding& padding);

} // namespace warpdesk
