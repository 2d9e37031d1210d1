#include "core/ptx/module.h"

#include <algorithm>

namespace warpdesk::ptx {
namespace {

class ModuleParser {
public:
    explicit ModuleParser(Module& module) : module_(module), tokens_(module.text), lines_(module.text) {}

    void parseAll() {
        while (!tokens_.atEnd())
            parseStatement();
    }

private:
    static std::optional<Linkage> linkageNamed(std::string_view word) {
        if (word == ".weak" || word == ".common")
            return Linkage::Weak;
        if (word == ".visible")
            return Linkage::Visible;
        return word == ".extern" ? std::optional(Linkage::Extern) : std::nullopt;
    }

    void parseStatement() {
        const int begin = tokens_.peek().span.begin;
        Linkage linkage = Linkage::Local;
        while (const auto named = linkageNamed(tokens_.peek().text)) {
            linkage = *named;
            tokens_.take();
        }

        const std::string_view word = tokens_.peek().text;
        if (word == ".entry" || word == ".func") {
            parseFunction(begin, linkage);
        } else if (spaceNamed(word)) {
            const std::size_t known = module_.variables.size();
            parseDeclaration(tokens_, false, module_.variables);
            for (std::size_t index = known; index < module_.variables.size(); ++index)
                module_.variables[index].linkage = linkage;
        } else if (tokens_.peek().is('{')) {
            module_.endsInsideBlock = !tokens_.takeBlock();
        } else if (tokens_.take().kind == TokenKind::Directive) {
            parseHeaderOrFile(word);
        }
    }

    void parseHeaderOrFile(std::string_view directive) {
        Header& header = module_.header;
        const Token value = tokens_.peek();
        header.isRepeated |= directive == ".version" && !header.versionSpan.isEmpty();
        if (directive == ".version" && value.kind == TokenKind::Number && header.versionSpan.isEmpty()) {
            header.versionSpan = value.span;
            header.version = Version::parse(module_.string(value.span));
        } else if (directive == ".target" && header.targetSpan.isEmpty()) {
            parseTarget();
        } else if (directive == ".address_size" && value.kind == TokenKind::Number && !header.addressSize) {
            header.addressSizeSpan = value.span;
            header.addressSize = static_cast<int>(parseInteger(value.text).value_or(0));
        } else if (directive == ".file") {
            const auto index = tokens_.takeInteger();
            const Token path = tokens_.peek();
            if (index && path.kind == TokenKind::String && path.text.size() >= 2 && path.text.ends_with('"'))
                module_.files.push_back({static_cast<int>(*index), {path.span.begin + 1, path.span.end - 1}});
        }
    }

    void parseTarget() {
        while (tokens_.peek().kind == TokenKind::Word) {
            const Span word = tokens_.take().span;
            const auto target = Architecture::parse(module_.string(word));
            if (target || module_.header.targetSpan.isEmpty()) {
                module_.header.target = target;
                module_.header.targetSpan = word;
            }
            if (!tokens_.takeIf(','))
                break;
        }
    }

    void parseFunction(int begin, Linkage linkage) {
        Function function{.line = lines_.lineAt(begin), .isEntry = tokens_.take().text == ".entry", .linkage = linkage};
        if (tokens_.peek().text == ".attribute") {
            while (!tokens_.atEnd() && !tokens_.takeIf(')'))
                tokens_.take();
            tokens_.takeIf(')');
        }
        parseParameters(function.results);
        if (tokens_.peek().kind != TokenKind::Word)
            return;
        function.name = tokens_.take().span;
        parseParameters(function.parameters);
        while (tokens_.peek().kind == TokenKind::Directive && !startsStatement(tokens_.peek().text))
            function.directives.push_back(parseDirective());
        if (tokens_.peek().is('{')) {
            const int brace = tokens_.peek().span.begin;
            module_.endsInsideBlock = !tokens_.takeBlock();
            function.body = {brace, tokens_.end()};
        }
        function.span = {begin, tokens_.end()};
        module_.functions.push_back(std::move(function));
    }

    static bool startsStatement(std::string_view word) {
        return linkageNamed(word) || word == ".entry" || word == ".func" || word == ".file" || spaceNamed(word);
    }

    void parseParameters(std::vector<Variable>& parameters) {
        if (!tokens_.takeIf('('))
            return;
        while (!tokens_.atEnd() && !tokens_.peek().is('{') && !tokens_.takeIf(')')) {
            if (tokens_.peek().kind == TokenKind::Directive)
                parseDeclaration(tokens_, true, parameters);
            else
                tokens_.take();
        }
        parameters.shrink_to_fit();
    }

    Directive parseDirective() {
        Directive directive{tokens_.take().span, {tokens_.end(), tokens_.end()}};
        while (tokens_.peek().kind == TokenKind::Number || tokens_.peek().kind == TokenKind::String) {
            const Token argument = tokens_.take();
            directive.arguments = {directive.arguments.isEmpty() ? argument.span.begin : directive.arguments.begin,
                                   argument.span.end};
            if (const auto value = parseInteger(argument.text))
                directive.values.push_back(*value);
            if (!tokens_.takeIf(','))
                break;
        }
        if (module_.view(directive.name) == ".pragma")
            tokens_.takeIf(';');
        return directive;
    }

    Module& module_;
    TokenReader tokens_;
    LineCounter lines_;
};

} // namespace

std::vector<const Function*> Module::entries() const {
    std::vector<const Function*> found;
    for (const Function& function : functions)
        if (function.isEntry && !function.body.isEmpty())
            found.push_back(&function);
    return found;
}

Dim3 Directive::extents() const {
    const auto along = [this](std::size_t axis) {
        return axis < values.size() ? static_cast<int>(std::clamp<qint64>(values[axis], 1, INT_MAX)) : 1;
    };
    return {along(0), along(1), along(2)};
}

const Function* Module::functionAround(int line) const {
    const auto next = std::ranges::upper_bound(functions, line, {}, &Function::line);
    return next == functions.begin() ? nullptr : &*std::prev(next);
}

QStringList Module::entryNames() const {
    QStringList names;
    for (const Function* entry : entries())
        names.append(string(entry->name));
    return names;
}

QString Module::path(const FileDirective& file) const {
    return QString::fromUtf8(unescapeString(view(file.path)));
}

Module parse(QByteArray text) {
    Module module{std::move(text)};
    ModuleParser(module).parseAll();
    return module;
}

std::shared_ptr<const Module> parseShared(QByteArray text) {
    return std::make_shared<const Module>(parse(std::move(text)));
}

QByteArray escapeString(QByteArrayView bytes) {
    QByteArray escaped;
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        if (code >= ' ' && code <= '~' && byte != '"' && byte != '\\')
            escaped.append(byte);
        else
            escaped.append('\\' + QByteArray::number(code, 8).rightJustified(3, '0'));
    }
    return escaped;
}

QByteArray unescapeString(std::string_view escaped) {
    QByteArray bytes;
    while (!escaped.empty()) {
        const std::string_view digits = escaped.substr(1, 3);
        const bool isOctal = escaped.front() == '\\' && digits.size() == 3 &&
                             digits.find_first_not_of("01234567") == std::string_view::npos;
        bytes.append(isOctal ? static_cast<char>(QByteArrayView(digits).toInt(nullptr, 8)) : escaped.front());
        escaped.remove_prefix(isOctal ? 4 : escaped.starts_with(R"(\\)") ? 2 : 1);
    }
    return bytes;
}

} // namespace warpdesk::ptx
