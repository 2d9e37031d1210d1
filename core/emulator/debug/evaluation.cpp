#include "core/emulator/debug/evaluation.h"

#include <QRegularExpression>

#include <cmath>

namespace warpdesk::emulator {
namespace {

/// What arithmetic works on.
struct Scalar {
    qint64 whole = 0;
    std::optional<double> real;
    bool isSingle = false;        ///< A `real` of at most 32 bits.
    std::optional<TypeId> target; ///< Of a pointer.

    [[nodiscard]] double asReal() const { return real.value_or(static_cast<double>(whole)); }
    [[nodiscard]] bool isTrue() const { return real ? *real != 0 : whole != 0; }
};

template <typename Number>
std::optional<bool> compareBy(const QString& sign, Number a, Number b) {
    if (sign == "==" || sign == "!=")
        return (a == b) == (sign == "==");
    if (sign == "<" || sign == ">")
        return sign == "<" ? a < b : a > b;
    if (sign == "<=" || sign == ">=")
        return sign == "<=" ? a <= b : a >= b;
    return std::nullopt;
}

Result<qint64> combineIntegers(const QString& sign, qint64 a, qint64 b) {
    const auto left = static_cast<quint64>(a);
    const auto right = static_cast<quint64>(b);
    if (b == 0 && (sign == "/" || sign == "%"))
        return fail(ErrorKind::Rejected, "division by zero");
    switch (sign.front().toLatin1()) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return b == -1 ? static_cast<qint64>(0 - left) : a / b;
    case '%': return b == -1 ? 0 : a % b;
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<': return left << (right % 64);
    default: return a >> (right % 64);
    }
}

// NOLINTBEGIN(misc-no-recursion): an expression has a bounded size.
class Evaluator {
public:
    explicit Evaluator(const ThreadValues& thread) : thread_(thread), types_(thread.types()) {}

    [[nodiscard]] Result<Value> valueOf(const Expression& expression) const {
        const std::vector<Expression>& operands = expression.operands;
        switch (expression.kind) {
        case Expression::Kind::Number: return literal(expression.text);
        case Expression::Kind::Name: return thread_.named(expression.text);
        case Expression::Kind::Member: return member(WD_TRY(valueOf(operands[0])), expression.text);
        case Expression::Kind::Index: return element(operands[0], operands[1]);
        case Expression::Kind::Call: return call(expression.text, WD_TRY(scalarOf(operands[0])));
        case Expression::Kind::Unary: return unary(expression.text, operands[0]);
        case Expression::Kind::Binary: return binary(expression.text, operands[0], operands[1]);
        case Expression::Kind::Choice: break;
        }
        return valueOf(operands[WD_TRY(scalarOf(operands[0])).isTrue() ? 1 : 2]);
    }

    [[nodiscard]] Result<Scalar> scalarOf(const Expression& expression) const {
        const Value value = WD_TRY(valueOf(expression));
        const auto number = value.pointsToType ? std::nullopt : types_.numberIn(value.type);
        if (!number) {
            const Result<Value> target = thread_.targetOf(value);
            if (!target && target.error().kind == ErrorKind::BadInput)
                return fail(ErrorKind::BadInput,
                            fill("A value of type %1 is no number.", types_.info().spelling(value.type)));
            return Scalar{.whole = static_cast<qint64>(WD_TRY(target).address.value_or(0)), .target = target->type};
        }
        const Array one{*number, {1}, WD_TRY(thread_.bytesOf(value))};
        if (isFloat(*number))
            return Scalar{.real = one.at(0), .isSingle = sizeOf(*number) < 8};
        return Scalar{sizeOf(*number) == 8 ? static_cast<qint64>(bitsOfBytes(one.bytes))
                                           : static_cast<qint64>(one.at(0))};
    }

private:
    [[nodiscard]] Value from(const Scalar& scalar) const {
        if (!scalar.real)
            return {scalar.target.value_or(types_.of(ElementType::I64)),
                    {},
                    bytesOfBits(scalar.whole, 8),
                    scalar.target.has_value()};
        return scalar.isSingle
                   ? Value{types_.of(ElementType::F32),
                           {},
                           bytesOfBits(std::bit_cast<quint32>(static_cast<float>(*scalar.real)), 4)}
                   : Value{types_.of(ElementType::F64), {}, bytesOfBits(std::bit_cast<quint64>(*scalar.real), 8)};
    }
    [[nodiscard]] Value truth(bool isTrue) const { return {types_.boolean(), {}, bytesOfBits(isTrue ? 1 : 0, 1)}; }

    [[nodiscard]] Result<Value> literal(const QString& text) const {
        static const QRegularExpression suffix("[uUlL]+$");
        bool isNumber = false;
        if (const quint64 whole = QString(text).remove(suffix).toULongLong(&isNumber, 0); isNumber)
            return from({static_cast<qint64>(whole)});
        const bool isSingle = text.endsWith('f', Qt::CaseInsensitive);
        if (const double real = text.chopped(isSingle ? 1 : 0).toDouble(&isNumber); isNumber)
            return from({.real = real, .isSingle = isSingle});
        return fail(ErrorKind::BadInput, fill("%1 is no number.", text));
    }

