#pragma once

#include "core/emulator/machine/bulk_transfer.h"
#include "core/launch/data/tensor_map.h"

/// The part of a tensor that one copy moves. An empty result means that the run is halted.
namespace warpdesk::emulator {

struct TensorBox {
    TensorMap map;
    QList<qint64> corner; ///< The innermost dimension first.
    QList<qint64> rows;   ///< Of a gather or a scatter, in place of the corner's second coordinate.
};

/// The map at a generic address, for an instruction with that many dimensions.
[[nodiscard]] std::optional<TensorMap> readTensorMap(Warp& warp, int lane, const Address& address, int dimensions);

[[nodiscard]] std::optional<BulkCopy> planBoxCopy(Warp& warp, int lane, const TensorBox& box, const Address& shared,
                                                  bool isLoad);

} // namespace warpdesk::emulator
