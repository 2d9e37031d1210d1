#include "core/inspect/flow/arrows.h"
#include "core/inspect/flow/loops.h"
#include "core/inspect/flow/ptx_flow.h"
#include "core/inspect/ptx_listing.h"
#include "core/ptx/clean_text.h"
#include "core/ptx/header.h"
#include "core/ptx/lint.h"
#include "core/ptx/signature.h"
#include "core/ptx/source_map.h"
#include "core/ptx/tuner.h"
#include "tests/fuzz/fuzzer.h"

namespace warpdesk::fuzz {

void tryInput(const QByteArray& input) {
    static const Architecture target = Architecture::parse("sm_90").value();
    const ptx::Module module = ptx::parse(input);
    for (const ptx::FileDirective& file : module.files)
        std::ignore = module.path(file);
    for (const ptx::Function* entry : module.entries()) {
        std::ignore = parametersOf(module, *entry);
        const Flow flow = flowOf(module, *entry).flow;
        std::ignore = loopsOf(flow);
        std::ignore = inLanes(branchesOf(flow));
    }
    std::ignore = ptx::lintDirectives(module, {target});
    std::ignore = ptx::lintInstructions(module, target);
    std::ignore = listPtx(module, {.kernel = module.entryNames().value(0)});
    const ptx::SourceMap sources(module);
    for (int line = 1; line <= std::min<qsizetype>(input.count('\n') + 1, 100); ++line)
        std::ignore = sources.originOf(line);

    std::ignore = ptx::applyEdits(input, ptx::cleanText(input));
    std::ignore =
        ptx::applyEdits(input, module.header.exists() ? ptx::changeHeader(module, Version(8, 0), target)
                                                      : ptx::addHeader(module, {8, 0}, target, Platform::X64));
    for (const bool overrideOwn : {false, true}) {
        const TuningPlan plan{{.maxRegisters = 40, .maxThreads = Dim3{128}, .minBlocksPerSm = 2}, {}, overrideOwn};
        const ptx::TuningOutcome outcome = ptx::tune(module, plan);
        Q_ASSERT(outcome.entries.size() == std::ssize(module.entries()));
        ptx::LineMap lines;
        std::ignore = ptx::parse(ptx::applyEdits(input, outcome.edits, &lines));
        std::ignore = lines.originalLine(lines.editedLine(10));
    }
}

} // namespace warpdesk::fuzz
