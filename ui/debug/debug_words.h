#pragma once

#include "core/base/diagnostic.h"
#include "core/launch/protocol/debug_calls.h"
#include "core/run/place_words.h"

namespace warpdesk {

/// "k.cu:12", or "PTX line 80".
[[nodiscard]] inline QString codeLineWords(const CodeLine& at) {
    return at.file.isEmpty() ? fill("PTX line %1", at.line) : shortPlace(at.file, at.line);
}

/// "thread (3,1) of block (0,2)".
[[nodiscard]] inline QString debugThreadWords(const DebugPlace& place, const DebugStop& stop) {
    return fill("thread %1 of block %2", coordinateWords(place.thread, stop.block),
                coordinateWords(place.block, stop.grid));
}

/// "tile[3][5]".
[[nodiscard]] inline QString debugElementWords(const DebugElement& element, const DebugStop& stop) {
    const auto array = std::ranges::find(stop.arrays, element.array, &DebugArray::name);
    return array != stop.arrays.end() ? array->nameOf(element.index) : element.array;
}

} // namespace warpdesk
