#pragma once

#include "core/emulator/checks/taint.h"

namespace warpdesk::emulator {

/// Which bits of a cluster's memory, or of a warp's local memory, are unwritten.
class ShadowMemory {
public:
    explicit ShadowMemory(std::size_t bytes = 0) : unwritten_(bytes, std::byte{0xff}) {}

    [[nodiscard]] std::size_t size() const { return unwritten_.size(); }
    /// Makes a range unwritten, as it was at the start.
    void forget(std::size_t offset, std::size_t bytes);
    void copy(std::size_t to, const ShadowMemory& source, std::size_t from, std::size_t bytes);
    void markWritten(std::size_t offset, std::size_t bytes) { std::memset(unwritten_.data() + offset, 0, bytes); }

    [[nodiscard]] std::optional<std::size_t> firstUnwritten(std::size_t offset, std::size_t bytes) const {
        const std::size_t end = offset + bytes;
        while (offset + sizeof(quint64) <= end && unwrittenBits(offset, sizeof(quint64)) == 0)
            offset += sizeof(quint64);
        while (offset < end && unwritten_[offset] == std::byte{})
            ++offset;
        return offset < end ? std::optional(offset) : std::nullopt;
    }

    // These are for 1, 2, 4 or 8 bytes.
    [[nodiscard]] quint64 unwrittenBits(std::size_t offset, int bytes) const {
        return readBits(&unwritten_[offset], bytes);
    }
    /// For the store of a tainted value.
    void markTainted(std::size_t offset, int bytes, quint64 bits, const Origin& origin);
    /// That of a tainted value stored here, if that is what the first unwritten byte holds.
    [[nodiscard]] Origin storedOrigin(std::size_t offset, quint64 unwrittenBits) const;
    /// Whether the unwritten byte is in a gap that is short enough for padding, after a written one.
    [[nodiscard]] bool followsWrittenClosely(std::size_t offset) const;
    /// Whether such a byte lies in a gap that alignment leaves in a struct, in a variable that ends at `end`. Unless it
    /// may be the only struct, a neighbour must have the same gap.
    [[nodiscard]] bool looksLikePadding(std::size_t offset, std::size_t end, bool mayBeAlone) const;

private:
    std::vector<std::byte> unwritten_;
    std::vector<Origin> origins_; ///< By byte; empty until a tainted value is stored.
};

} // namespace warpdesk::emulator
