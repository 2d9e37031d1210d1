#include "core/emulator/decode/expression.h"

#include "core/ptx/token_reader.h"

#include <algorithm>
#include <charconv>

namespace warpdesk::emulator {
namespace {

bool isFloating(Literal literal) {
    return literal.kind >= Literal::Kind::Single;
}

double realValueOf(Literal literal) {
    switch (literal.kind) {
    case Literal::Kind::Signed: return static_cast<double>(static_cast<qint64>(literal.bits));
    case Literal::Kind::Unsigned: return static_cast<double>(literal.bits);
    case Literal::Kind::Single: return std::bit_cast<float>(static_cast<quint32>(literal.bits));
    default: return std::bit_cast<double>(literal.bits);
    }
}

Literal realLiteral(double value) {
    return {Literal::Kind::Double, std::bit_cast<quint64>(value)};
}

Literal truthLiteral(bool value) {
    return {Literal::Kind::Signed, value ? 1U : 0U};
}

template <typename Number>
std::optional<Literal> compareLiterals(std::string_view symbol, Number a, Number b) {
    const std::array<std::pair<std::string_view, bool>, 6> outcomes{
        {{"<", a < b}, {">", a > b}, {"<=", a <= b}, {">=", a >= b}, {"==", a == b}, {"!=", a != b}}};
    for (const auto& [name, holds] : outcomes)
        if (name == symbol)
            return truthLiteral(holds);
    return std::nullopt;
}

std::optional<Literal> combineReals(std::string_view symbol, double a, double b) {
    switch (symbol.front()) {
    case '+': return realLiteral(a + b);
    case '-': return realLiteral(a - b);
    case '*': return realLiteral(a * b);
    case '/': return realLiteral(a / b);
    default: return compareLiterals(symbol, a, b);
    }
}

std::optional<Literal> combineIntegers(std::string_view symbol, Literal left, Literal right) {
    using enum Literal::Kind;
    const quint64 a = left.bits;
    const quint64 b = right.bits;
    const auto signedA = static_cast<qint64>(a);
    const auto signedB = static_cast<qint64>(b);
    const Literal::Kind kind = std::max(left.kind, right.kind);
    if (symbol == "&&" || symbol == "||")
        return truthLiteral(symbol == "&&" ? a != 0 && b != 0 : a != 0 || b != 0);
    if (symbol == "<<")
        return Literal{left.kind, a << (b & 63)};
    if (symbol == ">>")
        return Literal{left.kind, left.kind == Signed ? static_cast<quint64>(signedA >> (b & 63)) : a >> (b & 63)};
    switch (symbol.front()) {
    case '+': return Literal{kind, a + b};
    case '-': return Literal{kind, a - b};
    case '*': return Literal{kind, a * b};
    case '&': return Literal{Unsigned, a & b};
    case '|': return Literal{Unsigned, a | b};
    case '^': return Literal{Unsigned, a ^ b};
    case '%': return b == 0 ? std::nullopt : std::optional(Literal{Signed, a % b});
    case '/':
        if (b == 0)
            return std::nullopt;
        return Literal{kind, kind == Unsigned ? a / b
                             : signedB == -1  ? 0 - a
                                              : static_cast<quint64>(signedA / signedB)};
    default: return kind == Signed ? compareLiterals(symbol, signedA, signedB) : compareLiterals(symbol, a, b);
    }
}

class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const AddressOfName& addressOf)
        : text_(text), tokens_(QByteArrayView(text)), addressOf_(addressOf) {}

    std::optional<Literal> parseAll() {
        const Literal value = parseChoice();
        return isValid_ && tokens_.atEnd() ? std::optional(value) : std::nullopt;
    }

private:
    static constexpr int maxDepth = 200;

    Literal valid(std::optional<Literal> value) {
        isValid_ &= value.has_value();
        return value.value_or(Literal());
    }

    void expect(char symbol) { isValid_ &= tokens_.takeIf(symbol); }

    void skipTo(std::size_t position) {
        while (!tokens_.atEnd() && static_cast<std::size_t>(tokens_.peek().span.begin) < position)
            tokens_.take();
    }

    Literal parseChoice() {
        const Literal condition = parseBinary(1);
        if (!isValid_ || !tokens_.takeIf('?'))
            return condition;
        ++depth_;
        const Literal chosen = parseChoice();
        expect(':');
        const Literal other = parseChoice();
        --depth_;
        return condition.bits != 0 ? chosen : other;
    }

    Literal parseBinary(int lowest) {
        static constexpr std::array<std::pair<std::string_view, int>, 18> operators{{{"||", 1},
                                                                                     {"&&", 2},
                                                                                     {"==", 6},
                                                                                     {"!=", 6},
                                                                                     {"<=", 7},
                                                                                     {">=", 7},
                                                                                     {"<<", 8},
                                                                                     {">>", 8},
                                                                                     {"|", 3},
                                                                                     {"^", 4},
                                                                                     {"&", 5},
                                                                                     {"<", 7},
                                                                                     {">", 7},
                                                                                     {"+", 9},
                                                                                     {"-", 9},
                                                                                     {"*", 10},
                                                                                     {"/", 10},
                                                                                     {"%", 10}}};
        Literal left = parseUnary();
        while (isValid_ && tokens_.peek().kind == ptx::TokenKind::Symbol) {
            const std::size_t at = tokens_.peek().span.begin;
            const auto* found = std::ranges::find_if(
                operators, [&](const auto& entry) { return text_.substr(at).starts_with(entry.first); });
            if (found == operators.end() || found->second < lowest)
                break;
            skipTo(at + found->first.size());
            const Literal right = parseBinary(found->second + 1);
            left = valid(isFloating(left) || isFloating(right)
                             ? combineReals(found->first, realValueOf(left), realValueOf(right))
                             : combineIntegers(found->first, left, right));
        }
        return left;
    }

