#pragma once

#include "core/base/format.h"

#include <QRegularExpression>

namespace warpdesk::ptx {

/// Where the target lacks an instruction, `cuda::ptx` calls an undefined function whose name says so. This is the
/// remedy for such a function, and empty for any other.
[[nodiscard]] inline QString remedyForMissingInstruction(const QString& function) {
    static const QRegularExpression name(R"(\A__cuda_ptx_(\w+)_is_not_supported_before_SM_(\d+[af]?)_)");
    const QRegularExpressionMatch match = name.match(function);
    return match.hasMatch() ? fill("cuda::ptx::%1 needs sm_%2. Choose an architecture that has it.", match.captured(1),
                                   match.captured(2))
                            : QString();
}

} // namespace warpdesk::ptx
