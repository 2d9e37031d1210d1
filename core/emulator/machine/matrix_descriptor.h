#pragma once

#include "core/emulator/machine/swizzle.h"
#include "core/emulator/machine/unit_work.h"
#include "core/emulator/machine/warp.h"

/// Where the tensor cores find a matrix in shared memory. An empty result means that the run is halted.
namespace warpdesk::emulator {

struct MatrixDescriptor {
    enum class Format : quint8 { Wgmma, Tcgen05 };

    quint32 start = 0;
    quint32 leadingBytes = 0;
    quint32 strideBytes = 0;
    Swizzle swizzle;
};

[[nodiscard]] std::optional<MatrixDescriptor> readDescriptor(Warp& warp, int lane, quint64 bits,
                                                             MatrixDescriptor::Format format);

/// Gives `factor` its pieces in the owner's shared memory, from the matrix's line `firstLine` on.
[[nodiscard]] std::optional<Factor> locateFactor(Warp& warp, int lane, const MatrixDescriptor& descriptor,
                                                 Factor factor, Block& owner, int firstLine = 0);

/// Tells the observers that a unit reads the factor.
void tellOfFactor(Warp& warp, const Factor& factor, UnitAccess access);

} // namespace warpdesk::emulator
