#include "core/workflow/target_build.h"

#include "core/arch/catalog.h"
#include "core/base/files.h"
#include "core/compile/explain.h"
#include "core/compile/opencl.h"
#include "core/ptx/header.h"
#include "core/ptx/lint.h"
#include "core/workflow/ptx_stages.h"
#include "core/workflow/targets.h"
#include "core/workflow/translation_stage.h"

#include <QElapsedTimer>

namespace warpdesk {
namespace {

/// The stages for one target. Each returns an Error where no tool gave a verdict, and marks the build otherwise.
class TargetBuilder {
public:
    TargetBuilder(const PreparedRequest& prepared, PreparedRequest::Target target, const BuildContext& context,
                  Build& build)
        : prepared_(prepared), options_(prepared.request.options), target_(target), context_(context),
          stage_{options_.limits(context.stop), options_.keepFolder}, flags_(prepared.flags), build_(build) {}

    Result<> run(const FrontEndStage& frontEnd, const std::function<void(const Build&)>& onPtx) {
        if (prepared_.problem)
            return tl::unexpected(*prepared_.problem);
        if (prepared_.language == Language::OpenCl)
            return buildOnOpenClDevice();
        build_.architecture = target_.architecture;
        if (prepared_.language == Language::Ptx)
            WD_TRY(takePtxFile());
        else
            flags_ = WD_TRY(frontEnd(build_));
        if (!build_.ok() || !tuneBuild(build_, options_.tuning))
            return {};
        noteMissingKernels();
        const bool willAssemble = options_.assembler == Assembler::Jit || !noteWhyNotAssembled();
        build_.diagnostics +=
            ptx::lintDirectives(*build_.module, {target_.architecture,
                                                 flags_.limitsRegisters() || options_.jit.maxRegisters, willAssemble});
        build_.diagnostics += ptx::lintInstructions(*build_.module, target_.architecture);
        if (!willAssemble)
            return {};
        placeDiagnostics(build_);
        if (onPtx)
            onPtx(build_);
        return options_.assembler == Assembler::Jit ? assembleByDriver() : assembleByPtxas();
    }

private:
    void note(const char* code, const QString& message, const QString& hint = {}) {
        build_.diagnostics.append(
            {.severity = Severity::Note, .message = message, .file = build_.file, .code = code, .hint = hint});
    }

    Result<> takePtxFile() {
        const ptx::Module& module = *prepared_.module;
        build_.diagnostics += prepared_.savedTextWarnings;
        const bool hasHeader = module.header.exists();
        if (module.header.target && target_.platform == Platform::X64 && options_.platforms.contains(Platform::X86))
            note("platform", "This PTX is built for x64 only: its own header decides the platform.");
        if (hasHeader && !options_.retarget) {
            build_.module = prepared_.module;
            return {};
        }
        const Version version = WD_TRY(selectPtxVersion(target_.architecture,
                                                        prepared_.toolkit ? prepared_.toolkit->newestPtx : std::nullopt,
                                                        context_.environment.driverPtx()));
        note("header", fill("The PTX is built with %1 header: .version %2, .target %3.",
                            hasHeader ? "a changed" : "an added", version, target_.architecture));
        const auto edits = hasHeader ? ptx::changeHeader(module, version, target_.architecture)
                                     : ptx::addHeader(module, version, target_.architecture, target_.platform);
        build_.module = ptx::parseShared(ptx::applyEdits(module.text, edits, &build_.ptxLines));
        return {};
    }

    void noteMissingKernels() {
        if (!build_.kernels.isEmpty())
            return;
        build_.templates = findKernelTemplates(build_.sources, build_.sourceTexts);
        if (build_.templates.isEmpty()) {
            note("no-kernels", "The file emits no kernel.");
            return;
        }
        const KernelTemplate& first = build_.templates.first();
        build_.diagnostics.append(
            {.severity = Severity::Warning,
             .message = fill("The file emits no kernel: %1 is a template, and nothing instantiates it.", first.name),
             .file = first.file,
             .line = first.line,
             .code = "no-kernels",
             .hint = fill("Instantiate it for <%1>, as in --instantiate '%2'.", first.parameters, first.example),
             .fix = Fix::Instantiate});
    }

    /// True if the build ends with its PTX, which is a success.
    bool noteWhyNotAssembled() {
        if (prepared_.module && prepared_.module->header.exists())
            return false;
        const auto& toolkit = prepared_.toolkit;
        const QString by = build_.translatedBy.isEmpty() ? QString() : ", from " + build_.translatedBy;
        if (target_.platform == Platform::X86)
            note("not-assembled",
                 fill("This is 32-bit PTX%1. Current ptxas and drivers do not take it, so it has no figures.", by));
        else if (build_.compiler == Compiler::Clang && (!toolkit || !toolkit->supports(target_.architecture)))
            note("not-assembled", fill("This is PTX only%1, with no figures.", by),
                 (toolkit ? unsupportedTarget(target_.architecture, *toolkit) : toolkit.error()).text());
        else
            return false;
        return true;
    }

