#pragma once

#include "core/compile/preview/slice.h"

// A kernel template gives no code until it has an instance. These are the ways to one, from quick to slow.
namespace warpdesk::preview {

/// By its name in an earlier build. Nothing if its arguments cannot be written, as a lambda's type cannot.
[[nodiscard]] std::optional<SliceRoots> instanceOfName(const Outline& outline, std::size_t kernel,
                                                       const QString& demangled);

/// By the first launch that spells out the arguments, with the constants and aliases that these name, but without the
/// rest of the host code.
[[nodiscard]] std::optional<SliceRoots> instanceOfLaunch(const Outline& outline, std::size_t kernel);

/// By the whole host function that launches it, and as many of its callers as it takes to leave the templates.
[[nodiscard]] std::optional<SliceRoots> instanceOfLaunchers(const Outline& outline, std::size_t kernel);

} // namespace warpdesk::preview
