#include "core/project/known_flags.h"

#include <QHash>
#include <QRegularExpression>

#include <array>
#include <span>

namespace warpdesk {
namespace {

/// Flags with spaces between them. Each is "name" or "name|alias|…", and a final "=" says that it takes a value.
struct FlagGroup {
    FlagRole role;
    const char* flags;
};

constexpr std::array nvccFlagGroups = std::to_array<FlagGroup>({
    {FlagRole::Macro, "-D|--define-macro="},
    {FlagRole::Undefine, "-U|--undefine-macro="},
    {FlagRole::Folder, "-I|--include-path|-iquote="},
    {FlagRole::SystemFolder, "-isystem|--system-include|-idirafter="},
    {FlagRole::Preinclude, "-include|--pre-include="},
    {FlagRole::Standard, "-std|--std="},
    {FlagRole::Architecture, "-arch|--gpu-architecture="},
    {FlagRole::Code, "-code|--gpu-code="},
    {FlagRole::GenerateCode, "-gencode|--generate-code="},
    {FlagRole::OptionsFile, "-optf|--options-file="},
    {FlagRole::HostFlags, "-Xcompiler|--compiler-options="},
    {FlagRole::PtxasFlags, "-Xptxas|--ptxas-options="},
    {FlagRole::CudafeFlags, "-Xcudafe="},
    {FlagRole::LinkTimeOptimization, "-dlto|--dlink-time-opt|-lto|--lto|-gen-opt-lto|--gen-opt-lto|-ltoir|--ltoir"},
    {FlagRole::ForwardUnknown, "-forward-unknown-to-host-compiler|--forward-unknown-to-host-compiler|"
                               "-forward-unknown-opts|--forward-unknown-opts"},
    {FlagRole::Kept,
     "-G|--device-debug -lineinfo|--generate-line-info -O|--optimize= -Ofc|--Ofast-compile= -dopt|--dopt= "
     "-rdc|--relocatable-device-code= -rdc=true|-dc|--device-c -rdc=false|-dw|--device-w "
     "-ewp|--extensible-whole-program -maxrregcount|--maxrregcount= --use_fast_math|-use_fast_math -ftz|--ftz= "
     "-prec-div|--prec-div= -prec-sqrt|--prec-sqrt= -fmad|--fmad= -restrict|--restrict -e|--entries= "
     "-extra-device-vectorization|--extra-device-vectorization -default-stream|--default-stream= "
     "--expt-relaxed-constexpr|-expt-relaxed-constexpr "
     "--extended-lambda|-extended-lambda|--expt-extended-lambda|-expt-extended-lambda "
     "-ftemplate-depth|--ftemplate-depth= -noeh|--no-exceptions -nohdinitlist|--no-host-device-initializer-list "
     "-nohdmoveforward|--no-host-device-move-forward -keep-device-functions|--keep-device-functions "
     "-static-global-template-stub|--static-global-template-stub= -jtd|--jump-table-density= "
     "-device-entity-has-hidden-visibility|--device-entity-has-hidden-visibility= "
     "-device-stack-protector|--device-stack-protector= -frandom-seed|--frandom-seed= "
     "-split-compile|--split-compile= -allow-unsupported-compiler|--allow-unsupported-compiler "
     "-w|--disable-warnings -Werror|--Werror= -diag-suppress|--diag-suppress= -diag-error|--diag-error= "
     "-diag-warn|--diag-warn= -Wno-deprecated-declarations|--Wno-deprecated-declarations"},
    {FlagRole::Dropped,
     "-c|--compile -ptx|--ptx -cubin|--cubin -fatbin|--fatbin -cuda|--cuda -E|--preprocess -x|--x= -m|--machine= "
     "--m64 -o|--output-file= -odir|--output-directory= -objtemp|--objdir-as-tempdir -keep|--keep "
     "-keep-dir|--keep-dir= -save-temps|--save-temps -time|--time= -fdevice-time-trace|--fdevice-time-trace= "
     "-M|--generate-dependencies -MM|--generate-nonsystem-dependencies -MD|--generate-dependencies-with-compile "
     "-MMD|--generate-nonsystem-dependencies-with-compile -MF|--dependency-output= "
     "-MT|-MQ|--dependency-target-name= -MP|--generate-dependency-targets -l|--library= -L|--library-path= "
     "-shared|--shared -link|--link -cudart|--cudart= -cudadevrt|--cudadevrt= -nodlink|--no-device-link "
     "-Xlinker|--linker-options= -Xarchive|--archive-options= -Xnvlink|--nvlink-options= -Xfatbin= "
     "-forward-unknown-to-host-linker|--forward-unknown-to-host-linker -no-compress|--no-compress "
     "-compress-mode|--compress-mode= -g|--debug -pg|--profile -t|--threads= -jobserver|--jobserver -v|--verbose "
     "-res-usage|--resource-usage -src-in-ptx|--source-in-ptx -opt-info|--optimization-info= "
     "-err-no|--display-error-number -no-err-no|--no-display-error-number -brief-diag|--brief-diagnostics= "
     "-ftemplate-backtrace-limit|--ftemplate-backtrace-limit= -use-local-env|--use-local-env "
     "-Wno-deprecated-gpu-targets|--Wno-deprecated-gpu-targets -Wreorder|--Wreorder "
     "-Wdefault-stream-launch|--Wdefault-stream-launch -Wmissing-launch-bounds|--Wmissing-launch-bounds "
     "-Wext-lambda-captures-this|--Wext-lambda-captures-this"},
    {FlagRole::Program, "-ccbin|--compiler-bindir="},
    {FlagRole::Guarded, "-Xcicc= -ldir|--libdevice-directory= -target-dir|--target-directory= -sanitize|--sanitize="},
});

// The first name is nvcc's for the same thing.
constexpr std::array clangFlagGroups = std::to_array<FlagGroup>({
    {FlagRole::Macro, "-D="},
    {FlagRole::Undefine, "-U="},
    {FlagRole::Folder, "-I|-iquote="},
    {FlagRole::SystemFolder, "-isystem|-idirafter="},
    {FlagRole::Preinclude, "-include|--include="},
    {FlagRole::Standard, "-std|--std="},
    {FlagRole::Architecture, "-arch|--cuda-gpu-arch|--offload-arch="},
    {FlagRole::PtxasFlags, "-Xptxas|-Xcuda-ptxas="},
    {FlagRole::Kept, "-rdc=true|-fgpu-rdc|-fcuda-rdc -rdc=false|-fno-gpu-rdc --use_fast_math|-ffast-math "
                     "-ftz=true|-fgpu-flush-denormals-to-zero|-fcuda-flush-denormals-to-zero "
                     "-fmad=false|-ffp-contract=off -G|--cuda-noopt-device-debug -w"},
    {FlagRole::Dropped, "-c -S -x= -o= -MD -MMD -MP -MF= -MT= -MQ= -MJ= -l= -L= -v --cuda-path= --cuda-device-only "
                        "--cuda-include-ptx= --no-cuda-include-ptx= --no-cuda-version-check -Xcuda-fatbinary= "
                        "-Xlinker= -m="},
    {FlagRole::Guarded, "-Xclang= -mllvm= -Xarch_device= -Xarch_host= -target="},
});

using FlagTable = QHash<QString, RecognizedFlag>;

FlagTable tableOf(std::span<const FlagGroup> groups) {
    FlagTable table;
    for (const FlagGroup& group : groups) {
        for (const QString& flag : QString(group.flags).split(' ')) {
            const bool takesValue = flag.endsWith('=');
            const QStringList names = flag.chopped(takesValue ? 1 : 0).split('|');
            for (const QString& name : names)
                table.insert(name, {names.first(), group.role, takesValue ? std::nullopt : std::optional(QString())});
        }
    }
    return table;
}

QRegularExpression wholeWord(const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)));
}

} // namespace

