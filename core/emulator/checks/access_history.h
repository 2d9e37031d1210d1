#pragma once

#include "core/emulator/checks/clock.h"

#include <atomic>
#include <mutex>
#include <vector>

/// What the race checker remembers of earlier accesses.
namespace warpdesk::emulator {

/// One lane of an event: the event's number, times 32, plus the lane. Those of later events are higher. 0 is none.
using Mark = quint32;

/// A warp's accesses by one instruction, between two of its block's synchronising events.
struct AccessEvent {
    qint64 block;
    quint32 time;
    int warp;
    int instruction;
    int kernelInstruction; ///< The kernel's own call that led there.

    bool operator==(const AccessEvent&) const = default;
};

/// Events by their numbers. Several host threads may add to it, each through a cursor of its own.
class EventLog {
public:
    struct Cursor {
        quint32 next = 0;
        quint32 end = 0;
    };
    static constexpr quint32 mostEvents = (1 << 27) - 1;

    explicit EventLog(quint32 capacity) : capacity_(capacity) {}

    /// The mark of its lane 0, or 0 if the log is full.
    [[nodiscard]] Mark add(const AccessEvent& event, Cursor& cursor);
    [[nodiscard]] const AccessEvent& eventOf(Mark mark) const { return at(mark / warpLanes); }
    [[nodiscard]] Moment momentOf(Mark mark) const {
        const AccessEvent& event = eventOf(mark);
        return {event.block, (event.warp * warpLanes) + static_cast<int>(mark % warpLanes), event.time};
    }
    /// Lower marks are forgotten.
    [[nodiscard]] Mark floor() const { return first_ * warpLanes; }
    /// For a log with one cursor. True if the numbers start over, so that old marks must be wiped out.
    [[nodiscard]] bool forgetAll(Cursor& cursor);

private:
    static constexpr quint32 chunkEvents = 1 << 12;
    using Chunk = std::array<AccessEvent, chunkEvents>;

    [[nodiscard]] AccessEvent& at(quint32 number) const {
        return (*chunks_[(number - first_) / chunkEvents])[(number - first_) % chunkEvents];
    }

    quint32 capacity_;
    quint32 first_ = 1;
    quint32 claimed_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Chunk>> chunks_; ///< It never moves, as other threads read it.
};

/// Adds events to a log, and uses a recent one again where it can.
struct EventWriter {
    EventLog& log;
    EventLog::Cursor cursor;
    std::array<Mark, 64> recent{};

    /// 0 if the log is full.
    [[nodiscard]] Mark markOf(const AccessEvent& event);
};

/// Accesses of one kind do not tell each other apart, but for their threads and times.
struct AccessKind {
    enum Strength : quint8 { Plain, Volatile, AtomicInBlock, AtomicInDevice };
    static constexpr int count = 8;

    Strength strength = Plain;
    bool writes = false;

    [[nodiscard]] int index() const { return (2 * strength) + (writes ? 1 : 0); }
    [[nodiscard]] static AccessKind at(int index) { return {static_cast<Strength>(index / 2), index % 2 != 0}; }
};

/// The marks on 4 KiB of memory. A cell is as wide as the narrowest access so far, and at most a word. It has a few
/// places for each kind of access. All cells' marks in one place are a row, which is made when it is first needed.
class ShadowPage {
public:
    static constexpr std::size_t bytes = 4096;
    static constexpr int placesPerKind = 4;
    /// Not marks, but for each cell the warps whose threads raced to write the value that is there.
    static constexpr int agreementRow = AccessKind::count * placesPerKind;

    [[nodiscard]] int cellShift() const { return cellShift_; }
    void fitCellsTo(int accessBytes);
    /// A bit for each that was made, but for `agreementRow`.
    [[nodiscard]] quint32 madeRows() const { return madeRows_; }
    [[nodiscard]] Mark* findRow(int row) const { return rows_[row].get(); }
    [[nodiscard]] Mark* row(int row) { return rows_[row] ? rows_[row].get() : makeRow(row); }
    [[nodiscard]] std::size_t heldBytes() const {
        return std::popcount(madeRows_) * sizeof(Mark) * (bytes >> cellShift_);
    }
    void wipe();
    void forget(std::size_t offset, std::size_t length);

    // A word is crowded if one more access of the page's crowded kind would change nothing. Any thread may ask.
    [[nodiscard]] bool hasCrowdOf(AccessKind kind) const {
        return crowdedKind_.load(std::memory_order_relaxed) == kind.index();
    }
    [[nodiscard]] quint32 crowdedWordsFrom(std::size_t offset) const {
        return crowded_[offset / 128].load(std::memory_order_relaxed) >> (offset / 4 % 32);
    }
    void markCrowded(std::size_t offset, AccessKind kind);
    void markUncrowded(std::size_t offset);
    void disperseCrowds();

private:
    [[nodiscard]] Mark* makeRow(int row);

    int cellShift_ = 2;
    quint32 madeRows_ = 0;
    std::array<std::unique_ptr<Mark[]>, agreementRow + 1> rows_; // NOLINT(modernize-avoid-c-arrays)
    std::atomic<int> crowdedKind_ = -1;
    std::array<std::atomic<quint32>, bytes / 128> crowded_{};
};

} // namespace warpdesk::emulator
