#pragma once

#include "core/ptx/edit.h"

namespace warpdesk::ptx {

[[nodiscard]] bool isAscii(QByteArrayView text);

/// Replaces what ptxas and the driver refuse although it means nothing: a final NUL, and bytes above ASCII in
/// comments and strings. No line moves.
[[nodiscard]] QList<Edit> cleanText(const QByteArray& text);

} // namespace warpdesk::ptx
