#pragma once

#include "core/emulator/machine/warp.h"
#include "core/emulator/program/tensor_memory_layout.h"

namespace warpdesk::emulator {

/// Which columns of a block's tensor memory are allocated. A misuse halts the run.
class TensorMemory {
public:
    explicit TensorMemory(Block& block) : block_(block) {}

    void reset();
    void takeStateOf(const TensorMemory& other) {
        allocations_ = other.allocations_;
        taken_ = other.taken_;
        mostColumns_ = other.mostColumns_;
        mayAllocate_ = other.mayAllocate_;
    }
    /// The first column. Empty too where the warp has to wait for room, and then tries again.
    [[nodiscard]] std::optional<quint32> allocate(Warp& warp, quint32 columns);
    /// False after a misuse.
    bool free(Warp& warp, TensorCell first, quint32 columns);
    void relinquish() { mayAllocate_ = false; }
    [[nodiscard]] int freeColumns() const {
        return static_cast<int>(tensorColumns) - (unitColumns * std::popcount(taken_));
    }
    /// Where it starts in the cluster's memory.
    [[nodiscard]] quint32 offset() const;
    /// Whether the cells from `first` on are allocated. The warp may be of the other block of a pair.
    [[nodiscard]] bool checkHolds(Warp& warp, int lane, TensorCell first, TensorCell size) const;
    /// At the block's end.
    void reportLeaks();

private:
    static constexpr int unitColumns = 32;

    struct Allocation {
        quint32 first = 0;
        quint32 columns = 0;
        Deed deed;
    };

    [[nodiscard]] static quint32 unitsOf(quint32 first, quint32 columns);

    Block& block_;
    std::vector<Allocation> allocations_;
    quint32 taken_ = 0; ///< A bit for each 32 columns.
    quint32 mostColumns_ = tensorColumns;
    bool mayAllocate_ = true;
};

} // namespace warpdesk::emulator
