#include "core/emulator/checks/taint.h"

#include <algorithm>

namespace warpdesk::emulator {

void Taint::add(int lane, quint64 taintedBits, const Origin& origin) {
    if (taintedBits == 0)
        return;
    if (!hasLane(lanes, lane))
        origins[lane] = origin;
    bits[lane] = bitsOf(lane) | taintedBits;
    lanes |= laneBit(lane);
}

void Taint::spreadFrom(const Taint* other, LaneMask within) {
    if (other)
        forEachLane(other->lanes & within, [&](int lane) { add(lane, ~quint64{0}, other->origins[lane]); });
}

void Taint::copyFrom(const Taint* other, LaneMask within) {
    if (other)
        forEachLane(other->lanes & within, [&](int lane) { add(lane, other->bits[lane], other->origins[lane]); });
}

void RegisterTaints::assign(std::size_t slot, LaneMask lanes, const Taint* taint, int width) {
    const LaneMask incoming = taint ? taint->lanes & lanes : 0;
    if (incoming == 0 && !find(slot, lanes))
        return;
    taints_.resize(std::max(taints_.size(), slot + 1));
    if (!taints_[slot])
        taints_[slot] = std::make_unique<Taint>();
    Taint& own = *taints_[slot];
    tainted_ -= own.lanes != 0 ? 1 : 0;
    own.lanes &= ~lanes;
    if (taint)
        forEachLane(incoming,
                    [&](int lane) { own.add(lane, taint->bits[lane] & lowBits(width), taint->origins[lane]); });
    tainted_ += own.lanes != 0 ? 1 : 0;
}

void RegisterTaints::clean(std::size_t firstSlot, LaneMask lanes) {
    for (std::size_t slot = firstSlot; isActive() && slot < taints_.size(); ++slot)
        assign(slot, lanes, nullptr, 0);
}

void TrackedMemory::forget(std::size_t offset, std::size_t bytes) {
    std::fill_n(bytes_.data() + offset, bytes, std::byte{});
    if (!unwritten_.empty())
        std::fill_n(unwritten_.data() + offset, bytes, std::byte{0xff});
    // All ones is instruction -1. Each call of a -G build comes here, and a loop over the structs is far slower.
    if (!origins_.empty())
        std::memset(static_cast<void*>(origins_.data() + offset), 0xff, bytes * sizeof(Origin));
}

void TrackedMemory::copy(std::size_t to, const TrackedMemory& source, std::size_t from, std::size_t bytes) {
    std::copy_n(source.bytes_.data() + from, bytes, bytes_.data() + to);
    if (!unwritten_.empty())
        std::copy_n(source.unwritten_.data() + from, bytes, unwritten_.data() + to);
    if (!source.origins_.empty()) {
        origins_.resize(bytes_.size());
        std::copy_n(source.origins_.data() + from, bytes, origins_.data() + to);
    }
}

void TrackedMemory::markTainted(const std::byte* place, int bytes, quint64 bits, const Origin& origin) {
    writeBits(&unwritten_[offsetOf(place)], bytes, bits);
    origins_.resize(bytes_.size());
    std::fill_n(&origins_[offsetOf(place)], bytes, origin);
}

Origin TrackedMemory::storedOrigin(const std::byte* place, quint64 unwrittenBits) const {
    return origins_.empty() ? Origin() : origins_[offsetOf(place) + std::countr_zero(unwrittenBits) / 8];
}

} // namespace warpdesk::emulator
