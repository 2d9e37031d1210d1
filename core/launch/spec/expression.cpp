#include "core/launch/spec/expression.h"

#include "core/base/c_operators.h"
#include "core/base/demangle.h"

#include <QRegularExpression>

#include <limits>

namespace warpdesk {
namespace {

bool dividesBy(const QString& operation) {
    return operation == "/" || operation == "%" || operation == "cdiv";
}

/// Twice as wide, so that no operation overflows.
__extension__ using WideInteger = __int128;

WideInteger calculated(const QString& operation, WideInteger a, WideInteger b) {
    if (dividesBy(operation))
        return operation == "%" ? a % b : (a / b) + (operation == "cdiv" && a % b != 0 && (a < 0) == (b < 0) ? 1 : 0);
    if (operation == "<<" || operation == ">>")
        return b < 0 || b > 63 ? WideInteger{1} << 64 : operation == "<<" ? a << b : a >> b;
    const QHash<QString, WideInteger> results{
        {"+", a + b},   {"-", a - b},   {"*", a * b},   {"min", std::min(a, b)},  {"max", std::max(a, b)},
        {"&", a & b},   {"|", a | b},   {"^", a ^ b},   {"&&", a != 0 && b != 0}, {"||", a != 0 || b != 0},
        {"==", a == b}, {"!=", a != b}, {"<=", a <= b}, {">=", a >= b},           {"<", a < b},
        {">", a > b}};
    return results[operation];
}

class ExpressionReader {
public:
    /// Without `valueOf`, only the form is checked.
    ExpressionReader(const QString& text, NameValue valueOf)
        : text_(text), valueOf_(std::move(valueOf)), isEvaluated_(valueOf_ != nullptr) {
        static const QRegularExpression token(R"(\w+|<<|>>|[<>=!]=|&&|\|\||\S)");
        for (const auto& match : token.globalMatch(text))
            tokens_.append(match.captured());
    }

    Result<QList<qint64>> readAll() {
        constexpr qsizetype mostTokens = 500;
        if (tokens_.size() > mostTokens)
            return malformed();
        const QList<qint64> values = WD_TRY(readList());
        return tokens_.isEmpty() ? Result<QList<qint64>>(values) : malformed();
    }

private:
    [[nodiscard]] tl::unexpected<Error> malformed() const {
        return fail(ErrorKind::BadInput, fill("\"%1\" is not an expression of whole numbers.", shortened(text_, 80)),
                    "Write it as in C, with cdiv, min and max for functions.");
    }

    bool takeIf(const QString& token) { return tokens_.value(0) == token && !tokens_.takeFirst().isEmpty(); }

    Result<QList<qint64>> readList() {
        QList<qint64> values{WD_TRY(readChoice())};
        while (takeIf(","))
            values.append(WD_TRY(readChoice()));
        return values;
    }

    /// As in C, a branch that is not taken may divide by zero.
    Result<qint64> readBranch(bool isTaken, const std::function<Result<qint64>()>& read) {
        const bool wasEvaluated = std::exchange(isEvaluated_, isEvaluated_ && isTaken);
        Result<qint64> value = read();
        isEvaluated_ = wasEvaluated;
        return value;
    }

    Result<qint64> readChoice() {
        const qint64 condition = WD_TRY(readBinary(1));
        if (!takeIf("?"))
            return condition;
        const qint64 ifTrue = WD_TRY(readBranch(condition != 0, [this] { return readChoice(); }));
        if (!takeIf(":"))
            return malformed();
        const qint64 ifFalse = WD_TRY(readBranch(condition == 0, [this] { return readChoice(); }));
        return condition != 0 ? ifTrue : ifFalse;
    }

    Result<qint64> readBinary(int loosest) {
        qint64 left = WD_TRY(readOperand());
        while (bindingOf(tokens_.value(0)) >= loosest) {
            const QString operation = tokens_.takeFirst();
            const bool isDecided = operation == (left != 0 ? "||" : "&&");
            const qint64 right = WD_TRY(readBranch(!isDecided, [&] { return readBinary(bindingOf(operation) + 1); }));
            left = WD_TRY(apply(operation, left, right));
        }
        return left;
    }

    Result<qint64> readOperand() {
        static const QRegularExpression integer(R"(\A(0[xX][\da-fA-F]+|\d+)[uUlL]*\z)");
        static const QRegularExpression name(R"(\A[A-Za-z_]\w*\z)");
        if (takeIf("-"))
            return apply("-", 0, WD_TRY(readOperand()));
        if (takeIf("!"))
            return apply("==", 0, WD_TRY(readOperand()));
        if (takeIf("~"))
            return ~WD_TRY(readOperand());
        const QString word = tokens_.isEmpty() || tokens_.first() == "(" ? QString() : tokens_.takeFirst();
        if (takeIf("("))
            return readParentheses(word);
        if (word.contains(name))
            return isEvaluated_ ? valueOf_(word) : 1;
        bool isNumber = false;
        const qint64 number = integer.match(word).captured(1).toLongLong(&isNumber, 0);
        return isNumber ? Result<qint64>(number) : malformed();
    }

    Result<qint64> readParentheses(const QString& function) {
        const QList<qint64> values = WD_TRY(readList());
        const bool isCall = QStringList{"cdiv", "min", "max"}.contains(function);
        if (!takeIf(")") || (!isCall && !function.isEmpty()) || values.size() != (isCall ? 2 : 1))
            return malformed();
        return isCall ? apply(function, values[0], values[1]) : values[0];
    }

    [[nodiscard]] Result<qint64> apply(const QString& operation, qint64 a, qint64 b) const {
        if (!isEvaluated_)
            return 1;
        if (b == 0 && dividesBy(operation))
            return fail(ErrorKind::BadInput, fill("\"%1\" divides by zero.", text_));
        const WideInteger value = calculated(operation, a, b);
        if (value != static_cast<qint64>(value))
            return fail(ErrorKind::BadInput, fill("\"%1\" does not fit into 64 bits.", text_));
        return static_cast<qint64>(value);
    }

    const QString& text_;
    NameValue valueOf_;
    bool isEvaluated_;
    QStringList tokens_;
};

} // namespace

Result<QList<qint64>> evaluateExpressions(const QString& text, const NameValue& valueOf) {
    return ExpressionReader(text, valueOf).readAll();
}

bool isFormula(const QString& text) {
    static const QRegularExpression nameOrOperation(R"(\b[A-Za-z_]|\(|\w\s*[^\w\s,])");
    return text.contains(nameOrOperation) && ExpressionReader(text, nullptr).readAll();
}

} // namespace warpdesk
