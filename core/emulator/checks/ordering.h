#pragma once

#include "core/emulator/checks/clock.h"
#include "core/emulator/program/program.h"

#include <deque>
#include <map>
#include <unordered_map>

namespace warpdesk::emulator {

/// What was released through one place in memory, for whoever reads that.
struct Flag {
    Clock toDevice;
    Clock toBlock; ///< For the block of `writer` alone.
    Moment writer{-1};
};

/// What happens before the present of each of a block's threads, by PTX's memory model. A barrier of the whole block or
/// of a whole warp only notes its time. All other synchronisation passes on clocks.
class Ordering {
public:
    /// The arrays of two go by the scope.
    struct Knowledge {
        Clock known;
        std::array<Clock, 2> seen;   ///< Through flags. A fence of that scope makes it known.
        std::array<Clock, 2> fenced; ///< What was known at the last fence, which a write to a flag then releases.
        std::array<Clock, proxyCount> proxied; ///< What was known at a fence of that proxy.

        Knowledge& operator|=(const Knowledge& other);
        bool operator==(const Knowledge&) const = default;
    };
    using Channels = std::unordered_map<quint64, Knowledge>;

    /// Something that threads meet at. A phase is the whole cluster's.
    struct Channel {
        enum Kind : quint8 { Barrier, OpenPhase, CompletedPhase };

        Kind kind = Barrier;
        quint32 number = 0;
    };
    enum class Order : quint8 {
        None,
        InPractice, ///< The thread has read a flag that was released after it, but has no fence of its own.
        Certain
    };

    // A unit's work for a thread has moments of its own, in a block whose number also tells the unit: an agent. No
    // barrier waits for those. Each mbarrier that copies end on has one, counted on from BarrierCopy.
    static constexpr qint64 agentStep = qint64{1} << 40;
    [[nodiscard]] static qint64 issuerOf(qint64 agent) { return agent % agentStep; }
    [[nodiscard]] static Unit unitOf(qint64 agent) {
        return static_cast<Unit>(std::min(agent / agentStep, static_cast<qint64>(Unit::BarrierCopy)));
    }
    [[nodiscard]] qint64 agentOf(Unit unit, quint32 barrier = 0);

    Ordering(int warps, Channels& phases) : warpTimes_(warps), phases_(phases) {}
    void start(qint64 block);

    [[nodiscard]] quint32 now() const { return now_; }
    /// By program order, or by a barrier of a whole warp or block.
    [[nodiscard]] bool precedesPlainly(const Moment& earlier, int thread) const {
        return earlier.block == block_ &&
               (earlier.time < blockTime_ || earlier.thread == thread ||
                (earlier.thread / warpLanes == thread / warpLanes && earlier.time < warpTimes_[thread / warpLanes]));
    }
    [[nodiscard]] Order orderOf(const Moment& earlier, int thread) const {
        return precedesPlainly(earlier, thread) ? Order::Certain
               : threads_.empty()               ? Order::None
                                                : orderByClocks(earlier, thread);
    }

    /// By any thread of the block, if only in practice.
    [[nodiscard]] bool isKnownToAny(const Moment& earlier) const;
    /// Whether a fence of the proxy lies between the two.
    [[nodiscard]] bool isFenced(Proxy proxy, const Moment& earlier, int thread) const;

    void synchronizeBlock();
    /// `isWhole` if the warp has no other lanes left.
    void synchronizeLanes(int warp, LaneMask lanes, bool isWhole);
    void arrive(Channel channel, int warp, LaneMask lanes);
    void depart(Channel channel, int warp, LaneMask lanes);
    /// Gives one channel what the other holds, and empties that.
    void transfer(Channel from, Channel to);
    void clear(Channel channel) { channelsOf(channel).erase(keyOf(channel)); }
    /// Releases only what a fence has, and the rest in practice.
    void arriveRelaxed(Channel channel, int warp, LaneMask lanes);

    // These are about all that the lanes have given an agent so far.
    void arriveWithWork(Channel channel, qint64 agent, int warp, LaneMask lanes);
    /// Each of the lanes learns of the work of all of them.
    void awaitWork(qint64 agent, int warp, LaneMask lanes);
    /// Adds it, and all that they have done themselves, to the open group of a thread or a warp.
    void addToGroup(Unit unit, std::span<const int> owners, std::span<const int> warps, LaneMask lanes);
    void commitGroup(Unit unit, int owner);
    void awaitGroups(Unit unit, int owner, std::size_t pending, int warp, LaneMask lanes);

    void fenceProxies(int warp, LaneMask lanes, quint32 proxies);
    void fence(int warp, LaneMask lanes, const MemoryOrder& order);
    /// Whether a write of the thread that is not plain would release anything.
    [[nodiscard]] bool hasNews(int thread, const MemoryOrder& order) const;
    /// An atomic keeps what others have released through the flag, and a store does not.
    void publish(Flag& flag, int thread, const MemoryOrder& order, bool isAtomic);
    void observe(const Flag& flag, int thread, const MemoryOrder& order);
    /// After an atomic on the word, whose result the thread uses or not.
    void noteAtomic(quint64 word, int thread, bool observes);
    /// Whether the last atomic on the word returned its result in the thread's past, and with that all before it.
    [[nodiscard]] bool hasSeenAtomicsOn(quint64 word, int thread) const;

private:
    struct Groups {
        Knowledge open;
        std::deque<Knowledge> committed;
    };

    [[nodiscard]] Channels& channelsOf(Channel channel) {
        return channel.kind == Channel::Barrier ? barriers_ : phases_;
    }
    [[nodiscard]] static quint64 keyOf(Channel channel) { return quint64{channel.kind} << 32 | channel.number; }
    [[nodiscard]] Order orderByClocks(const Moment& earlier, int thread) const;
    [[nodiscard]] Knowledge& change(int thread);
    /// All that the lanes have done and know.
    [[nodiscard]] Knowledge presentOf(int warp, LaneMask lanes);
    [[nodiscard]] Clock workOf(qint64 agent, int warp, LaneMask lanes);
    void teach(const Knowledge& news, int warp, LaneMask lanes);

    qint64 block_ = 0;
    quint32 now_ = 1;
    quint32 blockTime_ = 1;
    std::vector<quint32> warpTimes_;
    Knowledge common_;               ///< Of all threads, since the last barrier.
    Clock beforeBarrier_;            ///< Empty until it is asked for.
    std::vector<Knowledge> threads_; ///< Beyond that. Empty until one has any.
    quint32 changedWarps_ = 0;
    Channels barriers_;
    Channels& phases_;
    std::map<std::pair<Unit, int>, Groups> groups_;
    std::unordered_map<quint32, qint64> barrierAgents_; ///< From 0, by the mbarrier's offset.
    std::unordered_map<quint64, Moment> observations_;  ///< By word.
};

} // namespace warpdesk::emulator
