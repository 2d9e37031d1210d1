#pragma once

#include "core/emulator/debug/debugged_kernel.h"

namespace warpdesk::emulator {

/// The buffers of a launch and the kernel's variables outside the threads, each under a name of its own.
class NamedArrays {
public:
    struct Entry {
        DebugArray array;
        std::byte* host = nullptr; ///< Null in shared memory.
        quint64 offset = 0;        ///< There, in a block's.
        qint64 count = 0;

        [[nodiscard]] qint64 bytes() const { return count * sizeOf(array.type); }
        /// Null in shared memory without a block.
        [[nodiscard]] std::byte* hostIn(Block* block) const;
    };
    struct Found {
        const Entry* entry = nullptr;
        DebugElement element;
    };

    /// The buffers are the regions of global memory with those names.
    NamedArrays(const DebuggedKernel& kernel, const MemoryMap& memory, const QList<DebugArray>& buffers);

    [[nodiscard]] const std::vector<Entry>& all() const { return entries_; }
    /// With an Error unless the array has that element.
    [[nodiscard]] Result<const Entry*> holderOf(const DebugElement& element) const;
    /// The element that a byte which the block can reach belongs to.
    [[nodiscard]] std::optional<Found> find(Block& block, const std::byte* host) const;

private:
    void add(const Region& region, Space space, DebugArray array);

    std::vector<Entry> entries_;
    std::vector<const Region*> regions_;
};

} // namespace warpdesk::emulator
