#pragma once

#include "core/emulator/operations/tensor_core.h"
#include "core/emulator/program/program.h"

/// What the units beside the threads do, as observers are told of it. All of it is done when it is issued; that others
/// may not rely on it until they have waited is for the race checker to know.
///
/// An offset counts from the start of the cluster's memory, which has each block's shared and tensor memory in turn.
namespace warpdesk::emulator {

/// At an offset, or at a global address.
struct ByteRun {
    quint64 at = 0;
    quint32 bytes = 0;
};

struct ByteRuns : std::vector<ByteRun> {
    /// Extends the last, if this one follows it.
    void add(quint64 at, quint32 bytes) {
        if (!empty() && back().at + back().bytes == at)
            back().bytes += bytes;
        else
            push_back({at, bytes});
    }
};

/// Its runs lie in one block's memory, or in one global region.
struct UnitAccess {
    enum class Kind : quint8 { Read, Write, Reduce };

    Unit unit = Unit::Thread;
    int lane = 0; ///< That issued it.
    Kind kind = Kind::Read;
    std::span<const ByteRun> runs;
    std::optional<Proxy> proxy;
    bool isGlobal = false;
    bool isOfWarpgroup = false; ///< Each of the four warps makes it.
    quint32 barrier = 0;        ///< The offset of the mbarrier that it ends on.
};

struct BulkCopy {
    struct Move {
        quint64 from = 0;
        quint64 to = 0;
        quint32 bytes = 0;
    };

    bool isFromGlobal = false;
    bool isToGlobal = false;
    const Region* region = nullptr; ///< Of the global side; null where there are no moves.
    std::vector<Move> moves;
    ByteRuns fills; ///< For the part of a box that lies outside its tensor.
    quint16 fillPattern = 0;
    bool roundsToTf32 = false;
    AtomicOperation reduction = nullptr;
    int elementBytes = 0;  ///< Of a reduction.
    bool isRepeat = false; ///< A multicast has read the same for another block.

    /// What it adds to an mbarrier's count.
    [[nodiscard]] qint64 bytes() const {
        qint64 total = 0;
        for (const Move& move : moves)
            total += move.bytes;
        for (const ByteRun& filled : fills)
            total += filled.bytes;
        return total;
    }
};

/// What the rows and columns of a tensor core's product are made of.
struct ProductFlow {
    /// A matrix or its scales, whose lines go into the rows or columns from `first` on.
    struct Part {
        const Factor* factor = nullptr;
        int first = 0;
    };

    int rows = 0;
    int columns = 0;
    int depth = 0;
    std::vector<Part> rowParts; ///< Empty where A is in registers.
    std::vector<Part> columnParts;
    bool accumulates = false;
    int lane = 0;
    // For accumulators in tensor memory. Otherwise they are the results of the warpgroup's current instructions.
    std::span<const ByteRun> runs;
    std::function<quint32(int row, int column)> offsetOf;
};

/// Between tensor memory and the results or values of the warp's current instruction.
struct TensorTransfer {
    bool isStore = false;
    bool packs = false; ///< A register has the lower halves of a cell and of that in the next column.
    quint32 start = 0;
    std::span<const quint32> offsets; ///< From `start`: by register, then by lane.
    std::span<const ByteRun> runs;
};

} // namespace warpdesk::emulator
