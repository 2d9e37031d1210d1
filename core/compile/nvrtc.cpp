#include "core/base/stage_cache.h"
#include "core/compile/front_end.h"
#include "core/compile/nvrtc_call.h"
#include "core/compile/worker_call.h"

#include <QDir>
#include <QRegularExpression>

namespace warpdesk {
namespace {

/// The end of the last #include, outside any #if, among the directives and comments that open the file.
qsizetype endOfLeadingIncludes(const QByteArray& text) {
    static const QRegularExpression item(
        R"(\G(?:\s+|//[^\n]*|/\*[\s\S]*?\*/|#[ \t]*(\w*)(?:/\*[\s\S]*?\*/|\\\r?\n|[^\n])*+\n))");
    qsizetype end = 0;
    int depth = 0;
    bool sawInclude = false;
    for (const auto& match : item.globalMatch(QString::fromLatin1(text.left(1 << 16)))) {
        const QStringView directive = match.capturedView(1);
        depth += directive.startsWith(u"if") ? 1 : directive == u"endif" ? -1 : 0;
        sawInclude |= directive == u"include";
        if (depth == 0 && std::exchange(sawInclude, false))
            end = match.capturedEnd();
    }
    return end;
}

/// Ends the precompiled header after the includes, so that editing a #define below them does not rebuild it.
void requestPrecompiledHeader(NvrtcCall& call) {
    QByteArray& text = call.files.first().text;
    const qsizetype end = endOfLeadingIncludes(text);
    const QByteArray prefix = text.first(end);
    const QCborArray inputs{prefix, call.files.first().name, toCbor(call.files.mid(1)), toCbor(call.options)};
    call.precompiledKey = digest(inputs.toCborValue().toCbor()).toHex();
    text.insert(end, "#pragma nv_hdrstop\n#line " + QByteArray::number(prefix.count('\n') + 1) + '\n');
}

} // namespace

Result<Translation> translateWithNvrtc(const SourceRequest& request, const Toolkit& toolkit, WorkerPool& workers,
                                       bool expectEdits, const StageRun& stage, Log& log) {
    if (toolkit.nvrtcLibrary.isEmpty())
        return fail(ErrorKind::Missing, fill("The toolkit at %1 has no NVRTC.", toolkit.root),
                    "Use nvcc or another toolkit.");
    NvrtcCall call{toolkit.nvrtcLibrary,
                   request.source.files,
                   {"-arch=" + request.architecture.virtualName()},
                   request.flags.instantiations};
    call.options += request.flags.nvrtc;
    // Without a seed, names in anonymous namespaces differ in each build.
    if (toolkit.version >= Version(13, 0) && call.options.filter("frandom-seed").isEmpty())
        call.options.append("--frandom-seed=1");
    for (const QString& macro : request.flags.macros)
        call.options.append("-D" + macro);
    for (const QString& folder : request.source.folders + toolkit.includeFolders)
        call.options.append("-I" + QDir(folder).absolutePath());
    if (expectEdits && request.source.isComplete && !request.flags.readsOtherFiles)
        requestPrecompiledHeader(call);

    const auto shown = [&](const QStringList& options) {
        return toString(Command{"nvrtcCompileProgram", QStringList{call.files.first().name} + options});
    };
    const NvrtcCall::Reply reply =
        WD_TRY(callLogged({"NVRTC", shown(call.options)}, workers, toolkit.nvrtcLibrary, call, stage.limits, log));
    log.last().command = shown(reply.options);
    log.last().output = toString(reply.log);

    Translation translation =
        WD_TRY(finishTranslation("NVRTC", {reply.status, reply.log}, reply.ptx, request.source, log.last()));
    for (Diagnostic& diagnostic : translation.diagnostics)
        if (diagnostic.message.contains("cannot open source file") ||
            diagnostic.message.contains("host functions are not allowed"))
            diagnostic.hint = "NVRTC takes device code only, and has no host headers. nvcc takes both.";
    return translation;
}

} // namespace warpdesk
