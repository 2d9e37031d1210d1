#include "core/workflow/preview.h"

#include "core/base/demangle.h"
#include "core/compile/device_code.h"
#include "core/workflow/targets.h"

namespace warpdesk {
namespace {

QStringList bareNames(const QStringList& symbols) {
    QStringList names;
    for (const QString& symbol : symbols)
        names.append(unqualifiedName(symbol));
    return names;
}

void noteWhatMayLack(const ExpectedKernels& expected, const QStringList& known, Build& build) {
    const QStringList present = bareNames(build.module->entryNames());
    // The spelling hides kernels that a macro or a library makes, and nvcc's list lacks those that are new.
    QStringList lacking = expected.names + bareNames(known);
    lacking.removeIf([&](const QString& name) { return present.contains(name) || expected.open.contains(name); });
    lacking.removeDuplicates();
    for (const QString& name : expected.open)
        lacking.append(fill("instances of %1", name));
    constexpr qsizetype shown = 8;
    if (!lacking.isEmpty())
        build.diagnostics.append(
            {.severity = Severity::Note,
             .message = fill("This preview leaves out the host code, and so may lack %1%2.",
                             lacking.mid(0, shown).join(", "), lacking.size() > shown ? " and more" : ""),
             .file = build.file,
             .code = "partial-preview",
             .hint = "nvcc's result follows, with every kernel."});
}

} // namespace

bool wantsPreview(const PreparedRequest& prepared, const Environment& environment) {
    const BuildOptions& options = prepared.request.options;
    if (prepared.problem || prepared.language != Language::Cuda || options.compiler ||
        options.assembler != Assembler::Ptxas)
        return false;
    const auto [architecture, platform] = prepared.targets.first();
    const auto choice = chooseFrontEnd(architecture, platform, {}, prepared.toolkit, environment.toolchain.clang);
    return choice && choice->compiler == Compiler::Nvcc && platform == Platform::X64 &&
           !prepared.toolkit->nvrtcLibrary.isEmpty();
}

Build buildPreview(PreparedRequest prepared, const BuildContext& context) {
    prepared.request.options.compiler = Compiler::Nvrtc;
    prepared.request.options.keepFolder.clear();
    const QStringList known = context.pipeline.knownKernels.of(prepared.request.path);
    const auto code = deviceCodeOf(prepared.source, prepared.flags, known);
    if (code) {
        prepared.source = code->source;
        prepared.flags = code->flags;
    }
    Build build = buildTarget(prepared, prepared.targets.first(), context);
    build.isPreview = true;
    if (!code || !build.ok())
        return build;
    build.sources.removeLast(); // The stand-in for the host's headers.
    build.translatedBy += " without host code";
    if (build.kernels.isEmpty())
        build.failure = ErrorKind::Rejected;
    noteWhatMayLack(code->expected, known, build);
    return build;
}

} // namespace warpdesk
