#include "core/compile/expected_kernels.h"

#include <algorithm>

namespace warpdesk {
namespace {

/// "kernel<float,32>", if the tokens start with a launch whose kernel has that name outside any function too.
QString launchedInstance(TokenRun tokens, std::size_t required, const DeviceReach& reach,
                         const std::unordered_set<SourceOutline::Token>& locals) {
    static const QStringList builtIn{"true", "false",    "bool",   "char",  "short", "int",
                                     "long", "unsigned", "signed", "float", "double"};
    const AngleList arguments = angleListIn(tokens);
    const TokenRun rest = tokens.subspan(arguments.tokens.size());
    if (arguments.tokens.empty() || arguments.required.size() < required || rest.empty() || rest.front() != "<")
        return {};
    QString text = tokenText(tokens.front());
    for (const SourceOutline::Token token : arguments.tokens.subspan(1)) {
        if (isIdentifier(token) && (!reach.isGlobal(token) || locals.contains(token)) &&
            !builtIn.contains(tokenText(token)))
            return {};
        text += (isIdentifier(token) && text.back().isLetter() ? " " : "") + tokenText(token);
    }
    return text;
}

} // namespace

ExpectedKernels expectedKernelsOf(const std::vector<SourceOutline>& outlines, const DeviceReach& reach) {
    ExpectedKernels expected;
    std::unordered_map<SourceOutline::Token, const SourceOutline::Declaration*> templates;
    for (const SourceOutline& outline : outlines)
        for (const SourceOutline::Declaration& declaration : outline.declarations) {
            if (!reach.isKernel(declaration) || declaration.tokens.back() != "}")
                continue;
            if (declaration.isTemplate)
                templates.emplace(declaration.functionName, &declaration);
            else if (!reach.isMacro(declaration.functionName))
                expected.names.append(tokenText(declaration.functionName));
        }
    // Inside a template or a macro, or after a typedef, a name may mean something else than outside.
    const auto findUses = [&](TokenRun tokens, bool hasParameters) {
        std::unordered_set<SourceOutline::Token> locals;
        for (; !tokens.empty(); tokens = tokens.subspan(1)) {
            hasParameters = hasParameters || tokens[0] == "template" || tokens[0] == "typedef";
            if (tokens.size() > 1 && (tokens[1] == "=" || tokens[1] == "{"))
                locals.insert(tokens[0]);
            if (tokens.size() > 2 && tokens[1] == "::" &&
                (tokens[0] == "thrust" || (tokens[0] == "cub" && tokens[2].starts_with("Device"))))
                expected.open.append(tokenText(tokens[0]));
            const auto kernel = templates.find(tokens[0]);
            if (kernel == templates.end())
                continue;
            const QString instance =
                hasParameters || kernel->second->isInNamespace
                    ? QString()
                    : launchedInstance(tokens, angleListIn(kernel->second->tokens).required.size(), reach, locals);
            expected.names.append(tokenText(tokens[0]));
            if (instance.isEmpty())
                expected.open.append(tokenText(tokens[0]));
            else
                expected.instantiations.append(instance);
        }
    };
    for (const SourceOutline& outline : outlines) {
        for (const SourceOutline::Declaration& declaration : outline.declarations)
            if (!reach.isForDevice(declaration))
                findUses(declaration.tokens, false);
        for (const SourceOutline::Token directive : outline.directives)
            findUses(cppTokens(directive.substr(1)), true);
    }
    for (QStringList* list : {&expected.names, &expected.instantiations, &expected.open})
        list->removeDuplicates();
    return expected;
}

} // namespace warpdesk
