#pragma once

#include "core/emulator/machine/access.h"

/// Follows unwritten values from their loads to where they matter.
namespace warpdesk::emulator {

/// How an operation passes on a taint.
enum class Spread : quint8 {
    Whole, ///< One tainted bit taints the result.
    Bits   ///< A bit of the result is tainted if other values of the tainted bits change it.
};

/// Reports the loads that the lanes' taint comes from. `use` ends the sentence "The value …".
void reportUnwritten(Warp& warp, const Taint* taint, LaneMask lanes, const char* use);

/// Runs an instruction in a warp that has tainted registers.
void executeAmongTaints(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// Taints the results of the operation that is about to run.
void taintResults(Warp& warp, const Operation& operation, Spread spread, LaneMask lanes);

/// The taint of the element at `offset` in what each lane reads.
void addLoadedTaint(Warp& warp, const Access& access, int offset, const DataType& type, Taint& taint);

/// Gives that taint to the register that the element was loaded into, which is clean until then.
void taintLoaded(Warp& warp, const Access& access, int offset, const DataType& type, Operand result);

/// Marks that element as written with a value of that taint, which may be null.
void storeTaint(Warp& warp, const Access& access, int offset, int bytes, const Taint* taint);

} // namespace warpdesk::emulator
