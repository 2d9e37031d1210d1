#pragma once

#include "core/ptx/edit.h"
#include "core/ptx/module.h"

namespace warpdesk::ptx {

/// Puts a whole header before a module that has none.
[[nodiscard]] QList<Edit> addHeader(const Module& module, const Version& version, Architecture target,
                                    Platform platform);

/// Changes the given values of an existing header, and nothing else on their lines.
[[nodiscard]] QList<Edit> changeHeader(const Module& module, const std::optional<Version>& version,
                                       std::optional<Architecture> target);

} // namespace warpdesk::ptx
