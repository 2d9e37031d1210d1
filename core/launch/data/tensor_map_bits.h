#pragma once

#include "core/launch/data/tensor_map.h"

#include <span>

/// The 128 bytes of a tensor map. NVIDIA does not document them. These are what its driver makes for sm_90, so that the
/// emulator reads a map in a capture's memory. Where Blackwell has more fields, their places are our own.
namespace warpdesk {

/// The map must pass its `check`.
[[nodiscard]] QByteArray encodeTensorMap(const TensorMap& map);
/// Rejected for a kind of map that is not known, and BadInput for one that breaks a rule.
[[nodiscard]] Result<TensorMap> decodeTensorMap(std::span<const std::byte, TensorMap::bytes> bytes);

// clang-format off
enum class TensorMapField : quint8 {
    Address, Rank, Box, Extent, Stride, Step, Type, Interleave, Swizzle, SwizzleAtom, Fill
};
// clang-format on

/// With a value as PTX's `tensormap.replace` has it.
void replaceField(std::span<std::byte, TensorMap::bytes> bytes, TensorMapField field, int dimension, quint64 value);

} // namespace warpdesk
