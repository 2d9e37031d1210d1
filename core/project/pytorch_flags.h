#pragma once

#include "core/project/header_search.h"
#include "core/project/python_environment.h"

namespace warpdesk {

/// What PyTorch's builder gives nvcc for the source, with what a script that builds it adds. `package` is the folder
/// of the torch package.
[[nodiscard]] FoundHeader pyTorchFlags(const QString& package, const PythonEnvironment& python,
                                       const HeaderSearch& search);

} // namespace warpdesk
