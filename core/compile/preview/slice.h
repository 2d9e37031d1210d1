#pragma once

#include "core/compile/preview/outline.h"

namespace warpdesk::preview {

/// What a slice is to hold, beside all that these need.
struct SliceRoots {
    std::size_t kernel = 0; ///< The index of its declaration.
    /// Host functions that keep their bodies, since these instantiate the kernel.
    std::vector<std::size_t> launchers;
    /// Code of ours that instantiates it, and the declaration after which each piece stands.
    std::vector<std::pair<std::size_t, QByteArray>> additions;
};

/// The part of a translation unit that one kernel needs. It goes by names, not by types, so it holds too much rather
/// than too little; but if it lacks something, the compiler nearly always says so.
struct Slice {
    std::vector<bool> holds; ///< For each declaration.
    /// Host code and the bodies of host functions that stand in those declarations, in order. ";" takes their place.
    std::vector<TokenRange> cuts;
};

[[nodiscard]] Slice sliceFor(const Outline& outline, const SliceRoots& roots);

/// As preprocessed text, with each line marked as the one that it was.
[[nodiscard]] QByteArray sliceText(const Outline& outline, const SliceRoots& roots, const Slice& slice);

} // namespace warpdesk::preview
