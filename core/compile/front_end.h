#pragma once

#include "core/compile/options.h"
#include "core/compile/staging.h"
#include "core/toolchain/toolchain.h"
#include "core/worker/worker_pool.h"

namespace warpdesk {

struct SourceRequest {
    StagedSource source;
    ToolFlags flags;
    Architecture architecture;
    Platform platform = Platform::X64;
    WD_FIELDS(source, flags, architecture, platform)
};

/// How a stage runs its tool.
struct StageRun {
    RunLimits limits;
    QString keepFolder; ///< If set, the stage's files are left in a new folder there.
};

/// What a tool wrote to that file; empty if it wrote none.
[[nodiscard]] Result<QByteArray> readToolOutput(const ScratchFolder& scratch, const QString& name);

struct Translation {
    QByteArray ptx; ///< Empty if the source does not compile.
    Diagnostics diagnostics;

    [[nodiscard]] qsizetype bytes() const { return ptx.size(); }
};

// Source that does not compile is a result with diagnostics. An Error means no compiler gave a verdict.

[[nodiscard]] Result<Translation> translateWithNvcc(const SourceRequest& request, const Toolkit& toolkit,
                                                    const StageRun& stage, Log& log);

/// `expectEdits` spends time and disk on a precompiled header, which pays off from the second call.
[[nodiscard]] Result<Translation> translateWithNvrtc(const SourceRequest& request, const Toolkit& toolkit,
                                                     WorkerPool& workers, bool expectEdits, const StageRun& stage,
                                                     Log& log);

/// `libdevice` may be empty; most of the maths is then unavailable.
[[nodiscard]] Result<Translation> translateWithClang(const SourceRequest& request, const Clang& clang,
                                                     const QString& libdevice, const StageRun& stage, Log& log);

/// What the three have in common: the user's paths restored everywhere, and no failure without an error.
[[nodiscard]] Result<Translation> finishTranslation(const QString& tool, const ProcessResult& result,
                                                    const QByteArray& ptx, const StagedSource& source, LogEntry& entry);

} // namespace warpdesk
