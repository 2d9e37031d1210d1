#pragma once

#include "core/emulator/program/lanes.h"

#include <atomic>

namespace warpdesk::emulator {

/// Combines an element with `b` and `c`, at once for all host threads. Returns whether memory changed.
inline bool updateAtomically(std::byte* place, int bytes, AtomicOperation operation, quint64 b, quint64 c,
                             quint64& found) {
    return withUnsignedOf(bytes, [&]<typename Unsigned>(Unsigned) {
        const std::atomic_ref cell(*reinterpret_cast<Unsigned*>(place));
        Unsigned old = cell.load();
        Unsigned updated = 0;
        do
            updated = static_cast<Unsigned>(operation(old, b, c));
        while (updated != old && !cell.compare_exchange_weak(old, updated));
        found = old;
        return updated != old;
    });
}

} // namespace warpdesk::emulator
