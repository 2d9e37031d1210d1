#include "core/run/ptx_origins.h"

#include "core/build/link_stage.h"

#include <algorithm>

namespace warpdesk {
namespace {

/// A wrapper has code on no more lines than this, and all of that lies this near in the PTX.
constexpr qsizetype mostWrapperLines = 4;
constexpr int wrapperReach = 300;

QSet<int> pipelineLinesOf(const QByteArray& ptx) {
    QSet<int> lines;
    for (const char* opcode :
         {"mbarrier.", "wgmma.", "tcgen05.", "tensormap.", "setmaxnreg.", "barrier.cluster.", ".async."}) {
        ptx::LineCounter counter(ptx);
        for (qsizetype at = ptx.indexOf(opcode); at >= 0; at = ptx.indexOf(opcode, at + 1))
            lines.insert(counter.lineAt(static_cast<int>(at)));
    }
    return lines;
}

/// Whether the innermost function of the origin is small, in this one of its inlined copies.
bool startsInWrapper(const ptx::SourceMap& map, int ptxLine, const QList<SourceLine>& origin) {
    QSet<int> lines;
    for (int near = std::max(ptxLine - wrapperReach, 1); near < ptxLine + wrapperReach; ++near) {
        const QList<SourceLine> other = map.originOf(near);
        if (other.size() >= origin.size() && std::equal(origin.rbegin(), origin.rend() - 1, other.rbegin()))
            lines.insert(other[other.size() - origin.size()].line);
    }
    return lines.size() <= mostWrapperLines;
}

} // namespace

PtxOrigins::PtxOrigins(const Build& build) : parts_(linkedParts(build)), lines_(linkedModules(build)) {
    for (const Build* part : std::as_const(parts_)) {
        sources_.append(part->module ? ptx::SourceMap(*part->module) : ptx::SourceMap());
        pipelineLines_.append(part->module ? pipelineLinesOf(part->module->text) : QSet<int>());
    }
}

bool PtxOrigins::isOfPipeline(int ptxLine) const {
    const auto [index, line] = lines_.at(ptxLine);
    return pipelineLines_[index].contains(line);
}

bool PtxOrigins::isInKernel(int ptxLine) const {
    const auto [index, line] = lines_.at(ptxLine);
    const ptx::Function* function = parts_[index]->module ? parts_[index]->module->functionAround(line) : nullptr;
    return function != nullptr && function->isEntry;
}

QList<SourceLine> PtxOrigins::originOf(int ptxLine) const {
    const auto [index, line] = lines_.at(ptxLine);
    QList<SourceLine> origin = sources_[index].originOf(line);
    while (origin.size() > 1 && isOfPipeline(ptxLine) &&
           (!firstOwnLine({origin.first()}, parts_[index]->sources) || startsInWrapper(sources_[index], line, origin)))
        origin.removeFirst();
    return origin;
}

SourceLine PtxOrigins::of(int ptxLine) const {
    const auto [index, line] = lines_.at(ptxLine);
    const Build& part = *parts_[index];
    return ownLine(part, originOf(ptxLine), line).value_or(SourceLine{part.file});
}

SourceLine PtxOrigins::of(int ptxLine, int callLine) const {
    const SourceLine own = of(ptxLine);
    const bool takesCall = own.line == 0 || (isOfPipeline(ptxLine) && callLine > 0 && callLine != ptxLine &&
                                             isInKernel(callLine) && !isInKernel(ptxLine));
    return takesCall ? of(callLine) : own;
}

CallChain PtxOrigins::chainOf(int ptxLine, int callLine) const {
    CallChain chain;
    for (const int step : ptxLine == callLine || callLine == 0 ? QList{ptxLine} : QList{ptxLine, callLine})
        for (const SourceLine& frame : originOf(step))
            if (const auto own = firstOwnLine({frame}, parts_[lines_.at(step).module]->sources))
                chain.append(*own);
    return chain;
}

SourceLine PtxOrigins::foreignOriginOf(int ptxLine) const {
    const auto [index, line] = lines_.at(ptxLine);
    const QList<SourceLine> origin = sources_[index].originOf(line);
    return languageOf(parts_[index]->file) == Language::Ptx && !origin.isEmpty() ? origin.last() : SourceLine();
}

} // namespace warpdesk