RecognizedFlag lookUpFlag(const QString& word, Dialect dialect) {
    static const FlagTable nvccTable = tableOf(nvccFlagGroups);
    static const FlagTable clangTable = tableOf(clangFlagGroups);
    static const QRegularExpression joinedName(R"(\A-([DUIlL]|[Omt](?=\d+\z)|isystem|iquote|x(?=cuda\z|c\+\+\z)))");
    const FlagTable& table = dialect == Dialect::Nvcc ? nvccTable : clangTable;
    if (table.contains(word))
        return table[word];
    for (const QString& prefix : {word.section('=', 0, 0) + '=', joinedName.match(word).captured()}) {
        RecognizedFlag flag = table.value(prefix.section('=', 0, 0));
        if (flag.role != FlagRole::Unknown && !flag.value) {
            if (word.size() > prefix.size())
                flag.value = word.sliced(prefix.size());
            return flag;
        }
    }
    return {word, FlagRole::Unknown, QString()};
}

FlagRole roleOfHostFlag(const QString& word) {
    // The host compiler only preprocesses, so what counts is whether a flag may define a macro.
    static const QRegularExpression kept = wholeWord(
        R"(-O(\d|s|z|g|fast)?|-pthread|-m(?!llvm)[\w=.+-]+|-f(no-)?(pic|PIC|pie|PIE|openmp(-simd)?|exceptions|rtti|)"
        R"((un)?signed-char|short-(enums|wchar)|char8_t|fast-math|finite-math-only|math-errno|permissive|)"
        R"(sized-deallocation|aligned-new|coroutines|concepts|ms-extensions|threadsafe-statics))");
    static const QRegularExpression dropped = wholeWord(
        R"(-W(?![lpa](,|\z))[\w=+#-]*|-w|-pedantic(-errors)?|-pipe|-rdynamic|-g(\d|gdb\d?|dwarf(-\d)?|line-[a-z-]+)?|)"
        R"(-f(file|debug|macro)-prefix-map=.*|-f(no-)?(diagnostics-(color|show-[a-z-]+)|color-diagnostics|)"
        R"(message-length|max-errors|error-limit|visibility(-inlines-hidden)?|strict-(aliasing|overflow)|wrapv|)"
        R"(omit-frame-pointer|(function|data)-sections|stack-(protector(-[a-z]+)?|clash-protection)|cf-protection|)"
        R"(plt|common|semantic-interposition|(asynchronous-)?unwind-tables|unroll-loops|tree-vectorize|)"
        R"(inline(-functions)?|trapping-math|fp-contract|lto|fat-lto-objects|sanitize(-recover)?|gnu-unique|)"
        R"(template-backtrace-limit)(=[\w,-]+)?)");
    if (word.contains(kept))
        return FlagRole::Kept;
    return word.contains(dropped) ? FlagRole::Dropped : FlagRole::Unknown;
}

