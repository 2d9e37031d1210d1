#pragma once

#include "core/emulator/program/address_space.h"

namespace warpdesk::emulator {

/// All of global memory at one time. Snapshots share the pages that are alike.
class MemorySnapshot {
public:
    /// `heldBytes` follows the size of the pages that all snapshots hold, and must outlive them.
    MemorySnapshot(const AddressSpace& memory, const MemorySnapshot* similar, std::size_t& heldBytes);

    /// The memory must have the regions that it had.
    void restore(const AddressSpace& memory) const;

private:
    using Page = std::vector<std::byte>;

    std::vector<std::shared_ptr<const Page>> pages_;
    DeviceHeap::Ranges heap_;
};

} // namespace warpdesk::emulator
