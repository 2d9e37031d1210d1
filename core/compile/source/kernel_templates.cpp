#include "core/compile/source/kernel_templates.h"

#include "core/base/demangle.h"
#include "core/base/format.h"
#include "core/compile/source/cpp_tokens.h"
#include "core/compile/source/source_file.h"
#include "core/ptx/lexer.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

QString spanText(TokenRun tokens) {
    return tokens.empty() ? QString() : tokenText({tokens.front().begin(), tokens.back().end()}).simplified();
}

TemplateParameter templateParameterIn(TokenRun tokens) {
    const auto equals = static_cast<std::size_t>(std::ranges::find(tokens, "=") - tokens.begin());
    const auto has = [&](CppToken word) { return std::ranges::count(tokens, word) > 0; };
    if (has("="))
        return {spanText(tokens.first(equals)), spanText(tokens.subspan(equals + 1))};
    return {spanText(tokens),
            {},
            has(".")                          ? ""
            : has("typename") || has("class") ? "float"
            : has("bool")                     ? "true"
                                              : "32"};
}

/// Follows the named namespaces that the tokens are in.
class NamespaceTracker {
public:
    void take(CppToken token) {
        if (token == "namespace")
            opening_ = QString();
        else if (token == "{")
            scopes_.append(std::exchange(opening_, std::nullopt).value_or(QString()));
        else if (token == "}" && !scopes_.isEmpty())
            scopes_.removeLast();
        else if (token == ";")
            opening_.reset();
        else if (opening_ && isName(token))
            *opening_ += tokenText(token) + "::";
    }

    [[nodiscard]] QString prefix() const { return scopes_.join(QString()); }

private:
    std::optional<QString> opening_; ///< Between "namespace" and its brace.
    QStringList scopes_;             ///< One for each open brace; empty for those of other things.
};

/// The name in a kernel's head, which `tokens` start with. Empty for anything else.
CppToken kernelNameIn(TokenRun tokens) {
    bool isKernel = false;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size() && tokens[at] != "{" && tokens[at] != ";"; ++at) {
        isKernel = isKernel || tokens[at] == "__global__";
        // Before the parameters, only attributes such as __launch_bounds__ have brackets.
        if (tokens[at] == "(" && depth++ == 0 && at > 0 && !tokens[at - 1].ends_with("__"))
            return isKernel && isIdentifier(tokens[at - 1]) ? tokens[at - 1] : CppToken();
        depth -= tokens[at] == ")" ? 1 : 0;
    }
    return {};
}

} // namespace

QList<KernelTemplate> findKernelTemplates(const QStringList& paths, const QList<QByteArray>& texts) {
    constexpr std::size_t longestHead = 1024;
    QList<KernelTemplate> templates;
    for (qsizetype index = 0; index < texts.size(); ++index) {
        const SourceFile file{paths[index], texts[index]};
        const std::vector<CppToken> tokens = cppTokens(file.text);
        ptx::LineCounter lines(file.text);
        NamespaceTracker namespaces;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            namespaces.take(tokens[at]);
            if (tokens[at] != "template")
                continue;
            const TokenRun head = TokenRun(tokens).subspan(at, std::min(longestHead, tokens.size() - at));
            const AngleList parameters = angleListIn(head);
            // A specialisation has only "template", "<" and ">".
            const CppToken name =
                parameters.tokens.size() > 3 ? kernelNameIn(head.subspan(parameters.tokens.size())) : CppToken();
            if (name.empty())
                continue;
            KernelTemplate kernel{.name = tokenText(name),
                                  .parameters = spanText(parameters.tokens.subspan(2, parameters.tokens.size() - 3)),
                                  .file = file.path,
                                  .line = lines.lineAt(static_cast<int>(name.data() - file.text.constData())),
                                  .qualifiedName = namespaces.prefix() + tokenText(name)};
            QStringList guesses;
            for (const TokenRun item : parameters.items)
                guesses.append(kernel.parameterList.emplace_back(templateParameterIn(item)).guess);
            kernel.example =
                fill("%1<%2>", kernel.qualifiedName, guesses.mid(0, guesses.indexOf(QString())).join(", "));
            templates.append(kernel);
        }
    }
    return templates;
}

Result<QString> instanceOf(const KernelTemplate& kernel, QStringList arguments) {
    for (QString& argument : arguments)
        argument = argument.trimmed();
    while (!arguments.isEmpty() && arguments.last().isEmpty() &&
           kernel.parameterList[arguments.size() - 1].guess.isEmpty())
        arguments.removeLast();
    if (const qsizetype missing = arguments.indexOf(QString()); missing >= 0)
        return fail(ErrorKind::BadInput, fill("Give a value for %1.", kernel.parameterList[missing].declaration));
    return fill("%1<%2>", kernel.qualifiedName, arguments.join(", "));
}

QStringList templateArgumentsOf(const QString& instance) {
    const QByteArray text = instance.toUtf8();
    const std::vector<CppToken> tokens = cppTokens(text);
    const auto open = std::ranges::find(tokens, "<");
    QStringList arguments;
    if (open != tokens.begin() && open != tokens.end())
        for (const TokenRun item : angleListIn({open - 1, tokens.end()}).items)
            arguments.append(spanText(item));
    return arguments;
}

QList<TemplateArgument> namedArgumentsOf(const QString& kernel, const QList<QByteArray>& texts) {
    static const QRegularExpression lastName(R"(\A[^.]*[\w>*&]\s+(\w+)\z)");
    static const QRegularExpression numberSuffix(R"(\A-?\d+\K[ul]+\z)");
    const QStringList values = templateArgumentsOf(plainName(kernel));
    const QString name = unqualifiedName(kernel);
    QList<QByteArray> declaring = values.isEmpty() ? QList<QByteArray>() : texts;
    declaring.removeIf([&](const QByteArray& text) { return !text.contains(name.toUtf8()); });
    for (const KernelTemplate& declared : findKernelTemplates(QStringList(declaring.size()), declaring)) {
        const QList<TemplateParameter>& parameters = declared.parameterList;
        if (declared.name != name || (parameters.size() != values.size() && !declared.parameters.contains("...")))
            continue;
        QList<TemplateArgument> arguments;
        for (QString value : values)
            arguments.append({lastName.match(parameters.value(arguments.size()).declaration).captured(1),
                              value.remove(numberSuffix)});
        return arguments;
    }
    return {};
}

} // namespace warpdesk
