#pragma once

#include "core/inspect/sass/sass.h"

namespace warpdesk {

/// Reads what `nvdisasm -c -gi -gp -hex` printed, and joins to it what `nvdisasm -c -plr -lrm count` did, if anything.
/// The padding after each function's end is left out.
[[nodiscard]] Disassembly parseDisassembly(const QByteArray& listing, const QByteArray& liveness = {});

/// A listing to print or save: addresses, instructions, live registers, and the source line wherever it changes.
[[nodiscard]] QByteArray renderSass(const Disassembly& disassembly);

} // namespace warpdesk
