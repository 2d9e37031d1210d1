#pragma once

#include "core/compile/preview/outline.h"

namespace warpdesk::preview {

/// What one name can mean.
using ClassCandidates = std::vector<const Entity*>;

/// The classes that an overload's parameters or a specialisation's arguments must match. While nothing else uses one
/// of them, no call or instance can choose this declaration. That keeps `swap` for strings out of a kernel's slice.
[[nodiscard]] std::vector<ClassCandidates> matchedClasses(const Outline& outline, std::size_t declaration);

} // namespace warpdesk::preview
