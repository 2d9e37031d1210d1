#pragma once

#include "core/emulator/decode/linker.h"

namespace warpdesk::emulator {

/// Decodes a kernel, and then each function that it can reach, into the linker's program. What cannot run goes to the
/// linker's refusals. `parameters` has the place of each of the kernel's.
void decodeKernel(Linker& linker, const ptx::Function& kernel, std::span<const Symbol> parameters);

} // namespace warpdesk::emulator