FlagRole roleOfPtxasFlag(const QString& word) {
    // A bare word is the value of the flag before it.
    static const QRegularExpression kept = wholeWord(
        R"(\w+|-O\d|--?(O|opt-level|dlcm|def-load-cache|dscm|def-store-cache|flcm|force-load-cache|fscm|)"
        R"(force-store-cache|maxrregcount|maxntid|minnctapersm|fmad|regUsageLevel|register-usage-level|)"
        R"(allow-expensive-optimizations|disable-optimizer-constants|disable-optimizer-consts|lineinfo|)"
        R"(generate-line-info|g|device-debug|w|disable-warnings|Werror|warning-as-error|warn-[a-z-]+|)"
        R"(suppress-[a-z-]+|preserve-relocs|sp-bounds-check|override-directive-values|split-compile)(=\w+)?)");
    if (word == "-v" || word == "--verbose")
        return FlagRole::Dropped;
    return word.contains(kept) ? FlagRole::Kept : FlagRole::Unknown;
}

FlagRole roleOfCudafeFlag(const QString& word) {
    static const QRegularExpression kept = wholeWord(R"(\w+|--diag_(suppress|remark|warning|error)(=\w+)?)");
    if (word == "--display_error_number")
        return FlagRole::Dropped;
    return word.contains(kept) ? FlagRole::Kept : FlagRole::Unknown;
}

} // namespace warpdesk