    [[nodiscard]] Result<Value> member(Value whole, const QString& name) const {
        if (whole.pointsToType || types_[whole.type].kind == TypeKind::Pointer)
            whole = WD_TRY(thread_.targetOf(whole));
        for (const debuginfo::Member& one : types_.membersOf(whole.type))
            if (one.name == name)
                return thread_.memberOf(whole, one);
        return fail(ErrorKind::BadInput, fill("%1 has no member %2.", types_.info().spelling(whole.type), name));
    }

    [[nodiscard]] Result<Value> element(const Expression& ofArray, const Expression& ofIndex) const {
        const Value array = WD_TRY(valueOf(ofArray));
        const Value first = WD_TRY(thread_.targetOf(array));
        const Scalar index = WD_TRY(scalarOf(ofIndex));
        if (index.real || index.target)
            return fail(ErrorKind::BadInput, "An index must be a whole number.");
        const auto offset = static_cast<qint64>(static_cast<quint64>(index.whole) * types_.sizeOf(first.type));
        return thread_.partOf(first.address ? first : array, first.type, offset);
    }

    [[nodiscard]] Result<Value> call(const QString& name, Scalar argument) const {
        if (name == "isnan" || name == "isinf")
            return truth(name == "isnan" ? std::isnan(argument.asReal()) : std::isinf(argument.asReal()));
        if (name != "abs")
            return fail(ErrorKind::BadInput, fill("The debugger cannot call %1.", name),
                        "It has abs, isnan and isinf.");
        return from(argument.asReal() < 0 ? negated(argument) : argument);
    }

    [[nodiscard]] static Scalar negated(const Scalar& scalar) {
        return {static_cast<qint64>(0 - static_cast<quint64>(scalar.whole)),
                scalar.real ? std::optional(-*scalar.real) : std::nullopt, scalar.isSingle};
    }

    [[nodiscard]] Result<Value> unary(const QString& sign, const Expression& operand) const {
        if (sign == "*")
            return thread_.targetOf(WD_TRY(valueOf(operand)));
        if (sign == "&") {
            const Value object = WD_TRY(valueOf(operand));
            if (!object.address)
                return fail(ErrorKind::Rejected, "not in memory");
            return from({.whole = static_cast<qint64>(*object.address), .target = object.type});
        }
        const Scalar scalar = WD_TRY(scalarOf(operand));
        if (sign == "~" && scalar.real)
            return fail(ErrorKind::BadInput, "~ takes a whole number.");
        return sign == "!" ? truth(!scalar.isTrue()) : from(sign == "-" ? negated(scalar) : Scalar{~scalar.whole});
    }

    [[nodiscard]] Result<Value> binary(const QString& sign, const Expression& left, const Expression& right) const {
        const Scalar a = WD_TRY(scalarOf(left));
        if (sign == "&&" || sign == "||")
            return truth(a.isTrue() == (sign == "||") ? a.isTrue() : WD_TRY(scalarOf(right)).isTrue());
        const Scalar b = WD_TRY(scalarOf(right));
        if (a.real || b.real)
            return combineReals(sign, a, b);
        if (const auto verdict = compareBy(sign, a.whole, b.whole))
            return truth(*verdict);
        const auto target = sign == "+" || sign == "-" ? (a.target ? a.target : b.target) : std::nullopt;
        const qint64 size = target ? std::max<qint64>(types_.sizeOf(*target), 1) : 1;
        const auto bytesOf = [&](const Scalar& one) {
            return static_cast<qint64>(static_cast<quint64>(one.whole) * (one.target ? 1 : size));
        };
        const qint64 result = WD_TRY(combineIntegers(sign, bytesOf(a), bytesOf(b)));
        return from(a.target && b.target ? Scalar{result / size} : Scalar{.whole = result, .target = target});
    }

    [[nodiscard]] Result<Value> combineReals(const QString& sign, const Scalar& left, const Scalar& right) const {
        const double a = left.asReal();
        const double b = right.asReal();
        if (const auto verdict = compareBy(sign, a, b))
            return truth(*verdict);
        if (!QString("+-*/").contains(sign))
            return fail(ErrorKind::BadInput, fill("%1 takes whole numbers.", sign));
        return from({.real = sign == "+"   ? a + b
                             : sign == "-" ? a - b
                             : sign == "*" ? a * b
                                           : a / b,
                     .isSingle = (left.isSingle || !left.real) && (right.isSingle || !right.real)});
    }

    const ThreadValues& thread_;
    const ValueTypes& types_;
};
// NOLINTEND(misc-no-recursion)

} // namespace

Result<Value> evaluate(const Expression& expression, const ThreadValues& thread) {
    return Evaluator(thread).valueOf(expression);
}

Result<bool> holds(const Expression& condition, const ThreadValues& thread) {
    return WD_TRY(Evaluator(thread).scalarOf(condition)).isTrue();
}

} // namespace warpdesk::emulator
