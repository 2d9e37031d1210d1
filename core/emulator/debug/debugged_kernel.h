#pragma once

#include "core/emulator/debug/code_places.h"
#include "core/emulator/debug/value_types.h"
#include "core/emulator/machine/block.h"

namespace warpdesk::emulator {

/// What the text of a function says of one of its registers.
struct RegisterUse {
    int firstLine = std::numeric_limits<int>::max(); ///< Of the first instruction that writes it.
    ElementType type = ElementType::I32;             ///< As instructions take it.
};

/// A thread that has not exited, as it stands at some moment.
struct ThreadState {
    /// `stepping` is the warp that is about to step, if any.
    [[nodiscard]] static std::optional<ThreadState> of(Warp& warp, int lane, const Warp* stepping);

    /// Of the calls that it is in, the kernel being the first.
    [[nodiscard]] const Frame& call(std::size_t depth) const {
        return depth < strand->callers.size() ? strand->callers[depth] : strand->frame;
    }
    [[nodiscard]] int instructionIn(std::size_t depth) const {
        return depth < strand->callers.size() ? call(depth).next - 1 : instruction;
    }

    Warp* warp = nullptr;
    const Strand* strand = nullptr;
    int instruction = 0;
    int lane = 0;
};

/// A call, be it inlined or not.
struct StackFrame {
    const InlineFrame* code = nullptr;
    std::size_t depth = 0; ///< That of the real call.
    int routine = 0;
    CodeLine at;
};

/// All that is known of a kernel without running it.
struct DebuggedKernel {
    DebuggedKernel(const ptx::Module& module, Program decoded, KernelNames decodedNames, const QStringList& ownFiles);
    Q_DISABLE_COPY_MOVE(DebuggedKernel)
    ~DebuggedKernel() = default;

    /// The innermost first.
    [[nodiscard]] QList<StackFrame> stackOf(const ThreadState& thread) const;
    /// The innermost in the user's files, or else the outermost.
    [[nodiscard]] StackFrame ownFrameOf(const ThreadState& thread) const;
    [[nodiscard]] const Symbol* symbolNamed(int routine, QByteArrayView name) const;
    /// Those that are declared by the frame's line, the innermost and latest first. Not the module's.
    [[nodiscard]] std::vector<std::pair<const debuginfo::ScopeVariable*, debuginfo::PtxRange>>
    variablesOf(const StackFrame& frame) const;
    [[nodiscard]] bool hasVariables() const;

    Program program;
    KernelNames names;
    ValueTypes types;
    CodePlaces places;
    std::vector<std::unordered_map<std::string_view, RegisterUse>> registers; ///< By routine.
};

} // namespace warpdesk::emulator
