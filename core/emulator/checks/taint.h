#pragma once

#include "core/emulator/program/program.h"

/// A taint marks the bits of a value that come from memory that nothing wrote.
namespace warpdesk::emulator {

/// The load that read the unwritten memory, or the shuffle that read an absent lane.
struct Origin {
    int instruction = -1; ///< -1 for none.
    quint64 address = 0;  ///< For a shuffle, the lane.
    quint16 thread = 0;
    Space space = Space::Generic; ///< Generic for a shuffle. With Cluster, the address is an offset in its memory.
    bool isComputed = false;      ///< The value has not just been moved since.
    bool mayBePadding = false;    ///< Then it does not matter where it is only copied.
};

/// Of one register. `bits` and `origins` mean something in `lanes` alone.
struct Taint {
    Lanes bits;
    std::array<Origin, warpLanes> origins;
    LaneMask lanes = 0;

    void add(int lane, quint64 taintedBits, const Origin& origin);
    /// Taints all bits in each of `within` where the other, which may be null, has any.
    void spreadFrom(const Taint* other, LaneMask within);
    /// Takes over what the other, which may be null, has in `within`.
    void copyFrom(const Taint* other, LaneMask within);
    [[nodiscard]] quint64 bitsOf(int lane) const { return hasLane(lanes, lane) ? bits[lane] : 0; }
};

/// The taints of a warp's registers. Most warps never have one, and pay one test for each instruction.
class RegisterTaints {
public:
    [[nodiscard]] bool isActive() const { return tainted_ > 0; }
    /// Null unless one of the lanes is tainted.
    [[nodiscard]] const Taint* find(std::size_t slot, LaneMask lanes) const {
        return slot < taints_.size() && taints_[slot] && (taints_[slot]->lanes & lanes) != 0 ? taints_[slot].get()
                                                                                             : nullptr;
    }
    /// Null cleans the lanes. Bits above `width` are dropped.
    void assign(std::size_t slot, LaneMask lanes, const Taint* taint, int width);
    /// Cleans the lanes in all registers from `firstSlot` on.
    void clean(std::size_t firstSlot, LaneMask lanes);

private:
    std::vector<std::unique_ptr<Taint>> taints_;
    int tainted_ = 0;
};

} // namespace warpdesk::emulator
