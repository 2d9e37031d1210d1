#pragma once

#include "core/emulator/decode/decoder.h"

/// Each of these decodes a family of opcodes, and stands in one file with the actions that execute them.
namespace warpdesk::emulator {

/// Finds the family by the opcode's name.
void decodeInstruction(Decoder& decoder);

void decodeComputation(Decoder& decoder);
/// Leaves the forms that it does not know to `decodeComputation`.
void decodeFloatComposite(Decoder& decoder);

void decodeMove(Decoder& decoder);
void decodeAddressConversion(Decoder& decoder);
void decodeSpaceTest(Decoder& decoder);

void decodeLoad(Decoder& decoder);
void decodeStore(Decoder& decoder);
void decodeAtomicAccess(Decoder& decoder);
void decodeAsyncCopy(Decoder& decoder);
void decodeMbarrier(Decoder& decoder);

void decodeAddressMapping(Decoder& decoder);
void decodeLaunchControl(Decoder& decoder);
void decodeTensorMapEdit(Decoder& decoder);
void decodeWarpgroupProduct(Decoder& decoder);
void decodeRegisterCount(Decoder& decoder);
void decodeTcgen05(Decoder& decoder);
// These follow once .cluster, .async or .bulk is taken.
void decodeClusterBarrier(Decoder& decoder);
void decodeRemoteStore(Decoder& decoder);
void decodeBulkCopy(Decoder& decoder);
void decodeBulkStore(Decoder& decoder);

void decodeBranch(Decoder& decoder);
void decodeIndexedBranch(Decoder& decoder);
void decodeReturn(Decoder& decoder);
void decodeExit(Decoder& decoder);
void decodeTrap(Decoder& decoder);
void decodeSleep(Decoder& decoder);
void decodeCall(Decoder& decoder);

void decodeStackSave(Decoder& decoder);
void decodeStackRestore(Decoder& decoder);
void decodeStackAllocation(Decoder& decoder);

void decodeBarrier(Decoder& decoder);
void decodeFence(Decoder& decoder);
void decodeHint(Decoder& decoder);

void decodeShuffle(Decoder& decoder);
void decodeVote(Decoder& decoder);
void decodeMatch(Decoder& decoder);
void decodeWarpReduction(Decoder& decoder);
void decodeElect(Decoder& decoder);
void decodeActiveMask(Decoder& decoder);

void decodeMatrixRows(Decoder& decoder);
void decodeMatrixTranspose(Decoder& decoder);
void decodeWmma(Decoder& decoder);

void decodeTextureRead(Decoder& decoder);
void decodeSurfaceAccess(Decoder& decoder);

} // namespace warpdesk::emulator
