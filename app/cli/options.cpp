#include "app/cli/options.h"

#include "app/cli/option_values.h"

#include <QRegularExpression>

namespace warpdesk::cli {
namespace {

Result<> applyArchitectures(Arguments& arguments, const QString& text) {
    QList<Architecture>& listed = arguments.build.architectures;
    if (text == "native" || text == "all")
        arguments.architectureSet = text == "all" ? ArchitectureSet::All : ArchitectureSet::Native;
    else
        for (const QString& word : text.split(','))
            if (const Architecture architecture = WD_TRY(readArchitecture(word.trimmed()));
                !listed.contains(architecture))
                listed.append(architecture);
    if (arguments.architectureSet != ArchitectureSet::Listed && !listed.isEmpty())
        return fail(ErrorKind::BadInput, "\"native\" and \"all\" cannot be combined with a list.");
    return {};
}

Result<> applyDevice(Arguments& arguments, const QString& text) {
    static const QRegularExpression id(R"(\A(cuda|opencl):(\d{1,6})\z)");
    const auto match = id.match(text);
    if (!match.hasMatch())
        return fail(ErrorKind::BadInput, fill("\"%1\" is not a device such as cuda:0 or opencl:0.", text));
    const bool isGpu = match.captured(1) == "cuda";
    (isGpu ? arguments.build.gpu : arguments.build.openClDevice) = match.captured(2).toInt();
    arguments.namesGpu |= isGpu;
    return {};
}

Result<QList<Platform>> readPlatforms(const QString& text) {
    const QList<QList<Platform>> choices{{Platform::X64}, {Platform::X86}, {Platform::X64, Platform::X86}};
    return choices[WD_TRY(readWord(text, "x64|x86|both"))];
}

Result<> applyStandard(Arguments& arguments, const QString& text) {
    arguments.build.compile.standard = WD_TRY(readPositive(text.startsWith("c++") ? text.sliced(3) : text));
    arguments.namesStandard = true;
    return {};
}

/// A bare name is looked for on PATH.
Result<QString> readProgram(const QString& text) {
    return text.contains('/') ? readPath(text) : readText(text);
}

Option architectureOption(Arguments& arguments) {
    return {"--arch", "sm_90[,...]|native|all", "Default: the installed GPU, else the toolkit's default",
            std::bind_front(applyArchitectures, std::ref(arguments))};
}

OptionGroup targetOptions(Arguments& arguments) {
    BuildOptions& build = arguments.build;
    return {"Targets",
            {architectureOption(arguments),
             {"--platform", "x64|x86|both", "Address size; x86 gives PTX only", store(build.platforms, readPlatforms)},
             switchOption("--retarget", "Rewrite a PTX file's .version and .target for the target", build.retarget),
             deviceOption(arguments)}};
}

OptionGroup projectOptions(Arguments& arguments) {
    return {"Project",
            {{"--compile-commands", "PATH", "Take flags and targets from a compile_commands.json or a build folder",
              store(arguments.compileCommands, readPath)},
             {"--python", "PATH", "Whose packages supply missing headers; default: the active environment",
              store(arguments.build.python, readProgram)}}};
}

OptionGroup compilerOptions(Arguments& arguments) {
    BuildOptions& build = arguments.build;
    CompileOptions& compile = build.compile;
    return {
        "Compiler",
        {choiceOption<Compiler>("--compiler", "nvcc|nvrtc|clang", "Default: nvcc if installed", build.compiler),
         {"-D,--define", "NAME[=VALUE]", "Define a macro; repeatable", collect(compile.macros, readText)},
         {"-I,--include", "DIR", "Search a folder for headers; repeatable", collect(compile.includeFolders, readPath)},
         {"--instantiate", "'kernel<32>'", "Emit a kernel template; repeatable",
          collect(compile.instantiations, readText)},
         {"--std", "N", "C++ standard (default 17)", std::bind_front(applyStandard, std::ref(arguments))},
         {"-O,--opt-level", "0..3", "Optimisation level (default 3)", store(compile.optimization, readCount)},
         switchOption("--fast-math", "Faster, less exact arithmetic", compile.fastMath),
         switchOption("-G,--debug", "Device debug information", compile.debugInfo),
         switchOption("--no-line-info", "Leave out line information", compile.lineInfo, false),
         switchOption("--no-assertions", "Define NDEBUG", compile.assertions, false),
         switchOption("--no-inlining", "Keep device functions as calls", compile.inlining, false),
         switchOption("--rdc", "Relocatable device code", compile.relocatable),
         {"--link", "FILE", "Link the device code of a source or PTX file; repeatable",
          collect(build.linkedFiles, readPath)},
         {"-X,--flag", "FLAG", "One more word for the compiler, in nvcc's spelling; repeatable",
          collect(compile.extraFlags, readText)},
         {"--keep", "DIR", "Leave the intermediate files in this folder", store(build.keepFolder, readPath)}}};
}

OptionGroup assemblerOptions(BuildOptions& build) {
    JitOptions& jit = build.jit;
    return {"Assembler",
            {choiceOption<Assembler>("--assembler", "ptxas|jit", "jit is the installed driver", build.assembler),
             {"--jit-opt-level", "0..4", "Default 4", store(jit.optimization, readCount)},
             {"--jit-max-registers", "N", "Most registers per thread", store(jit.maxRegisters, readPositive)},
             {"--jit-threads", "N", "Planned threads per block", store(jit.threadsPerBlock, readPositive)},
             {"--jit-target", "ARCH", "Default: the GPU's", store(jit.target, readArchitecture)},
             choiceOption<JitFallback>("--jit-fallback", "ptx|binary", "What to prefer without an exact match",
                                       jit.fallback)}};
}

} // namespace

Option deviceOption(Arguments& arguments) {
    return {"--device", "cuda:N|opencl:N", "The GPU, or the device that builds OpenCL C",
            std::bind_front(applyDevice, std::ref(arguments))};
}

OptionGroup toolOptions(Arguments& arguments) {
    BuildOptions& build = arguments.build;
    return {"Tools",
            {{"--toolkit", "DIR", "The CUDA toolkit; default: the newest", store(build.toolkit, readPath)},
             {"--ptxas", "PATH", "In place of the toolkit's; also WARPDESK_PTXAS", store(build.ptxas, readPath)},
             {"--timeout", "SECONDS", "For each tool (default 300)", store(build.timeoutSeconds, readSeconds)}}};
}

OptionGroup tuningOptions(Arguments& arguments) {
    Tuning& tuning = arguments.tuning;
    return {"Tuning",
            {{"--maxnreg", "N", "Most registers per thread", store(tuning.maxRegisters, readPositive)},
             {"--maxntid", "DIM", "Most threads per block", store(tuning.maxThreads, readDim)},
             {"--reqntid", "DIM", "The exact block shape", store(tuning.requiredThreads, readDim)},
             {"--minnctapersm", "N", "Fewest blocks per multiprocessor", store(tuning.minBlocksPerSm, readPositive)},
             {"--maxnctapersm", "N", "Most blocks per multiprocessor, before PTX 2.1",
              store(tuning.maxBlocksPerSm, readPositive)},
             {"--kernel", "NAME", "The one kernel that the command is about", store(arguments.kernel, readText)},
             switchOption("--override", "Replace a kernel's own values", arguments.build.tuning.overrideOwn)}};
}

QList<OptionGroup> withBuildOptions(Arguments& arguments, const QList<Option>& own) {
    return {{"Options", own},           targetOptions(arguments), projectOptions(arguments),
            compilerOptions(arguments), tuningOptions(arguments), assemblerOptions(arguments.build),
            toolOptions(arguments)};
}

} // namespace warpdesk::cli
