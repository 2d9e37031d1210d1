#include "core/compile/assembler/explain.h"

#include "core/arch/catalog.h"
#include "core/arch/hardware_limits.h"
#include "core/arch/ptx_isa.h"
#include "core/base/demangle.h"
#include "core/compile/assembler/explain_notes.h"
#include "core/compile/assembler/explain_statements.h"
#include "core/os/size_limit.h"
#include "core/ptx/missing_function.h"
#include "core/ptx/symbols.h"

#include <QRegularExpression>

#include <array>

namespace warpdesk {
namespace {

struct Explanation {
    QString code;
    QString hint;
    Fix fix = Fix::None;
    ptx::Span place;               ///< For a message that names no line.
    int line = 0;                  ///< In place of `place`.
    bool concernsFunction = false; ///< ptxas names the function's last line, and the cause is in its first.
};

using Match = QRegularExpressionMatch;

Explanation newerPtx(const Match&, const AssemblyAttempt& attempt) {
    const ptx::Header& header = attempt.module.header;
    const Version version = header.version.value_or(Version());
    const auto isa = findPtxIsa(version);
    if (!isa && version < attempt.newestPtx)
        return {"unknown-ptx-version",
                fill("There is no PTX %1: the versions have gaps. Use one that exists.", version), Fix::SetPtxVersion,
                header.versionSpan};
    const auto needed = !isa ? std::nullopt : attempt.byDriver ? isa->minDriver : isa->firstCuda;
    const char* tool = attempt.byDriver ? "driver" : "toolkit";
    const QString upgrade =
        needed ? fill("%1 %2 or later", attempt.byDriver ? "driver" : "CUDA", *needed) : fill("a newer %1", tool);
    return {"ptx-too-new",
            fill("PTX %1 is newer than this %2. Install %3, build with an older toolkit, or lower .version if the code "
                 "needs nothing new.",
                 version, tool, upgrade),
            Fix::SetPtxVersion, header.versionSpan};
}

Explanation olderPtx(const Match& match, const AssemblyAttempt& attempt) {
    const ptx::Header& header = attempt.module.header;
    const auto needed = match.hasCaptured(1) ? Version::parse(match.captured(1))
                                             : factsOf(header.target.value_or(Architecture())).minPtx;
    return {"ptx-too-old", needed ? fill("Raise .version to %1 or later.", *needed) : "Raise .version.",
            Fix::SetPtxVersion, header.versionSpan};
}

Explanation otherTarget(const Match&, const AssemblyAttempt& attempt) {
    const ptx::Header& header = attempt.module.header;
    const Architecture target = header.target.value_or(Architecture());
    const QString here = attempt.byDriver ? fill("this GPU is %1", attempt.architecture)
                                          : fill("the build is for %1", attempt.architecture);
    if (target.variant == Architecture::Variant::Baseline)
        return {"target-too-high",
                fill("The PTX is for %1, but %2. PTX runs only on its target and newer GPUs.", target, here),
                Fix::MatchTarget, header.targetSpan};
    const char* reach = target.variant == Architecture::Variant::Specific ? "exactly that GPU"
                                                                          : "that GPU and later ones of its family";
    return {"target-specific",
            fill("%1 code runs only on %2, but %3. Build for this architecture instead.", target, reach, here),
            Fix::MatchTarget, header.targetSpan};
}

Explanation thirtyTwoBit(const Match&, const AssemblyAttempt& attempt) {
    return {"32-bit",
            "This is 32-bit PTX, which current ptxas and drivers do not take. Build the source for x64; changing "
            ".address_size alone would leave its pointers 32 bits wide.",
            Fix::UseX64, attempt.module.header.addressSizeSpan};
}

Explanation noBinary(const Match&, const AssemblyAttempt& attempt) {
    if (attempt.explicitTarget && !cubinRunsOn(*attempt.explicitTarget, attempt.architecture))
        return {
            "no-binary-for-gpu",
            fill("The driver compiled the code for %1 as asked, but this GPU is %2 and cannot load it. Take the JIT "
                 "target from the context, or assemble with ptxas.",
                 *attempt.explicitTarget, attempt.architecture),
            Fix::UsePtxas};
    return {"no-binary-for-gpu",
            fill("The module has no machine code for %1, and no PTX that this GPU can run. Build it for "
                 "%1, or include PTX for that or an older target.",
                 attempt.architecture)};
}

Explanation unresolved(const Match& match, const AssemblyAttempt& attempt) {
    const QString remedy = ptx::remedyForMissingInstruction(match.captured(1));
    return {.code = "unresolved-symbol",
            .hint = !remedy.isEmpty()
                        ? remedy
                        : fill("%1 is declared but not defined here. Link the file that defines it (Linked "
                               "files in the build options), or define it in this file or a header.",
                               demangle(match.captured(1))),
            .line = ptx::lineOfFirstUse(attempt.module, match.captured(1))};
}

Explanation conflictingDirectives(const Match& match, const AssemblyAttempt&) {
    const QString directives = match.captured(1);
    const char* hint = "The kernel has two attributes that exclude each other. Remove one of them.";
    if (directives.contains(".maxntid") && directives.contains(".reqntid"))
        hint = "The kernel has both a largest block (__launch_bounds__, .maxntid) and an exact one (__block_size__, "
               ".reqntid). Keep one: the exact block is a bound too.";
    else if (directives.contains(".maxclusterrank"))
        hint = "The kernel has both a largest cluster (the third value of __launch_bounds__, .maxclusterrank) and an "
               "exact one (__cluster_dims__, __block_size__, .reqnctapercluster). Keep one.";
    return {.code = "conflicting-directives", .hint = hint, .concernsFunction = true};
}

Explanation tooMuchShared(const Match& match, const AssemblyAttempt& attempt) {
    const qint64 declared = match.captured(1).toLongLong(nullptr, 16);
    const qint64 limit = match.captured(2).toLongLong(nullptr, 16);
    const auto optIn = limitsOf(attempt.architecture).sharedBytesPerBlock;
    const QString remedy =
        !optIn ? "Use less, or make it dynamic (extern __shared__)."
        : declared > *optIn
            ? fill("Use less: even dynamic shared memory ends at %1 on %2.", byteSize(*optIn), attempt.architecture)
            : fill("Use less, or make it dynamic (extern __shared__), which reaches %1 on %2.", byteSize(*optIn),
                   attempt.architecture);
    return {"too-much-shared-memory",
            fill("The kernel's static shared memory is %1. %2", sizePastLimit(declared, limit), remedy)};
}

Explanation nonAscii(const Match&, const AssemblyAttempt&) {
    return {"non-ascii", "PTX must be plain ASCII. Look on this line for a typographic quote, dash or space from a "
                         "document or web page."};
}

Explanation notAnImage(const Match&, const AssemblyAttempt&) {
    return {"not-ptx",
            "The text does not start as PTX must: with .version and .target, and no byte order mark before them."};
}

Explanation unknownInstruction(const Match& match, const AssemblyAttempt&) {
    return {"unknown-instruction",
            fill("PTX has no instruction \"%1\". Check its spelling, or whether it needs a newer toolkit or driver.",
                 match.captured(1))};
}

int lineToShow(const Explanation& explanation, int reported, const ptx::Module& module) {
    if (const ptx::Function* function = module.functionAround(reported);
        function != nullptr && explanation.concernsFunction)
        return function->line;
    if (reported > 0)
        return reported;
    return explanation.place.isEmpty() ? explanation.line
                                       : ptx::LineCounter(module.text).lineAt(explanation.place.begin);
}

} // namespace

void explain(Diagnostics& diagnostics, const AssemblyAttempt& attempt) {
    struct Rule {
        QRegularExpression pattern;
        Explanation (*explain)(const Match&, const AssemblyAttempt&);
    };
    static const std::array rules = std::to_array<Rule>({
        {QRegularExpression(R"(Unsupported \.version|UNSUPPORTED_PTX_VERSION)"), newerPtx},
        {QRegularExpression(R"(does not support \.target|requires PTX ISA \.version (\d+\.\d+))"), olderPtx},
        {QRegularExpression(R"(specified by \.target is higher|with \.target '\w+' cannot be compiled)"), otherTarget},
        {QRegularExpression(R"(32-Bit (ABI|compilation)|\.address_size.*32|address size)"), thirtyTwoBit},
        {QRegularExpression("NO_BINARY_FOR_GPU|INVALID_SOURCE"), noBinary},
        {QRegularExpression(R"((?:Unresolved extern \w+|Undefined reference to) '([^']+)')"), unresolved},
        {QRegularExpression(R"(too much shared data \(0x(\w+) bytes, 0x(\w+) max)"), tooMuchShared},
        {QRegularExpression("Conflicting directives: (.*)"), conflictingDirectives},
        {QRegularExpression("non-ASCII"), nonAscii},
        {QRegularExpression(R"(Binary format for key|Missing \.version|INVALID_IMAGE)"), notAnImage},
        {QRegularExpression("Not a name of any known instruction: '(.*)'"), unknownInstruction},
    });
    for (Diagnostic& diagnostic : diagnostics) {
        for (const Rule& rule : rules) {
            const Match match = rule.pattern.match(diagnostic.message);
            if (diagnostic.severity != Severity::Error || !match.hasMatch())
                continue;
            const Explanation explanation = rule.explain(match, attempt);
            diagnostic.code = explanation.code;
            diagnostic.hint = explanation.hint;
            diagnostic.fix = explanation.fix;
            diagnostic.ptxLine = lineToShow(explanation, diagnostic.ptxLine, attempt.module);
            break;
        }
    }
    explainStatements(diagnostics, attempt.module);
    explainNotes(diagnostics, attempt.module);
}

} // namespace warpdesk
