#include "core/emulator/debug/expression.h"

#include "core/base/format.h"

#include "core/base/c_operators.h"

#include <QRegularExpression>

namespace warpdesk::emulator {
namespace {

/// It bounds the depth of each recursion over an expression too.
constexpr qsizetype mostExpressionTokens = 400;

bool isWordToken(const QString& token) {
    return !token.isEmpty() && (token.front().isLetter() || token.front() == '_' || token.front() == '$');
}

// NOLINTBEGIN(misc-no-recursion)
class WatchParser {
public:
    explicit WatchParser(const QString& text) : text_(text) {
        static const QRegularExpression token(R"((?:\d|\.\d)(?:[eE][-+]\d|[\w.])*|[\w$]+|->|<<|>>|[<>=!]=|&&|\|\||\S)",
                                              QRegularExpression::UseUnicodePropertiesOption);
        for (const QRegularExpressionMatch& match : token.globalMatch(text))
            tokens_.append(match.captured());
    }

    Result<Expression> parseAll() {
        if (tokens_.size() > mostExpressionTokens)
            return fail(ErrorKind::BadInput, fill("An expression may have %1 words and signs.", mostExpressionTokens));
        Expression whole = WD_TRY(parseChoice());
        if (!tokens_.isEmpty())
            return unexpectedToken();
        return whole;
    }

private:
    using enum Expression::Kind;

    [[nodiscard]] tl::unexpected<Error> unexpectedToken() const {
        return fail(ErrorKind::BadInput,
                    tokens_.isEmpty() ? fill("\"%1\" ends too early.", text_)
                                      : fill("\"%1\" cannot have \"%2\" there.", text_, tokens_.first()),
                    tokens_.value(0) == "=" ? "Compare with ==." : "");
    }

    bool takeIf(const char* token) {
        const bool isNext = tokens_.value(0) == token;
        tokens_.remove(0, isNext ? 1 : 0);
        return isNext;
    }

    Result<Expression> parseUpTo(const char* closing) {
        Expression inner = WD_TRY(parseChoice());
        if (!takeIf(closing))
            return unexpectedToken();
        return inner;
    }

    Result<Expression> parseChoice() {
        Expression condition = WD_TRY(parseBinary(1));
        if (!takeIf("?"))
            return condition;
        const Expression first = WD_TRY(parseUpTo(":"));
        const Expression second = WD_TRY(parseChoice());
        return Expression{Choice, {}, {condition, first, second}};
    }

    Result<Expression> parseBinary(int lowest) {
        Expression left = WD_TRY(parseUnary());
        while (bindingOf(tokens_.value(0)) >= lowest) {
            const QString sign = tokens_.takeFirst();
            const Expression right = WD_TRY(parseBinary(bindingOf(sign) + 1));
            left = {Binary, sign, {left, right}};
        }
        return left;
    }

    Result<Expression> parseUnary() {
        for (const char* sign : {"-", "!", "~", "*", "&"}) {
            if (takeIf(sign)) {
                const Expression operand = WD_TRY(parseUnary());
                return Expression{Unary, sign, {operand}};
            }
        }
        Expression whole = WD_TRY(parsePrimary());
        for (;;) {
            if (takeIf("[")) {
                const Expression index = WD_TRY(parseUpTo("]"));
                whole = {Index, {}, {whole, index}};
            } else if (!takeIf(".") && !takeIf("->")) {
                return whole;
            } else if (isWordToken(tokens_.value(0))) {
                whole = {Member, tokens_.takeFirst(), {whole}};
            } else {
                return unexpectedToken();
            }
        }
    }

    Result<Expression> parsePrimary() {
        if (takeIf("("))
            return parseUpTo(")");
        const QString prefix = takeIf("%") ? "%" : "";
        const QString token = tokens_.value(0);
        if (prefix.isEmpty() && !token.isEmpty() && token != "." && (token.front().isDigit() || token.front() == '.'))
            return Expression{Number, tokens_.takeFirst()};
        if (!isWordToken(token))
            return unexpectedToken();
        tokens_.removeFirst();
        if (!takeIf("("))
            return Expression{Name, prefix + token};
        const Expression argument = WD_TRY(parseUpTo(")"));
        return Expression{Call, token, {argument}};
    }

    const QString& text_;
    QStringList tokens_;
};

} // namespace

Result<Expression> Expression::parse(const QString& text) {
    return WatchParser(text).parseAll();
}

std::vector<const Expression*> Expression::conjuncts() const {
    if (kind != Kind::Binary || text != "&&")
        return {this};
    std::vector<const Expression*> parts = operands[0].conjuncts();
    std::ranges::copy(operands[1].conjuncts(), std::back_inserter(parts));
    return parts;
}

bool Expression::isOfBlockAlone() const {
    return kind == Kind::Name ? text == "blockIdx" || text == "blockDim" || text == "gridDim"
                              : std::ranges::all_of(operands, &Expression::isOfBlockAlone);
}
// NOLINTEND(misc-no-recursion)

} // namespace warpdesk::emulator
