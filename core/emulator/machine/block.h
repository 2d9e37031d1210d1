#pragma once

#include "core/emulator/machine/barriers.h"
#include "core/emulator/machine/grid.h"
#include "core/emulator/machine/observer.h"
#include "core/emulator/machine/tensor_memory.h"
#include "core/emulator/machine/warpgroups.h"

namespace warpdesk::emulator {

/// The warps of one block and what they share.
class Block {
public:
    /// What the blocks of a cluster did when each warp had had a turn.
    struct Round {
        bool hasLooped = false;
        bool hasWorked = false;
        bool wroteGlobal = false;
        quint64 clock = 0;
    };

    Block(Cluster& cluster, int rank, FindingLog& findings);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    void setObservers(Observers observers);
    void start(qint64 clusterNumber);
    /// Between rounds, and without the observers.
    void takeStateOf(const Block& other);
    /// Gives each warp a turn.
    void runRound(Round& round);
    [[nodiscard]] bool isFinished() const { return liveWarps_ == 0; }
    [[nodiscard]] bool pollsGlobalMemory() const { return pollsGlobal_; }
    [[nodiscard]] std::size_t fingerprint(std::size_t seed) const;
    /// Hands what it printed to the grid.
    void flushOutput();

    [[nodiscard]] Grid& grid() { return grid_; }
    [[nodiscard]] Cluster& cluster() { return cluster_; }
    [[nodiscard]] qint64 number() const { return number_; }
    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] std::span<Warp> warps() { return warps_; }
    [[nodiscard]] int liveWarps() const { return liveWarps_; }
    [[nodiscard]] Barriers& barriers() { return barriers_; }
    [[nodiscard]] Warpgroups& warpgroups() { return warpgroups_; }
    [[nodiscard]] TensorMemory& tensorMemory() { return tensorMemory_; }
    [[nodiscard]] std::span<std::byte> sharedMemory() { return shared_; }
    [[nodiscard]] const Lanes* registers() const { return registers_.data(); }

    /// Tells each observer of an event, given as a member of `Observer`.
    template <typename Event, typename... Arguments>
    void tell(Event event, Arguments&&... arguments) {
        for (const std::unique_ptr<Observer>& observer : observers_)
            (*observer.*event)(arguments...);
    }
    [[nodiscard]] bool isObserved() const { return !observers_.empty(); }
    void synchronize(const Synchronization& event) { tell(&Observer::onSynchronization, event); }
    [[nodiscard]] std::span<Observer* const> stepObservers() const { return stepObservers_; }

    /// A finding about one of its threads, for the caller to fill in; null for a repeat.
    Finding* report(const FindingLog::Site& site, Fault kind, int thread, bool isWithinWarp = false);

    /// 0 if there is no room.
    [[nodiscard]] quint64 allocateOnHeap(quint64 bytes);
    void print(QByteArrayView text);
    /// Emulated time, in nanoseconds or cycles, passes only when it is read or slept through.
    quint64 readClock() { return lastReading_ = clock_ += 256; }
    void sleep(quint64 nanoseconds) { clock_ += nanoseconds; }
    void noteGlobalWrite() { wroteGlobal_ = true; }
    void noteGlobalPoll() { pollsGlobal_ = true; }
    void noteFlagRead() { hasReadFlag_ = true; }
    /// Whether a thread has used what a volatile or atomic access read.
    [[nodiscard]] bool hasReadFlag() const { return hasReadFlag_; }
    void noteWarpExit();
    /// Halts the grid after very many, as a loop has then run away.
    void noteFault();

private:
    void setRegisters(int first, const std::array<qint64, 3>& values);

    Cluster& cluster_;
    Grid& grid_;
    int rank_;
    FindingLog& findings_;
    std::array<Lanes, BlockRegister::Count> registers_;
    qint64 number_ = 0;
    std::vector<Warp> warps_;
    int liveWarps_ = 0;
    Barriers barriers_{*this};
    Warpgroups warpgroups_{*this};
    TensorMemory tensorMemory_{*this};
    std::span<std::byte> shared_;
    Observers observers_;
    std::vector<Observer*> stepObservers_;
    QByteArray output_;
    quint64 clock_ = 0;
    quint64 lastReading_ = 0;
    qint64 faults_ = 0;
    bool wroteGlobal_ = false;
    bool pollsGlobal_ = false;
    bool hasReadFlag_ = false;
};

} // namespace warpdesk::emulator
