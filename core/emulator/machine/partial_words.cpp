#include "core/emulator/machine/partial_words.h"

namespace warpdesk::emulator {

void PartialWords::noteRounding(const MemoryMap& memory, const Lanes& addresses, LaneMask lanes) {
    forEachLane(lanes, [&](int lane) {
        const quint64 address = addresses[lane] & lowBits(memory.addressBits());
        const Space space = spaceAt(address);
        const quint64 inSpace = space == Space::Global ? address : address % windowBytes;
        const quint64 word = inSpace - inSpace % wordBytes;
        const Region* region = memory.in(space).find(word);
        if (!region || word + wordBytes <= region->base + region->bytes)
            return;
        LaneMask& allowed = lanesByWord_[address / wordBytes];
        allowed = inSpace < region->base + region->bytes ? allowed | laneBit(lane) : allowed & ~laneBit(lane);
    });
}

LaneMask PartialWords::lanesAt(quint64 address) const {
    const auto found = lanesByWord_.find(address / wordBytes);
    return found == lanesByWord_.end() ? 0 : found->second;
}

} // namespace warpdesk::emulator
