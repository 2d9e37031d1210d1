#pragma once

#include "core/emulator/decode/decoder.h"
#include "core/emulator/machine/cluster.h"

/// What the files of Blackwell's tensor cores share.
namespace warpdesk::emulator {

/// The 2 of ".cta_group::2".
[[nodiscard]] int takeBlockCount(Decoder& decoder);
/// "[base+offset]" in tensor memory, as a register.
[[nodiscard]] Operand decodeTensorAddress(Decoder& decoder, std::string_view text);

/// The lane's own block, or both of its pair. None, with the run halted, if the other is missing or has exited.
[[nodiscard]] std::vector<Block*> blocksWorkingFor(Warp& warp, int lane, int count);

void decodeTensorTransfer(Decoder& decoder, bool isStore);
void decodeTensorCopy(Decoder& decoder);
void decodeTensorProduct(Decoder& decoder);

} // namespace warpdesk::emulator