    Result<> assembleByPtxas() {
        const Toolkit toolkit = WD_TRY(prepared_.toolkit);
        if (!toolkit.supports(target_.architecture))
            return tl::unexpected(unsupportedTarget(target_.architecture, toolkit));
        const Assembly assembly = WD_TRY(assembleOnce(context_.pipeline.assemblies, build_.ptx(), target_.architecture,
                                                      flags_.ptxas, toolkit, stage_, build_.log));
        take(assembly, options_.ptxas.isEmpty() ? fill("ptxas %1", toolkit.release()) : options_.ptxas,
             {*build_.module, target_.architecture, false, toolkit.newestPtx});
        return {};
    }

    Result<> assembleByDriver() {
        const CudaSurvey& cuda = context_.environment.cuda;
        if (const auto problem = cuda.problem()) {
            build_.fail({ErrorKind::Missing, "The driver's JIT is not available. " + problem->message,
                         "ptxas needs no GPU and gives the same figures (--assembler ptxas)."});
            build_.diagnostics.last().fix = Fix::UsePtxas;
            return {};
        }
        const Gpu gpu = WD_TRY(cuda.gpu(options_.gpu));
        const QByteArray ptx = build_.ptx();
        const Assembly assembly = WD_TRY(context_.pipeline.assemblies.get(
            QCborArray{digest(ptx), toCbor(options_.jit), toCbor(cuda.driver), gpu.uuid}, build_.log, [&](Log& log) {
                return assembleWithDriver(ptx, options_.jit, options_.gpu, context_.deviceWorkers(), stage_.limits,
                                          log);
            }));
        const Driver driver = cuda.driver.value_or(Driver());
        take(assembly, fill("the JIT of driver %1", driver.version.value_or(driver.cuda)),
             {*build_.module, gpu.architecture, true, driver.newestPtx(), options_.jit.target});
        return {};
    }

    void take(Assembly assembly, const QString& assembler, const AssemblyAttempt& attempt) {
        explain(assembly.diagnostics, attempt);
        build_.diagnostics += assembly.diagnostics;
        build_.jit = assembly.jit;
        if (!assembly.ok) {
            build_.failure = ErrorKind::Rejected;
            return;
        }
        build_.assembledBy = assembler;
        build_.assembledFor = attempt.architecture;
        build_.cubin = assembly.cubin;
        for (Kernel& kernel : build_.kernels)
            if (assembly.kernels.contains(kernel.name))
                kernel.resources = assembly.kernels[kernel.name];
    }

    Result<> buildOnOpenClDevice() {
        const OpenClSurvey& openCl = context_.environment.openCl;
        if (options_.openClDevice >= openCl.devices.size())
            return fail(ErrorKind::Missing,
                        fill("There is no %1. %2", openClDeviceId(options_.openClDevice), openCl.problem).trimmed(),
                        "Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) to build on the CPU.");
        build_.translatedBy =
            fill("%1 (%2)", openClDeviceId(options_.openClDevice), openCl.devices[options_.openClDevice].platform);
        const OpenClProgram program =
            WD_TRY(buildOpenCl(prepared_.openClSource, options_.compile, options_.openClDevice,
                               context_.deviceWorkers(), stage_.limits, build_.log));
        build_.diagnostics += program.diagnostics;
        if (!program.ok)
            build_.failure = ErrorKind::Rejected;
        if (!program.ptx.isEmpty())
            build_.module = ptx::parseShared(program.ptx);
        for (const OpenClKernel& kernel : program.kernels)
            build_.kernels.append({.name = kernel.name, .demangled = kernel.name, .openCl = kernel});
        return {};
    }

    const PreparedRequest& prepared_;
    const BuildOptions& options_;
    PreparedRequest::Target target_;
    const BuildContext& context_;
    StageRun stage_;
    ToolFlags flags_;
    Build& build_;
};

/// Those that are known before any compiler runs.
void listSources(const PreparedRequest& prepared, Build& build) {
    if (prepared.language == Language::Cuda) {
        build.sources = {prepared.source.path};
        build.sourceTexts = {prepared.source.text};
    }
    build.watched = prepared.openClSource.missingFiles;
    for (const StagedFile& file : prepared.openClSource.files) {
        if (!build.sources.isEmpty())
            build.watched.append(fileIdentity(file.path));
        build.sources.append(file.path);
        build.sourceTexts.append(file.text);
    }
}

} // namespace

Build buildTarget(const PreparedRequest& prepared, PreparedRequest::Target target, const BuildContext& context,
                  const std::function<void(const Build&)>& onPtx) {
    const auto frontEnd = [&](Build& build) { return translateSource(prepared, target, context, build); };
    return buildTargetWith(frontEnd, prepared, target, context, onPtx);
}

Build buildTargetWith(const FrontEndStage& frontEnd, const PreparedRequest& prepared, PreparedRequest::Target target,
                      const BuildContext& context, const std::function<void(const Build&)>& onPtx) {
    QElapsedTimer clock;
    clock.start();
    Build build{.file = prepared.request.path, .platform = target.platform};
    listSources(prepared, build);
    if (const Result<> ran = TargetBuilder(prepared, target, context, build).run(frontEnd, onPtx); !ran)
        build.fail(ran.error());
    placeDiagnostics(build);
    build.isFinished = true;
    build.seconds = secondsOf(clock);
    return build;
}

} // namespace warpdesk
