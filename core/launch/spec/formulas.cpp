#include "core/launch/spec/formulas.h"

#include "core/compile/source/kernel_templates.h"
#include "core/launch/spec/expression.h"
#include "core/launch/spec/macros.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

std::optional<QString> definitionOf(const QString& name, const FormulaNames& names) {
    if (auto text = macroText(name, names.macros + names.lets, names.sources))
        return text;
    for (const TemplateArgument& argument : namedArgumentsOf(names.kernel, names.sources))
        if (argument.name == name)
            return argument.value;
    return std::nullopt;
}

/// Works out each name once, however many others use it.
class NameValues {
public:
    explicit NameValues(const FormulaNames& names) : names_(names) {}

    Result<QList<qint64>> evaluate(const QString& text) {
        return evaluateExpressions(text, [this](const QString& name) { return valueOf(name); });
    }

private:
    Result<qint64> valueOf(const QString& name) {
        constexpr qsizetype deepest = 32;
        if (known_.contains(name))
            return known_[name];
        const std::optional<QString> definition = definitionOf(name, names_);
        if (!definition)
            return fail(ErrorKind::BadInput, fill("The name %1 has no value.", name),
                        "Give it one with a let or a macro.");
        if (underWay_.contains(name) || underWay_.size() == deepest)
            return fail(ErrorKind::BadInput, fill("%1 is defined by itself, or through too many names.", name));
        underWay_.append(name);
        const QList<qint64> values = WD_TRY(evaluate(*definition));
        underWay_.removeLast();
        if (values.size() != 1)
            return fail(ErrorKind::BadInput, fill("%1 is \"%2\", which is not one number.", name, *definition));
        return known_[name] = values.first();
    }

    const FormulaNames& names_;
    QHash<QString, qint64> known_;
    QStringList underWay_;
};

Result<> workOutDim(const char* title, QString& formula, std::optional<Dim3>& dim, const FormulaNames& names) {
    const QString text = std::exchange(formula, {});
    if (text.isEmpty() || !dim)
        return {};
    const QString numbers = WD_TRY(names.workedOut(text));
    dim = Dim3::parse(numbers);
    if (!dim)
        return fail(ErrorKind::BadInput, fill("The %1 \"%2\" comes to %3, which is not X[,Y[,Z]] with each above zero.",
                                              title, text, numbers));
    return {};
}

} // namespace

Result<QString> readLet(const QString& text) {
    static const QRegularExpression form(R"(\A\s*([A-Za-z_]\w*)\s*=\s*(.*?)\s*\z)");
    const auto parts = form.match(text);
    if (!parts.hasMatch())
        return fail(ErrorKind::BadInput, fill("\"%1\" is not NAME=EXPRESSION.", text));
    if (!isFormula(fill("(%1)", parts.captured(2))))
        return fail(ErrorKind::BadInput, fill("\"%1\" is not an expression of whole numbers.", parts.captured(2)));
    return parts.captured(1) + '=' + parts.captured(2);
}

bool FormulaNames::knows(const QString& name) const {
    return definitionOf(name, *this).has_value();
}

Result<QList<qint64>> FormulaNames::evaluate(const QString& text) const {
    return NameValues(*this).evaluate(text);
}

Result<QString> FormulaNames::workedOut(const QString& text) const {
    if (!isFormula(text))
        return text;
    QStringList numbers;
    for (const qint64 value : WD_TRY(evaluate(text)))
        numbers.append(toString(value));
    return numbers.join(',');
}

Result<LaunchSpec> withShapeWorkedOut(LaunchSpec launch, FormulaNames names) {
    ShapeFormulas& formulas = launch.formulas;
    WD_TRY(workOutDim("block", formulas.block, launch.block, names));
    if (launch.block)
        names.lets.prepend(fill("block=%1", launch.block->volume()));
    WD_TRY(workOutDim("grid", formulas.grid, launch.grid, names));
    WD_TRY(workOutDim("size", formulas.size, launch.size, names));
    WD_TRY(workOutDim("cluster", formulas.cluster, launch.cluster, names));
    if (const QString text = std::exchange(formulas.dynamicShared, {}); !text.isEmpty()) {
        const QList<qint64> bytes = WD_TRY(names.evaluate(text));
        if (bytes.size() != 1 || bytes.first() < 0)
            return fail(ErrorKind::BadInput, fill("The dynamic shared memory \"%1\" is not a number of bytes.", text));
        launch.dynamicSharedBytes = bytes.first();
    }
    return launch;
}

Result<std::optional<qint64>> flopsOf(const LaunchSpec& launch, const FormulaNames& names) {
    if (launch.flops.isEmpty())
        return std::nullopt;
    const QList<qint64> values = WD_TRY(names.evaluate(launch.flops));
    if (values.size() != 1 || values.first() <= 0)
        return fail(ErrorKind::BadInput,
                    fill("The work \"%1\" is not a number of operations above zero.", launch.flops));
    return values.first();
}

} // namespace warpdesk
