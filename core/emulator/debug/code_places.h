#pragma once

#include "core/emulator/routines/routine.h"
#include "core/launch/protocol/debug_calls.h"

namespace warpdesk::emulator {

/// A function that an instruction is in, or was inlined into.
struct InlineFrame {
    QString function;
    CodeLine source;
    int scope = 0; ///< The innermost of that function, in DebugInfo::scopes.
    bool isOwn = false;

    bool operator==(const InlineFrame&) const = default;
};

/// Which line each instruction stands on, and where lines begin.
class CodePlaces {
public:
    /// With no files of the user's, the lines are those of the PTX.
    CodePlaces(const ptx::Module& module, const Program& program, const KernelNames& names,
               const debuginfo::DebugInfo& info, const QStringList& ownFiles);

    /// The innermost first; never empty.
    [[nodiscard]] const QList<InlineFrame>& framesAt(int instruction) const {
        return chains_[places_[instruction].chain];
    }
    [[nodiscard]] CodeLine lineOf(int instruction, const InlineFrame& frame) const;
    /// Whether a step by lines stops before it.
    [[nodiscard]] bool startsLine(int instruction) const { return places_[instruction].startDepth >= 0; }
    /// How deep it is inlined: the line that it starts, or else its innermost own line. -1 outside the user's files.
    [[nodiscard]] int depthOf(int instruction) const;
    /// Those before which a thread begins that line.
    [[nodiscard]] std::vector<int> startsOf(const CodeLine& line) const;
    /// The next in that file that has any; 0 for none.
    [[nodiscard]] int nextLineWithCode(const CodeLine& line) const;

    struct Place {
        int chain = 0;
        int startDepth = -1;
        CodeLine signature; ///< Of a function, at its first line.
    };

private:
    [[nodiscard]] QList<CodeLine> linesStartedBy(int instruction) const;

    const Program& program_;
    bool isPtx_;
    std::vector<QList<InlineFrame>> chains_;
    std::vector<Place> places_; ///< By instruction.
};

} // namespace warpdesk::emulator
