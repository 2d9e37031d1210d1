#pragma once

#include "core/emulator/program/lanes.h"

#include <memory>
#include <unordered_map>

namespace warpdesk::emulator {

/// Which of a block's accesses happen before which. Time counts the block's synchronising events. A barrier of the
/// whole block or of a whole warp only notes its time; all other synchronisation passes on vector clocks.
class Ordering {
public:
    /// Something that threads synchronise through.
    struct Channel {
        enum Kind : quint8 { Lanes, Barrier, Memory, OpenPhase, CompletedPhase };

        Kind kind = Lanes;
        quint32 number = 0;
    };

    explicit Ordering(int warps) : warpTimes_(warps), known_(static_cast<std::size_t>(warps) * warpLanes) {}

    [[nodiscard]] quint32 now() const { return now_; }
    /// All that happened before this time precedes all that any thread does now.
    [[nodiscard]] quint32 blockTime() const { return blockTime_; }

    /// Whether what `earlier` did at `time` comes before what `thread` does now.
    [[nodiscard]] bool precedes(int earlier, quint32 time, int thread) const {
        return time < blockTime_ || earlier == thread ||
               (earlier / warpLanes == thread / warpLanes && time < warpTimes_[thread / warpLanes]) ||
               (knowsAny_ && known_[thread] && time < (*known_[thread])[earlier]);
    }

    void synchronizeBlock();
    /// `isWhole` if the warp has no other lanes left.
    void synchronizeLanes(int warp, LaneMask lanes, bool isWhole);
    /// Makes what the lanes did, and know of, known to those who acquire from the channel later.
    void release(Channel channel, int warp, LaneMask lanes);
    void acquire(Channel channel, int warp, LaneMask lanes);
    /// Gives one channel what the other holds, and empties that.
    void transfer(Channel from, Channel to);
    void clear(Channel channel) { channels_.erase(keyOf(channel)); }

private:
    /// For each thread, the time before which its accesses are known.
    using Clock = std::vector<quint32>;

    [[nodiscard]] static quint64 keyOf(Channel channel) { return quint64{channel.kind} << 32 | channel.number; }

    quint32 now_ = 1;
    quint32 blockTime_ = 1;
    std::vector<quint32> warpTimes_;
    std::vector<std::shared_ptr<const Clock>> known_; ///< By thread. Lanes that know the same share a clock.
    bool knowsAny_ = false;
    std::unordered_map<quint64, Clock> channels_;
};

} // namespace warpdesk::emulator
