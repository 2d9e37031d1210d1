#include "core/emulator/checks/access_history.h"

#include <algorithm>

namespace warpdesk::emulator {

Mark EventLog::add(const AccessEvent& event, Cursor& cursor) {
    constexpr quint32 claimedAtOnce = 256;
    if (cursor.next == cursor.end) {
        const std::scoped_lock lock(mutex_);
        if (claimed_ + claimedAtOnce > capacity_)
            return 0;
        if (chunks_.empty())
            chunks_.reserve((capacity_ / chunkEvents) + 1);
        if (claimed_ / chunkEvents == chunks_.size())
            chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
        cursor = {first_ + claimed_, first_ + claimed_ + claimedAtOnce};
        claimed_ += claimedAtOnce;
    }
    at(cursor.next) = event;
    return cursor.next++ * warpLanes;
}

bool EventLog::forgetAll(Cursor& cursor) {
    first_ = std::max(first_, cursor.next);
    claimed_ = 0;
    cursor = {};
    const bool startsOver = first_ > mostEvents - capacity_;
    if (startsOver)
        first_ = 1;
    return startsOver;
}

Mark EventWriter::markOf(const AccessEvent& event) {
    Mark& known = recent[static_cast<unsigned>(event.instruction) % recent.size()];
    if (known < log.floor() || log.eventOf(known) != event)
        known = log.add(event, cursor);
    return known;
}

Mark* ShadowPage::makeRow(int row) {
    madeRows_ |= row < agreementRow ? 1U << row : 0;
    rows_[row] = std::make_unique<Mark[]>(bytes >> cellShift_); // NOLINT(modernize-avoid-c-arrays)
    return rows_[row].get();
}

void ShadowPage::fitCellsTo(int accessBytes) {
    const int finer = cellShift_ - std::countr_zero(static_cast<unsigned>(accessBytes));
    if (finer <= 0)
        return;
    cellShift_ -= finer;
    for (int row = 0; row <= agreementRow; ++row) {
        if (const auto coarse = std::move(rows_[row])) {
            Mark* const fine = makeRow(row);
            for (std::size_t cell = 0; cell < bytes >> cellShift_; ++cell)
                fine[cell] = coarse[cell >> finer];
        }
    }
}

void ShadowPage::wipe() {
    std::ranges::fill(rows_, nullptr);
    madeRows_ = 0;
    disperseCrowds();
}

void ShadowPage::forget(std::size_t offset, std::size_t length) {
    for (int row = 0; row <= agreementRow; ++row)
        if (Mark* const marks = findRow(row))
            std::fill(marks + (offset >> cellShift_), marks + ((offset + length - 1) >> cellShift_) + 1, 0);
    disperseCrowds();
}

void ShadowPage::markCrowded(std::size_t offset, AccessKind kind) {
    if (crowdedKind_.load(std::memory_order_relaxed) < 0)
        crowdedKind_.store(kind.index(), std::memory_order_relaxed);
    std::atomic<quint32>& words = crowded_[offset / 128];
    if (hasCrowdOf(kind))
        words.store(words.load(std::memory_order_relaxed) | 1U << (offset / 4 % 32), std::memory_order_relaxed);
}

void ShadowPage::markUncrowded(std::size_t offset) {
    std::atomic<quint32>& words = crowded_[offset / 128];
    words.store(words.load(std::memory_order_relaxed) & ~(1U << (offset / 4 % 32)), std::memory_order_relaxed);
}

void ShadowPage::disperseCrowds() {
    if (crowdedKind_.load(std::memory_order_relaxed) < 0)
        return;
    crowdedKind_.store(-1, std::memory_order_relaxed);
    for (std::atomic<quint32>& words : crowded_)
        words.store(0, std::memory_order_relaxed);
}

} // namespace warpdesk::emulator
