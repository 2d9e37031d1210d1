#pragma once

#include "core/arch/architecture.h"
#include "core/base/dim3.h"
#include "core/base/version.h"
#include "core/ptx/variable.h"

#include <QStringList>

#include <memory>

namespace warpdesk::ptx {

struct Header {
    std::optional<Version> version;
    std::optional<Architecture> target;
    std::optional<int> addressSize;
    // Where the three values stand; empty for a directive that is absent.
    Span versionSpan;
    Span targetSpan;
    Span addressSizeSpan;
    bool isRepeated = false; ///< As in two files joined. The values are those of the first.

    [[nodiscard]] bool exists() const { return !versionSpan.isEmpty() || !targetSpan.isEmpty(); }
    /// Without the directive, a 64-bit ptxas or driver takes addresses to have 64 bits.
    [[nodiscard]] Platform platform() const { return addressSize == 32 ? Platform::X86 : Platform::X64; }
};

/// A directive between a function's parameters and its body, such as ".maxntid 256, 1, 1".
struct Directive {
    Span name;
    Span arguments;
    std::vector<qint64> values;

    /// Each at least 1, which is also what an absent one counts as.
    [[nodiscard]] Dim3 extents() const;
};

struct Function {
    Span name;
    Span span; ///< From the first directive to the end of the body.
    Span body; ///< With its braces; empty for a declaration.
    int line = 0;
    bool isEntry = false;
    Linkage linkage = Linkage::Local;
    std::vector<Variable> results;
    std::vector<Variable> parameters;
    std::vector<Directive> directives;
};

struct FileDirective {
    int index = 0;
    Span path; ///< Inside the quotes, still escaped.
};

/// PTX text and where its parts are. Bodies are only located; body.h reads them on demand.
/// Any bytes parse: what is not understood stays in `text` and has no part.
struct Module {
    QByteArray text;
    Header header;
    std::vector<Function> functions;
    std::vector<Variable> variables;
    std::vector<FileDirective> files;
    bool endsInsideBlock = false;

    [[nodiscard]] std::string_view view(Span span) const {
        return {text.constData() + span.begin, static_cast<std::size_t>(span.size())};
    }
    [[nodiscard]] QString string(Span span) const {
        return QString::fromUtf8(text.constData() + span.begin, span.size());
    }
    /// The kernels that have a body.
    [[nodiscard]] std::vector<const Function*> entries() const;
    [[nodiscard]] QStringList entryNames() const;
    /// The last that starts at or before that line, or null.
    [[nodiscard]] const Function* functionAround(int line) const;
    [[nodiscard]] QString path(const FileDirective& file) const;
};

[[nodiscard]] Module parse(QByteArray text);
[[nodiscard]] std::shared_ptr<const Module> parseShared(QByteArray text);

/// Spells any bytes inside a PTX string, which must be ASCII and cannot hold a quote.
[[nodiscard]] QByteArray escapeString(QByteArrayView bytes);
/// The inverse, which also takes a doubled backslash as the compilers write it.
[[nodiscard]] QByteArray unescapeString(std::string_view escaped);

} // namespace warpdesk::ptx
