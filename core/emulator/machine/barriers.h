#pragma once

#include "core/emulator/machine/warp.h"

#include <map>

namespace warpdesk::emulator {

/// A block's 16 barriers. As on a GPU they count warps. One that lacks only warps that have exited lets the others go.
class Barriers {
public:
    static constexpr quint64 count = 16;

    enum class Reduction : quint8 { None, Count, All, Any };

    /// Of a warp whose live lanes have all come.
    struct Arrival {
        int barrier = 0;
        int expectedWarps = 0; ///< 0 for all.
        bool waits = true;
        bool isAligned = true; ///< All threads must use the same instruction.
        Reduction reduction = Reduction::None;
        LaneMask votes = 0;
    };

    explicit Barriers(Block& block) : block_(block) {}

    void reset();
    void takeStateOf(const Barriers& other) {
        barriers_ = other.barriers_;
        exitedThread_ = other.exitedThread_;
        exitedWork_ = other.exitedWork_;
    }
    /// The warp's current strand is one of those at the barrier.
    void arrive(Warp& warp, const Arrival& arrival);
    void noteExit(int thread, int furthestWork);
    /// Releases the barriers that only waited for a warp that has now exited.
    void recheck();

    /// How far the barrier that a warp waits at has come.
    [[nodiscard]] ThreadWait waitOf(int warp) const;
    /// Reports that the warp's current strand and another thread are at different instructions.
    static void reportSplit(Warp& warp, int otherThread, int otherInstruction);

private:
    struct Barrier {
        Arrival first;
        int instruction = 0; ///< Where the first to arrive did so.
        int kernelPosition = 0;
        int thread = 0;
        int arrivals = 0;
        quint32 waitingWarps = 0;
        quint32 passedWarps = 0; ///< Those that arrived without waiting.
        int voters = 0;
        int votes = 0;
    };

    [[nodiscard]] bool isForAll(const Barrier& barrier) const;
    [[nodiscard]] int expectedArrivals(const Barrier& barrier) const;
    void releaseIfComplete(Barrier& barrier);
    void checkNoneWentAround(const Barrier& barrier);

    Block& block_;
    std::array<Barrier, count> barriers_;
    /// Of the threads that exited since the last barrier for all, the one whose work went furthest in the code.
    int exitedThread_ = 0;
    int exitedWork_ = -1;
    std::map<std::pair<int, int>, bool> leadsTo_;
};

} // namespace warpdesk::emulator
