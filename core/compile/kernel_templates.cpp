#include "core/compile/kernel_templates.h"

#include "core/compile/source_outline.h"
#include "core/ptx/lexer.h"

#include <algorithm>

namespace warpdesk {
namespace {

QString exampleArguments(const AngleList& parameters) {
    QStringList arguments;
    for (const TokenRun parameter : parameters.required) {
        const auto has = [&](SourceOutline::Token word) { return std::ranges::count(parameter, word) > 0; };
        arguments.append(has("typename") || has("class") ? "float" : has("bool") ? "true" : "32");
    }
    return arguments.join(", ");
}

} // namespace

QList<KernelTemplate> findKernelTemplates(const StagedSource& source) {
    QList<KernelTemplate> templates;
    for (const StagedFile& file : source.files) {
        const SourceOutline outline = outlineOf(file.text);
        ptx::LineCounter lines(file.text);
        for (const SourceOutline::Declaration& declaration : outline.declarations) {
            if (!declaration.hasAnyOf({"__global__"}) || declaration.functionName.empty())
                continue;
            const AngleList parameters =
                angleListIn({std::ranges::find(declaration.tokens, "template"), declaration.tokens.end()});
            // A specialisation has only "template", "<" and ">".
            if (parameters.tokens.size() <= 3)
                continue;
            const QString name = tokenText(declaration.functionName);
            templates.append({name,
                              tokenText({parameters.tokens[2].data(), parameters.tokens.back().data()}).simplified(),
                              fill("%1<%2>", name, exampleArguments(parameters)), file.path,
                              lines.lineAt(static_cast<int>(declaration.functionName.data() - file.text.constData()))});
        }
    }
    return templates;
}

} // namespace warpdesk
