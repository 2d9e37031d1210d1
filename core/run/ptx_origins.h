#pragma once

#include "core/build/result/build.h"
#include "core/ptx/join.h"
#include "core/run/race_places.h"

namespace warpdesk {

/// Leads from a line of the PTX that was run, with any linked files joined to it, to the user's line. People wrap each
/// instruction of a pipeline in a small function, so such an instruction stands on the line that calls that.
class PtxOrigins {
public:
    explicit PtxOrigins(const Build& build);

    /// The line is 0 where it is unknown.
    [[nodiscard]] SourceLine of(int ptxLine) const;
    /// `callLine` is that of the kernel's own instruction, for a function that was not inlined. With -G, a line may lie
    /// in a toolkit's function, and then only the call is on a line of the user's.
    [[nodiscard]] SourceLine of(int ptxLine, int callLine) const;
    [[nodiscard]] CallChain chainOf(int ptxLine, int callLine) const;
    /// For a file of PTX, such as Triton's: the line that it was compiled from, if it says.
    [[nodiscard]] SourceLine foreignOriginOf(int ptxLine) const;
    /// 0 for a line of a linked file, whose PTX is not on show.
    [[nodiscard]] int shownLine(int ptxLine) const { return lines_.at(ptxLine).module == 0 ? ptxLine : 0; }

private:
    [[nodiscard]] bool isOfPipeline(int ptxLine) const;
    [[nodiscard]] bool isInKernel(int ptxLine) const;
    /// Without the wrappers that were inlined around it.
    [[nodiscard]] QList<SourceLine> originOf(int ptxLine) const;

    QList<const Build*> parts_;
    ptx::JoinedLines lines_;
    QList<ptx::SourceMap> sources_;
    QList<QSet<int>> pipelineLines_;
};

} // namespace warpdesk
