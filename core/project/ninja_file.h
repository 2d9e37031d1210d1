#pragma once

#include "core/project/database.h"

namespace warpdesk {

/// The build statements that compile a C, C++ or CUDA source, with their commands as ninja would run them.
[[nodiscard]] Result<Database> readNinjaFile(const QString& path, const std::stop_token& stop);

} // namespace warpdesk
