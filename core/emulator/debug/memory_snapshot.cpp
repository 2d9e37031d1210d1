#include "core/emulator/debug/memory_snapshot.h"

#include <cstring>

namespace warpdesk::emulator {
namespace {

template <typename Visit>
void forEachGlobalPage(const AddressSpace& memory, const Visit& visit) {
    constexpr quint64 pageBytes = 1 << 16;
    for (const Region& region : memory.in(Space::Global))
        for (quint64 at = 0; at < region.bytes; at += pageBytes)
            visit(std::span(region.host + at, std::min(pageBytes, region.bytes - at)));
}

} // namespace

MemorySnapshot::MemorySnapshot(const AddressSpace& memory, const MemorySnapshot* similar, std::size_t& heldBytes) {
    forEachGlobalPage(memory, [&](std::span<std::byte> bytes) {
        if (similar != nullptr && std::memcmp(similar->pages_[pages_.size()]->data(), bytes.data(), bytes.size()) == 0)
            return pages_.push_back(similar->pages_[pages_.size()]);
        heldBytes += bytes.size();
        pages_.emplace_back(new Page(bytes.begin(), bytes.end()), [&heldBytes](const Page* page) {
            heldBytes -= page->size();
            delete page;
        });
    });
    if (memory.heap() != nullptr)
        heap_ = memory.heap()->ranges();
}

void MemorySnapshot::restore(const AddressSpace& memory) const {
    auto page = pages_.begin();
    forEachGlobalPage(memory, [&](std::span<std::byte> bytes) { std::ranges::copy(**page++, bytes.begin()); });
    if (memory.heap() != nullptr)
        memory.heap()->ranges() = heap_;
}

} // namespace warpdesk::emulator
