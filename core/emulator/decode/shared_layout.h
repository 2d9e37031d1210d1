#pragma once

#include "core/emulator/program/regions.h"

#include <map>

namespace warpdesk::emulator {

/// The shared variables that a kernel names, each by the place of its declaration in the text.
struct SharedVariables {
    struct Variable {
        quint64 bytes = 0;
        quint64 alignment = 1;
    };

    std::map<qsizetype, Variable> fixed;
    quint64 dynamicAlignment = 0; ///< 0 where it has no dynamic shared memory.
};

struct SharedLayout {
    std::map<qsizetype, quint64> addresses;
    quint64 dynamicAddress = 0;
};

/// Each variable gets the address that ptxas gives it, plus a multiple of 1 KiB that sets it apart from the others. So
/// alignments and swizzles are a GPU's, and every address fits the 18 bits of a matrix descriptor.
[[nodiscard]] SharedLayout layOutAsOnGpu(const SharedVariables& variables);

} // namespace warpdesk::emulator
