#pragma once

#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {

constexpr int warpsPerGroup = 4;

/// What the warps of a block do in fours: meet for a product, and trade registers.
class Warpgroups {
public:
    explicit Warpgroups(Block& block) : block_(block) {}

    void reset();
    void takeStateOf(const Warpgroups& other) { shares_ = other.shares_; }
    /// Holds the warp until the rest of its group has come. The last to come gets all four, each still at its
    /// instruction; the others get none.
    [[nodiscard]] std::span<Warp> meet(Warp& warp);
    /// How many of its group are held for that.
    [[nodiscard]] int presentWith(const Warp& warp) const;

    /// `setmaxnreg`, with a count for each thread.
    void setRegisters(Warp& warp, int count, bool increases);
    /// In the block's pool, as a count for each thread of one warp.
    [[nodiscard]] int freeRegisters() const;
    void noteWarpExit();

private:
    struct Share {
        int registers = 0;
        int instruction = -1; ///< The `setmaxnreg` that gave it.
    };

    [[nodiscard]] std::span<Warp> groupOf(const Warp& warp) const;
    void retryRequests();
    void checkGroupsAgree();

    Block& block_;
    std::vector<Share> shares_; ///< By warp. Empty where ptxas ignores `setmaxnreg`.
};

} // namespace warpdesk::emulator
