// Keys, words and usual values are part of the project format. They are spelled out and not taken from the C++ types,
// since files must mean the same after a member is renamed, an enumerator added or a default changed.
#include "core/options/option_table.h"

#include "core/launch/spec/formulas.h"
#include "core/options/bindings.h"

namespace warpdesk {
namespace {

OptionBinding architectureList(QList<Architecture>& listed) {
    return {OptionMember<QList<Architecture>>{&listed},
            [&listed](const QString& text) -> Result<> {
                for (const QString& word : text.split(','))
                    if (const Architecture target = WD_TRY(readArchitecture(word.trimmed())); !listed.contains(target))
                        listed.append(target);
                return {};
            },
            [&listed] {
                QStringList names;
                for (const Architecture target : std::as_const(listed))
                    names.append(toString(target));
                return names;
            }};
}

OptionBinding platformList(QList<Platform>& platforms) {
    return {OptionMember<QList<Platform>>{&platforms, {Platform::X64}},
            [&platforms](const QString& text) -> Result<> {
                const QList<QList<Platform>> choices{{Platform::X64}, {Platform::X86}, {Platform::X64, Platform::X86}};
                platforms = choices[WD_TRY(readWord(text, "x64|x86|both"))];
                return {};
            },
            [&platforms] {
                return platforms.contains(Platform::X86) ? QStringList{platforms.size() > 1 ? "both" : "x86"}
                                                         : QStringList();
            }};
}

Result<int> readLanguageStandard(const QString& text) {
    return readPositive(text.startsWith("c++") ? text.sliced(3) : text);
}

Result<QStringList> readCommaList(const QString& text) {
    return WD_TRY(readText(text)).split(',');
}

} // namespace

// One option to a row: topic, key, flags, the value's name and help; then the member; then its row in the dialog.
// clang-format off
QList<Option> optionsIn(BuildOptions& build) {
    using namespace bindings;
    using Topic = OptionTopic;
    CompileOptions& compile = build.compile;
    return {
        {Topic::Targets, "arch", "--arch", "sm_90[,...]|native|all",
         "Default: the installed GPU, else the toolkit's default",
         architectureList(build.architectures)},
        {Topic::Targets, "platforms", "--platform", "x64|x86|both", "Address size; x86 gives PTX only",
         platformList(build.platforms)},
        {Topic::Targets, "retarget", "--retarget", {}, "Rewrite a PTX file's .version and .target for the target",
         toggle(build.retarget, false), {"Rewrite a PTX header"}},
        {Topic::Compiler, "compiler", "--compiler", "nvcc|nvrtc|clang", "Default: nvcc if installed",
         choice(build.compiler, {"nvcc", "nvrtc", "clang"}, {Compiler::Nvcc, Compiler::Nvrtc, Compiler::Clang}, {})},
        {Topic::Assembler, "assembler", "--assembler", "ptxas|jit", "jit is the installed driver",
         choice(build.assembler, {"ptxas", "jit"}, {Assembler::Ptxas, Assembler::Jit}, Assembler::Ptxas)},
        {Topic::Tools, "toolkit", "--toolkit", "DIR", "The CUDA toolkit; default: the newest",
         single(build.toolkit, readPath), {}, PathRole::Folder},
        {Topic::Compiler, "keep", "--keep", "DIR", "Leave the intermediate files in this folder",
         single(build.keepFolder, readPath), {"&Keep intermediate files in", "Not kept"}, PathRole::Folder},
        {Topic::Tools, "ptxas", "--ptxas", "PATH", "In place of the toolkit's; also WARPDESK_PTXAS",
         single(build.ptxas, readPath), {"&ptxas", "The toolkit's own"}, PathRole::Program},
        {Topic::Project, "python", "--python", "PATH",
         "Whose packages supply missing headers; default: the active environment",
         single(build.python, readProgramName), {"P&ython", "The active environment, else the first on PATH"},
         PathRole::Program},
        {Topic::Tools, "timeout", "--timeout", "SECONDS", "For each tool (default 300)",
         seconds(build.timeoutSeconds, 300), {"&Time-out", " s for each tool"}},
        {Topic::Compiler, "define", "-D,--define", "NAME[=VALUE]", "Define a macro; repeatable",
         repeatable(compile.macros, readText), {"&Macros", "One on each line: TILE=32"}},
        {Topic::Compiler, "include", "-I,--include", "DIR", "Search a folder for headers; repeatable",
         repeatable(compile.includeFolders, readPath),
         {"&Include folders", "One on each line; the file's own is implied"}, PathRole::Input},
        {Topic::Compiler, "instantiate", "--instantiate", "'kernel<32>'", "Emit a kernel template; repeatable",
         repeatable(compile.instantiations, readText), {"I&nstantiate", "One on each line: transpose<32>"}},
        {Topic::Compiler, "flags", "--flag,-X", "FLAG",
         "One more word for the compiler, in nvcc's spelling; repeatable",
         repeatable(compile.extraFlags, readText)},
        {Topic::Compiler, "std", "--std", "N", "C++ standard (default 17)",
         single(compile.standard, readLanguageStandard, 17)},
        {Topic::Compiler, "optLevel", "-O,--opt-level", "0..3", "Optimisation level (default 3)",
         single(compile.optimization, readCount, 3), {"&Optimisation", "-O%1", {0, 1, 2, 3}}},
        {Topic::Compiler, "fastMath", "--fast-math", {}, "Faster, less exact arithmetic",
         toggle(compile.fastMath, false), {"Fast maths"}},
        {Topic::Compiler, "debug", "--debug,-G", {}, "Device debug information",
         toggle(compile.debugInfo, false), {"Debug info (-G)"}},
        {Topic::Compiler, "lineInfo", "--no-line-info", {}, "Leave out line information",
         toggle(compile.lineInfo, true), {"Line info"}},
        {Topic::Compiler, "assertions", "--no-assertions", {}, "Define NDEBUG",
         toggle(compile.assertions, true), {"Assertions"}},
        {Topic::Compiler, "inlining", "--no-inlining", {}, "Keep device functions as calls",
         toggle(compile.inlining, true), {"Inlining"}},
        {Topic::Compiler, "rdc", "--rdc", {}, "Relocatable device code",
         toggle(compile.relocatable, false), {"Relocatable code"}},
        {Topic::Compiler, "linkedFiles", "--link", "FILE", "Link the device code of a source or PTX file; repeatable",
         repeatable(build.linkedFiles, readPath), {"&Linked files", "One source or PTX file on each line: maths.cu"},
         PathRole::Input},
    };
}

QList<Option> optionsIn(JitOptions& jit) {
    using namespace bindings;
    constexpr OptionTopic topic = OptionTopic::Assembler;
    return {
        {topic, "optLevel", "--jit-opt-level", "0..4", "Default 4",
         single(jit.optimization, readCount, 4)},
        {topic, "maxRegisters", "--jit-max-registers", "N", "Most registers per thread",
         single(jit.maxRegisters, readPositive)},
        {topic, "threads", "--jit-threads", "N", "Planned threads per block",
         single(jit.threadsPerBlock, readPositive)},
        {topic, "target", "--jit-target", "ARCH", "Default: the GPU's",
         single(jit.target, readArchitecture)},
        {topic, "fallback", "--jit-fallback", "ptx|binary", "What to prefer without an exact match",
         choice(jit.fallback, {"ptx", "binary"}, {JitFallback::PreferPtx, JitFallback::PreferBinary},
                JitFallback::PreferPtx)},
    };
}

QList<Option> optionsIn(Tuning& tuning) {
    using namespace bindings;
    constexpr OptionTopic topic = OptionTopic::Tuning;
    return {
        {topic, "maxnreg", "--maxnreg", "N", "Most registers per thread",
         single(tuning.maxRegisters, readPositive)},
        {topic, "maxntid", "--maxntid", "DIM", "Most threads per block",
         single(tuning.maxThreads, readDim)},
        {topic, "reqntid", "--reqntid", "DIM", "The exact block shape",
         single(tuning.requiredThreads, readDim)},
        {topic, "minnctapersm", "--minnctapersm", "N", "Fewest blocks per multiprocessor",
         single(tuning.minBlocksPerSm, readPositive)},
        {topic, "maxnctapersm", "--maxnctapersm", "N", "Most blocks per multiprocessor, before PTX 2.1",
         single(tuning.maxBlocksPerSm, readPositive)},
    };
}

QList<Option> optionsIn(TuningPlan& plan) {
    return {
        {OptionTopic::Tuning, "override", "--override", {}, "Replace a kernel's own values",
         bindings::toggle(plan.overrideOwn, false)},
    };
}

QList<Option> optionsIn(LaunchSpec& launch) {
    using namespace bindings;
    using Topic = OptionTopic;
    return {
        {Topic::Grouping, "let", "--let", "NAME=EXPR", "A name for sizes and arguments, as in 'cdiv(N,256)'; repeatable",
         repeatable(launch.lets, readLet)},
        {Topic::Grouping, "grid", "--grid", "DIM", "Blocks; needs --block",
         orFormula(launch.formulas.grid, single(launch.grid, readDim))},
        {Topic::Grouping, "size", "--size", "DIM", "The problem's size; the grid is rounded up to cover it",
         orFormula(launch.formulas.size, single(launch.size, readDim))},
        {Topic::Grouping, "block", "--block", "DIM", "Threads per block; with --size, default: the device's choice",
         orFormula(launch.formulas.block, single(launch.block, readDim))},
        {Topic::Grouping, "perThread", "--per-thread", "N[,N[,N]]",
         "Elements of --size for each thread: numbers or macros",
         single(launch.perThread, readCommaList)},
        {Topic::Grouping, "cluster", "--cluster", "DIM", "Blocks per cluster",
         orFormula(launch.formulas.cluster, single(launch.cluster, readDim))},
        {Topic::Grouping, "dynamicShared", "--dynamic-shared", "BYTES", "Dynamic shared memory",
         orFormula(launch.formulas.dynamicShared, single(launch.dynamicSharedBytes, readByteCount, 0))},
        {Topic::Grouping, "guard", "--guard", {}, "End the threads that lie outside --size",
         toggle(launch.guard, false)},
        {Topic::Launch, "capture", "--launch", "CAPTURE", "Replay a captured launch, and verify against its results",
         single(launch.capture, readPath), {}, PathRole::Input},
        {Topic::Launch, "rtol", "--rtol", "R", "Relative tolerance; default: by the type",
         single(launch.tolerance.relative, readTolerance)},
        {Topic::Launch, "atol", "--atol", "A", "Absolute tolerance; default: by the data",
         single(launch.tolerance.absolute, readTolerance)},
        {Topic::Launch, "checks", "--checks", "all|bounds", "What the emulator looks for (default all)",
         choice(launch.checks, {"all", "bounds"}, {Checks::All, Checks::Bounds}, Checks::All)},
        {Topic::Launch, "cache", "--cache", "cold|warm", "The L2 for the headline time (default cold)",
         choice(launch.cache, {"cold", "warm"}, {CacheState::Cold, CacheState::Warm}, CacheState::Cold)},
        {Topic::Launch, "bytesMoved", "--bytes", "BYTES", "What the kernel moves, for its bandwidth",
         single(launch.bytesMoved, readByteCount)},
        {Topic::Launch, "flops", "--flops", "EXPR", "The kernel's work, as in '2*N*N*N', for its FLOP/s",
         single(launch.flops, readText)},
        {Topic::Launch, "timeout", "--run-timeout", "SECONDS", "For each run of the kernel (default 60)",
         seconds(launch.timeoutSeconds, 60)},
    };
}
// clang-format on

} // namespace warpdesk
