#pragma once

#include "core/emulator/decode/decoder.h"

namespace warpdesk::emulator {

/// A result or an argument of a call, in the caller's frame.
struct FramePlace {
    quint32 offset = 0;
    quint32 bytes = 0;
};

/// Adds a call of a function that the driver provides: `vprintf` or `__assertfail`. Any other is refused.
void addSystemCall(Decoder& decoder, std::string_view name, const std::vector<FramePlace>& results,
                   const std::vector<FramePlace>& arguments);

} // namespace warpdesk::emulator
