#include "core/compile/device_code.h"

#include "core/base/demangle.h"
#include "core/base/files.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

/// Empty for any other directive.
QString headerIncludedBy(SourceOutline::Token directive) {
    static const QRegularExpression include(R"(\A#\s*include\s*[<"]([^>"]+))");
    return include.match(QString::fromLatin1(QByteArrayView(directive))).captured(1);
}

/// Of the toolkit's headers, NVRTC reads those that build on libcu++ and a few more. The user's have our names by now.
constexpr const char* libcuHeaders =
    R"(cuda/|cub/(?!device)|cooperative_groups|cuda_pipeline|cuda_awbarrier|curand_kernel|thrust/complex)";
constexpr const char* plainHeaders = R"(warpdesk-|nv/|cuda_fp\d|cuda_bf16|mma\.h|cuComplex|math_constants)";

/// libcu++ comes only where the device code has a use for it, since it takes time to read.
QByteArray standInFor(const DeviceReach& reach, bool includesLibcu) {
    const bool usesLibrary = reach.uses("std") || reach.uses("numeric_limits");
    QByteArray text = includesLibcu || usesLibrary ? "#define WARPDESK_WITH_LIBCU\n" : "";
    if (usesLibrary) {
        text += "#include <cuda/std/cmath>\n#include <cuda/std/limits>\n#include <cuda/std/utility>\n";
        for (const char* name : {"array", "tuple", "complex"})
            if (reach.uses(name))
                text += fill("#include <cuda/std/%1>\n", name).toUtf8();
    }
    return text + readResource(":/prelude/host_stand_in.h");
}

/// `part` points into `original`, of which `text` is a copy.
void blank(QByteArray& text, const QByteArray& original, std::string_view part) {
    const auto begin = text.begin() + (part.data() - original.constData());
    std::replace_if(begin, begin + std::ssize(part), [](char byte) { return byte != '\n' && byte != '\r'; }, ' ');
}

QStringList earlierInstances(const QStringList& symbols, const QStringList& templates) {
    QStringList instances;
    for (const QString& symbol : symbols) {
        const QString name = plainName(symbol).remove("(anonymous namespace)::");
        // A lambda's type cannot be named.
        const bool isNameable = name.endsWith('>') && !name.contains("__nv_") && !name.contains("lambda");
        if (isNameable && !name.startsWith("thrust::") && !name.startsWith("cub::") &&
            templates.contains(unqualifiedName(name)))
            instances.append(name);
    }
    return instances;
}

} // namespace

std::optional<DeviceCode> deviceCodeOf(const StagedSource& source, const ToolFlags& flags,
                                       const QStringList& earlierKernels) {
    const QByteArray macros = macroDefinitions(flags.macros);
    std::vector<SourceOutline> outlines;
    for (const StagedFile& file : source.files)
        outlines.push_back(outlineOf(file.text));
    outlines.push_back(outlineOf(macros));
    DeviceReach reach(outlines);

    DeviceCode code{source, flags, expectedKernelsOf(outlines, reach)};
    code.flags.instantiations += code.expected.instantiations + earlierInstances(earlierKernels, code.expected.open);
    code.flags.instantiations.removeDuplicates();
    const QByteArray instances = code.flags.instantiations.join(' ').toUtf8();
    reach.use(cppTokens(instances));

    static const QRegularExpression withLibcu(libcuHeaders);
    static const QRegularExpression plain(plainHeaders);
    const auto isHost = [&](const SourceOutline::Declaration& part) { return reach.isHostFunction(part); };
    bool hasHostCode = false;
    bool includesLibcu = false;
    for (qsizetype index = 0; index < source.files.size(); ++index) {
        const SourceOutline& outline = outlines[static_cast<std::size_t>(index)];
        const auto drop = [&](SourceOutline::Token token) {
            blank(code.source.files[index].text, source.files[index].text, token);
        };
        for (const SourceOutline::Token directive : outline.directives) {
            const QString header = headerIncludedBy(directive);
            if (header.indexOf(withLibcu) == 0) {
                includesLibcu = true;
            } else if (!header.isEmpty() && header.indexOf(plain) != 0) {
                drop(directive);
                hasHostCode = true;
            }
        }
        std::vector<const SourceOutline::Declaration*> unneeded;
        for (const SourceOutline::Declaration& declaration : outline.declarations)
            reach.addUnneeded(declaration, unneeded);
        for (const SourceOutline::Declaration* declaration : unneeded) {
            std::ranges::for_each(declaration->tokens, drop);
            hasHostCode = hasHostCode || isHost(*declaration) || std::ranges::any_of(declaration->members, isHost);
        }
    }
    if (!hasHostCode)
        return std::nullopt;
    const QString standIn = "warpdesk-host-stand-in.h";
    code.source.files.append({standIn, standIn, standInFor(reach, includesLibcu)});
    // NVRTC takes a constexpr function for the host's, and would call unused (177) what only the host code uses.
    code.flags.nvrtc += QStringList{"--pre-include=" + standIn, "-default-device", "--diag-suppress=177"};
    return code;
}

} // namespace warpdesk
