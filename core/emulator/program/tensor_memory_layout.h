#pragma once

#include <QtGlobal>

/// A block's tensor memory is a table of words. The emulator keeps it column by column.
namespace warpdesk::emulator {

constexpr quint32 tensorLanes = 128;
constexpr quint32 tensorColumns = 512;
constexpr quint32 tensorCellBytes = 4;
constexpr quint32 tensorColumnBytes = tensorLanes * tensorCellBytes;
constexpr quint32 tensorMemoryBytes = tensorColumns * tensorColumnBytes;

struct TensorCell {
    quint32 lane = 0;
    quint32 column = 0;

    [[nodiscard]] static constexpr TensorCell at(quint64 address) {
        return {static_cast<quint32>(address >> 16 & 0xffff), static_cast<quint32>(address & 0xffff)};
    }
    [[nodiscard]] constexpr quint32 address() const { return lane << 16 | column; }
    /// From the start of the tensor memory.
    [[nodiscard]] constexpr quint32 offset() const { return (column * tensorColumnBytes) + (lane * tensorCellBytes); }
    [[nodiscard]] constexpr TensorCell operator+(TensorCell other) const {
        return {lane + other.lane, column + other.column};
    }
};

} // namespace warpdesk::emulator
