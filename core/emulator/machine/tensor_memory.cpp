#include "core/emulator/machine/tensor_memory.h"

#include "core/emulator/machine/cluster.h"

#include <algorithm>

namespace warpdesk::emulator {

void TensorMemory::reset() {
    allocations_.clear();
    taken_ = 0;
    mostColumns_ = tensorColumns;
    mayAllocate_ = true;
}

quint32 TensorMemory::unitsOf(quint32 first, quint32 columns) {
    return static_cast<quint32>(lowBits(((first + columns - 1) / unitColumns) + 1) & ~lowBits(first / unitColumns));
}

quint32 TensorMemory::offset() const {
    return ((block_.rank() + 1) * block_.cluster().bytesPerBlock()) - tensorMemoryBytes;
}

std::optional<quint32> TensorMemory::allocate(Warp& warp, quint32 columns) {
    const auto misuse = [&](const QString& circumstance, const char* remedy) {
        warp.haltForMisuse(Problem::TensorMemory, 0,
                           fill("allocates %1 of tensor memory%2", counted(columns, "column"), circumstance), remedy);
        return std::nullopt;
    };
    if (!std::has_single_bit(columns) || columns < unitColumns || columns > tensorColumns)
        return misuse({}, "The count must be 32, 64, 128, 256 or 512.");
    if (!mayAllocate_)
        return misuse(", after its block gave up the right to", "Relinquish the permit after the last allocation.");
    if (columns > mostColumns_)
        return misuse(fill(", after its block allocated %1", mostColumns_),
                      "No allocation may be larger than the one before it.");
    for (quint32 first = 0; first < tensorColumns; first += columns) {
        if ((taken_ & unitsOf(first, columns)) != 0)
            continue;
        taken_ |= unitsOf(first, columns);
        mostColumns_ = columns;
        allocations_.push_back({first, columns, warp.deedOf(0)});
        return first;
    }
    warp.holdToRetry({.kind = ThreadWait::Kind::TensorMemory, .needed = static_cast<int>(columns)});
    return std::nullopt;
}

bool TensorMemory::free(Warp& warp, TensorCell first, quint32 columns) {
    if (first.lane != 0 || first.column % unitColumns != 0 || columns % unitColumns != 0 || columns == 0 ||
        quint64{first.column} + columns > tensorColumns || (unitsOf(first.column, columns) & ~taken_) != 0) {
        warp.haltForMisuse(Problem::TensorMemory, 0,
                           fill("frees %1 from column %2, lane %3 of tensor memory, which its block does not hold",
                                counted(columns, "column"), first.column, first.lane),
                           "Free it once, from one warp, with the address and the count of its allocation.");
        return false;
    }
    taken_ &= ~unitsOf(first.column, columns);
    std::erase_if(allocations_, [&](const Allocation& one) { return (unitsOf(one.first, one.columns) & taken_) == 0; });
    for (Warp& other : block_.warps())
        other.release(ThreadWait::Kind::TensorMemory);
    return true;
}

bool TensorMemory::checkHolds(Warp& warp, int lane, TensorCell first, TensorCell size) const {
    const TensorCell end = first + size;
    if (end.lane <= tensorLanes && end.column <= tensorColumns && (unitsOf(first.column, size.column) & ~taken_) == 0)
        return true;
    warp.haltForMisuse(Problem::OutOfBounds, lane,
                       fill("uses columns %1 to %2 and lanes %3 to %4 of tensor memory, which are not all allocated",
                            first.column, end.column - 1, first.lane, end.lane - 1),
                       fill("The block holds %1 now. Check the address, and that the memory is not freed too early.",
                            counted(static_cast<int>(tensorColumns) - freeColumns(), "column")));
    return false;
}

void TensorMemory::reportLeaks() {
    for (const auto& [first, columns, deed] : allocations_) {
        if (Finding* finding = block_.report({Problem::TensorMemory, deed.ptxLine}, Fault::Misuse, deed.thread)) {
            finding->otherPtxLine = deed.callPtxLine;
            finding->message =
                fill("allocates %1 of tensor memory that its block never frees", counted(columns, "column"));
            finding->hint = "Free it with tcgen05.dealloc before the block exits.";
        }
    }
}

} // namespace warpdesk::emulator
