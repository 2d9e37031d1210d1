#include "core/compile/preview/instances.h"

#include "core/base/demangle.h"

#include <algorithm>
#include <unordered_set>

namespace warpdesk::preview {
namespace {

constexpr std::size_t mostCallers = 8;

struct Use {
    std::size_t declaration = 0;
    TokenRange name; ///< With its qualifiers and any template arguments.
};

bool hasOpenParameters(const Declaration& declaration) {
    return !declaration.templateParameters.isEmpty();
}

/// The first place after a template's first declaration where other code, or an explicit instantiation, names it.
std::optional<Use> firstUse(const Outline& outline, std::size_t used, bool needsArguments) {
    const PreprocessedText& text = outline.text();
    const CppToken name = outline.declarations()[used].name();
    std::size_t first = used;
    for (const Entity* entity : outline.entitiesNamed(name))
        if (std::ranges::count(entity->declarations, used) > 0)
            first = entity->declarations.front();
    for (std::size_t index = first + 1; index < outline.declarations().size(); ++index) {
        const Declaration& user = outline.declarations()[index];
        if (user.name() == name && user.kind != Declaration::Kind::Dispensable)
            continue;
        for (std::size_t at = user.tokens.begin; at < user.tokens.end; ++at) {
            if (text[at] != name)
                continue;
            const QualifiedName written = readName(text, at);
            std::size_t begin = at;
            while (text[begin - 1] == "::" && isName(text[begin - 2]))
                begin -= 2;
            if (written.arguments || !needsArguments)
                return Use{index, {begin, written.end}};
        }
    }
    return std::nullopt;
}

/// The statements before `at`, in the blocks around it, that could declare a constant or an alias.
std::vector<TokenRange> constantsBefore(const PreprocessedText& text, TokenRange body, std::size_t at) {
    std::vector<TokenRange> statements;
    for (std::size_t token = body.begin; token < at;) {
        const bool startsStatement = isAnyOf(text[token - 1], {";", "{", "}", ":"});
        if (!startsStatement || !isAnyOf(text[token], {"const", "constexpr", "static", "using", "typedef", "enum"})) {
            token = text.pastGroup(token) > at ? token + 1 : text.pastGroup(token);
            continue;
        }
        const std::size_t begin = token;
        while (token < at && text[token] != ";")
            token = text.pastGroup(token);
        if (token < at)
            statements.push_back({begin, token + 1});
    }
    return statements;
}

/// Those of the statements that the name's arguments need, as code.
QByteArray neededConstants(const Outline& outline, const Use& use) {
    const PreprocessedText& text = outline.text();
    const Declaration& user = outline.declarations()[use.declaration];
    std::unordered_set<CppToken> needed;
    const auto need = [&](TokenRange range) {
        for (std::size_t at = range.begin; at < range.end; ++at)
            needed.insert(text[at]);
    };
    need(use.name);
    QByteArray code;
    std::vector<TokenRange> statements = constantsBefore(text, user.body, user.body.isEmpty() ? 0 : use.name.begin);
    std::ranges::reverse(statements);
    for (const TokenRange statement : statements) {
        const Declaration local = declarationsIn(text, statement).front();
        const auto isNeeded = [&](const QualifiedName& name) { return needed.contains(name.parts.back()); };
        if (local.kind == Declaration::Kind::UsingDirective || std::ranges::any_of(local.names, isNeeded)) {
            need(statement);
            // Each opens a block, as it may hide the one before.
            code.prepend(text.spelling(statement) + " {\n");
        }
    }
    // PyTorch's dispatch macros declare this, and a preview does without them. Each of them has float.
    if (needed.contains("scalar_t") && !text.contains(user.templateParameters, "scalar_t") &&
        outline.entitiesNamed("scalar_t").empty())
        code.prepend("using scalar_t = float; {\n");
    return code;
}

} // namespace

std::optional<SliceRoots> instanceOfName(const Outline& outline, std::size_t kernel, const QString& demangled) {
    const QString name = plainName(demangled).remove("(anonymous namespace)::");
    if (!name.endsWith('>') || name.contains("__nv_dl_") || name.contains("__nv_hdl_") || name.contains("{lambda"))
        return std::nullopt;
    const QByteArray code = "void* warpdeskInstance = (void*)&" + name.toUtf8() + ';';
    return SliceRoots{.kernel = kernel, .additions = {{outline.declarations().size() - 1, code}}};
}

std::optional<SliceRoots> instanceOfLaunch(const Outline& outline, std::size_t kernel) {
    const PreprocessedText& text = outline.text();
    SliceRoots roots{kernel};
    // A launcher that is a template gets a twin with the same parameters, which its own caller then instantiates.
    for (std::size_t used = kernel; roots.additions.size() < mostCallers;) {
        const auto use = firstUse(outline, used, true);
        if (!use)
            return std::nullopt;
        const Declaration& user = outline.declarations()[use->declaration];
        QByteArray instance = text.spelling(use->name);
        if (used != kernel)
            instance.insert(instance.indexOf('<'), "WarpdeskTwin");
        const QByteArray constants = neededConstants(outline, *use);
        const QByteArray body =
            "{\n" + constants + "return (void*)&" + instance + ';' + QByteArray(constants.count(" {\n") + 1, '}');
        if (!hasOpenParameters(user)) {
            roots.additions.emplace_back(use->declaration, "void* warpdeskInstance() " + body);
            return roots;
        }
        const QByteArray head = "template <" + text.spelling(user.templateParameters) + "> void* " +
                                tokenText(user.name()).toUtf8() + "WarpdeskTwin() ";
        roots.additions.emplace_back(use->declaration, head + body);
        used = use->declaration;
    }
    return std::nullopt;
}

std::optional<SliceRoots> instanceOfLaunchers(const Outline& outline, std::size_t kernel) {
    SliceRoots roots{kernel};
    for (std::size_t used = kernel; roots.launchers.size() < mostCallers; used = roots.launchers.back()) {
        const auto use = firstUse(outline, used, false);
        if (!use)
            return std::nullopt;
        roots.launchers.push_back(use->declaration);
        if (!hasOpenParameters(outline.declarations()[use->declaration]))
            return roots;
    }
    return std::nullopt;
}

} // namespace warpdesk::preview
