#include "core/base/stage_cache.h"
#include "core/compile/front_end.h"
#include "core/toolchain/nvcc_shell.h"

namespace warpdesk {
namespace {

void explainHostCompiler(const QString& messages, Diagnostics& diagnostics) {
    if (!messages.contains("Failed to preprocess host compiler") && !messages.contains("unsupported GNU version"))
        return;
    for (Diagnostic& diagnostic : diagnostics)
        diagnostic.hint =
            "nvcc needs a g++ that its release supports. Install one, name it with the flag -ccbin, or use NVRTC.";
}

/// nvcc puts a hash of the scratch copy's path into names in anonymous namespaces, so they would differ in each build.
QByteArray withSteadyNames(QByteArray ptx, const QByteArray& pathHash) {
    for (const QByteArray prefix : {"_GLOBAL__N__", "_INTERNAL_"}) {
        const QRegularExpression hashed(prefix + "[0-9a-f]{8}_");
        if (const auto match = hashed.match(QString::fromLatin1(ptx)); match.hasMatch())
            ptx.replace(match.captured().toLatin1(), prefix + pathHash + '_');
    }
    return ptx;
}

/// Flags as the host compiler reads them from a file, which no shell sees.
QByteArray responseFile(QStringList flags) {
    for (QString& flag : flags)
        flag = '"' + flag.replace('\\', R"(\\)").replace('"', R"(\")") + '"';
    return flags.join('\n').toUtf8();
}

Result<Translation> runNvcc(const SourceRequest& request, const Toolkit& toolkit, const ScratchFolder& scratch,
                            const StageRun& stage, Log& log) {
    const StagedSource source = request.source.instantiating(request.flags.instantiations);

    // nvcc hands its arguments to a shell, so it only ever sees names that we chose.
    QStringList arguments{"-ptx", "-x", "cu", "-arch=" + toString(request.architecture), "-Wno-deprecated-gpu-targets"};
    if (request.platform == Platform::X86)
        arguments.append("-m32");
    const QByteArray pathHash = digest(source.files.first().path.toUtf8()).toHex().first(8);
    if (toolkit.version >= Version(13, 0))
        arguments.append("--frandom-seed=0x" + pathHash);
    arguments += request.flags.nvcc + WD_TRY(source.writeTo(scratch));
    if (!request.flags.macros.isEmpty()) {
        // Unlike -include, -imacros comes before cuda_runtime.h, as -D does.
        WD_TRY(scratch.write("warpdesk-macros.h", macroDefinitions(request.flags.macros)));
        arguments.append("-Xcompiler=-imacros,warpdesk-macros.h");
    }
    WD_TRY(scratch.write("warpdesk-paths.rsp", responseFile(source.fileMacroFlags())));
    arguments.append("-Xcompiler=@warpdesk-paths.rsp");
    if (!stage.keepFolder.isEmpty())
        arguments.append("--keep");
    arguments += QStringList{source.files.first().name, "-o", "warpdesk.ptx"};

    // nvcc's own temporary files go where we clean up after a stop, and its messages stay in English.
    const Command command{toolkit.nvcc, arguments, scratch.path(), {{"TMPDIR", "."}, {"LC_ALL", "C"}}};
    ProcessResult result = WD_TRY(runLogged("nvcc", command, stage.limits, log));
    const QByteArray ptx = withSteadyNames(WD_TRY(readToolOutput(scratch, "warpdesk.ptx")), pathHash);
    // From sm_90 on, nvcc has ptxas check the finished PTX. Our own assembler stage repeats that, with source lines.
    if (const qsizetype check = ('\n' + result.errors).indexOf("\nptxas "); check >= 0 && !ptx.isEmpty()) {
        result.errors.truncate(check);
        result.exitCode = 0;
    }
    Translation translation = WD_TRY(finishTranslation("nvcc", result, ptx, source, log.last()));
    explainHostCompiler(result.messages(), translation.diagnostics);
    return translation;
}

} // namespace

Result<Translation> translateWithNvcc(const SourceRequest& request, const Toolkit& toolkit, const StageRun& stage,
                                      Log& log) {
    if (toolkit.nvcc.isEmpty())
        return fail(ErrorKind::Missing, fill("The toolkit at %1 has no nvcc.", toolkit.root),
                    "Use NVRTC or another toolkit.");
    const ScratchFolder scratch = WD_TRY(ScratchFolder::create(stage.keepFolder, "warpdesk-nvcc"));
    if (isSafeForNvcc(scratch.path()))
        return runNvcc(request, toolkit, scratch, stage, log);

    const ScratchFolder detour = WD_TRY(ScratchFolder::createInTmp("warpdesk-nvcc"));
    Result<Translation> translation = runNvcc(request, toolkit, detour, stage, log);
    if (translation && !stage.keepFolder.isEmpty()) {
        WD_TRY(detour.copyInto(scratch));
        log.last().folder = scratch.path();
    }
    return translation;
}

} // namespace warpdesk
