#include "core/base/stage_cache.h"
#include "core/compile/front_end.h"
#include "core/compile/nvrtc_call.h"
#include "core/compile/worker_call.h"
#include "core/ptx/module.h"

#include <QDir>
#include <QRegularExpression>

namespace warpdesk {
namespace {

/// The end of the last #include, outside any #if, among the directives and comments that open the file.
qsizetype endOfLeadingIncludes(const QByteArray& text) {
    static const QRegularExpression item(
        R"(\G(?:\s+|//[^\n]*|/\*[\s\S]*?\*/|#[ \t]*(\w*)(?:/\*[\s\S]*?\*/|\\\r?\n|[^\n])*+\n))");
    constexpr qsizetype searchedBytes = 65536;
    qsizetype end = 0;
    int depth = 0;
    bool sawInclude = false;
    for (const auto& match : item.globalMatch(QString::fromLatin1(text.left(searchedBytes)))) {
        const QStringView directive = match.capturedView(1);
        depth += directive.startsWith(u"if") ? 1 : directive == u"endif" ? -1 : 0;
        sawInclude |= directive == u"include";
        if (depth == 0 && std::exchange(sawInclude, false))
            end = match.capturedEnd();
    }
    return end;
}

/// What makes __FILE__ give the user's path from that line on. NVRTC would take a relative one from its own folder.
QByteArray lineDirective(const StagedFile& file, qsizetype line) {
    // A line end in a path would tear the messages apart, and a generated file has no other name.
    const bool isNamed = !file.path.contains('\n') && file.path != file.name;
    return fill("#line %1 \"%2\"\n", line, ptx::escapeString((isNamed ? file.absolutePath() : file.name).toUtf8()))
        .toUtf8();
}

/// Ends the precompiled header after the includes, so that editing a #define below them does not rebuild it. No #line
/// may come before that end.
void requestPrecompiledHeader(NvrtcCall& call) {
    StagedFile& source = call.files.first();
    const QByteArray prefix = source.text.first(endOfLeadingIncludes(source.text));
    const QCborArray inputs{prefix, source.name, toCbor(call.files.mid(1)), toCbor(call.options)};
    call.precompiledKey = digest(inputs.toCborValue().toCbor()).toHex();
    source.text.insert(prefix.size(), "#pragma nv_hdrstop\n" + lineDirective(source, prefix.count('\n') + 1));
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
    const bool precompiles = expectEdits && request.source.isComplete && !request.flags.readsOtherFiles;
    for (qsizetype index = precompiles ? 1 : 0; index < call.files.size(); ++index)
        call.files[index].text.prepend(lineDirective(call.files[index], 1));
    if (precompiles)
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
