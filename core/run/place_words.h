#pragma once

#include "core/launch/protocol/finding.h"

/// What findings call threads and places in memory.
namespace warpdesk {

/// "3", "(3,1)" or "(3,1,0)": as many coordinates as the launch has.
[[nodiscard]] QString coordinateWords(qint64 number, const Dim3& size);
/// What follows the word "thread". A launch of one block does not name it.
[[nodiscard]] QString threadWords(const Finding& finding);
/// " of block 2", unless that is the finding's own.
[[nodiscard]] QString otherBlockWords(const Finding& finding, qint64 block);
[[nodiscard]] QString otherThreadWords(const Finding& finding);

[[nodiscard]] QString hexadecimalWords(qint64 value);
[[nodiscard]] QString variableWords(const VariablePlace& place);
[[nodiscard]] QString placeWords(const VariablePlace& place);

} // namespace warpdesk
