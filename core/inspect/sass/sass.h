#pragma once

#include "core/inspect/sass/schedule.h"
#include "core/os/process.h"
#include "core/ptx/source_map.h"

namespace warpdesk {

struct SassLine {
    enum class Kind { Instruction, Label };

    Kind kind = Kind::Instruction;
    QString text; ///< "@P0 FFMA R4, R8, R9, R4", or the label without its colon.
    int address = 0;
    QList<SourceLine> origin; ///< The line itself, then each call that it was inlined into.
    int ptxLine = 0;          ///< 0 where unknown.
    std::optional<int> liveRegisters;
    std::optional<Schedule> schedule;

    /// "FFMA.FTZ": without the guard and the operands.
    [[nodiscard]] QString opcode() const;
};

/// A kernel with the device functions that it calls, or a relocatable function.
struct SassFunction {
    QString name;
    QList<SassLine> lines;
};

struct Disassembly {
    QList<SassFunction> functions;

    /// Null if there is none.
    [[nodiscard]] const SassFunction* find(const QString& name) const;
    /// The function, then those that it calls, directly or not, where they are functions of their own, as in linked
    /// code.
    [[nodiscard]] QList<const SassFunction*> withCallees(const SassFunction& caller) const;
    [[nodiscard]] qsizetype bytes() const;
};

/// Runs nvdisasm for the lines and for liveness, side by side, and joins the two. With `only` set, just that function.
[[nodiscard]] Result<Disassembly> disassemble(const QByteArray& cubin, const QString& only, const QString& nvdisasm,
                                              const RunLimits& limits, Log& log);

} // namespace warpdesk
