#pragma once

#include "core/emulator/decode/depot.h"
#include "core/emulator/decode/module_symbols.h"

#include <QDeadlineTimer>

#include <stop_token>

namespace warpdesk::emulator {

/// Where decoding put what the PTX names, for a debugger.
struct KernelNames {
    struct OfRoutine {
        const ptx::Function* function = nullptr;
        Symbols symbols; ///< Of its outermost scope.
        Depot depot;
    };

    std::vector<OfRoutine> routines;
    Symbols ofModule;
};

/// Decodes a kernel, and then each function that it can reach. An Error is a stop, or the deadline.
///
/// What cannot run goes to the program's refusals if calls by name lead to it. A function that only a pointer leads to,
/// as most of a virtual table, may never be called, so it keeps its refusals until a thread does call it.
[[nodiscard]] Result<Program> decodeKernel(ModuleSymbols& symbols, const ptx::Function& kernel,
                                           const std::stop_token& stop, const QDeadlineTimer& deadline,
                                           KernelNames* names = nullptr);

} // namespace warpdesk::emulator