    Literal parseUnary() {
        if (!isValid_ || depth_ > maxDepth)
            return valid({});
        ++depth_;
        const Literal value = parseTerm(tokens_.take());
        --depth_;
        return value;
    }

    Literal parseTerm(const ptx::Token& token) {
        using enum Literal::Kind;
        if (token.is('+'))
            return parseUnary();
        if (token.is('-')) {
            const auto [kind, bits] = parseUnary();
            return {kind, kind == Single ? bits ^ 0x8000'0000 : kind == Double ? bits ^ quint64{1} << 63 : 0 - bits};
        }
        if (token.is('!') || token.is('~')) {
            const Literal value = parseUnary();
            isValid_ &= !isFloating(value);
            return token.is('!') ? truthLiteral(value.bits == 0) : Literal{Unsigned, ~value.bits};
        }
        if (token.is('('))
            return parseGroup();
        if (token.kind == ptx::TokenKind::Word)
            return parseName(token.text);
        const Literal number = parseNumber(token);
        if (!tokens_.takeIf('('))
            return number;
        // "0xFF00(name)" picks a byte of an address.
        isValid_ &= number.bits != 0;
        return {Unsigned, (parseGroup().bits & number.bits) >> (std::countr_zero(number.bits) & 63)};
    }

    Literal parseGroup() {
        const std::string_view cast = tokens_.peek().text;
        if (cast == ".s64" || cast == ".u64") {
            tokens_.take();
            expect(')');
            const Literal value = parseUnary();
            isValid_ &= !isFloating(value);
            return {cast == ".s64" ? Literal::Kind::Signed : Literal::Kind::Unsigned, value.bits};
        }
        const Literal value = parseChoice();
        expect(')');
        return value;
    }

    Literal parseName(std::string_view name) {
        if (name == "WARP_SZ")
            return {Literal::Kind::Signed, warpLanes};
        const bool isGeneric = name == "generic" && tokens_.takeIf('(');
        if (isGeneric) {
            name = tokens_.take().text;
            expect(')');
        }
        const auto address = addressOf_ ? addressOf_(name, isGeneric) : std::nullopt;
        return valid(address ? std::optional(Literal{Literal::Kind::Unsigned, *address}) : std::nullopt);
    }

    Literal parseNumber(const ptx::Token& token) {
        using enum Literal::Kind;
        std::string_view digits = token.text;
        const char mark = digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : '\0';
        const bool isMarked = mark == 'x' || mark == 'b' || mark == 'f' || mark == 'd';
        if (!isMarked && digits.find_first_of(".eE") != std::string_view::npos) {
            // The sign of an exponent is a token of its own.
            double value = 0;
            const auto [end, error] = std::from_chars(&digits.front(), text_.data() + text_.size(), value);
            isValid_ &= error == std::errc() && end >= digits.data() + digits.size();
            skipTo(end - text_.data());
            return realLiteral(value);
        }
        const bool isUnsigned = digits.ends_with('U');
        digits.remove_suffix(isUnsigned ? 1 : 0);
        const int base = mark == 'b' ? 2 : isMarked ? 16 : digits.starts_with('0') ? 8 : 10;
        digits.remove_prefix(isMarked ? 2 : 0);
        quint64 bits = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits, base);
        isValid_ &= error == std::errc() && end == digits.data() + digits.size();
        if (mark == 'f' || mark == 'd') {
            isValid_ &= digits.size() == (mark == 'f' ? 8U : 16U);
            return {mark == 'f' ? Single : Double, bits};
        }
        return {isUnsigned || bits >> 63 != 0 ? Unsigned : Signed, bits};
    }

    std::string_view text_;
    ptx::TokenReader tokens_;
    const AddressOfName& addressOf_;
    bool isValid_ = true;
    int depth_ = 0;
};

} // namespace

std::optional<Literal> evaluateConstant(std::string_view text, const AddressOfName& addressOf) {
    return ExpressionParser(text, addressOf).parseAll();
}

std::optional<quint64> encodeLiteral(Literal literal, OperandType type) {
    using enum OperandType;
    const bool isReal = isFloating(literal);
    if (type == F32 || (type == Int32 && isReal))
        return literal.kind == Literal::Kind::Single ? literal.bits
                                                     : std::bit_cast<quint32>(static_cast<float>(realValueOf(literal)));
    if (type == F64 || (type == Int64 && isReal))
        return std::bit_cast<quint64>(realValueOf(literal));
    if (isReal)
        return std::nullopt;
    return type == Predicate ? truthLiteral(literal.bits != 0).bits : literal.bits;
}

} // namespace warpdesk::emulator
