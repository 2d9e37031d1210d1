#include "ui/run/launch/launch_settings.h"

#include "core/launch/spec/expression.h"
#include "core/launch/spec/formulas.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace warpdesk {
namespace {

using Section = LaunchSetting::Section;

LaunchSetting shownWith(const QList<Grouping>& groupings, LaunchSetting setting) {
    setting.groupings = groupings;
    return setting;
}

LaunchSetting orFormula(QString ShapeFormulas::* formula, LaunchSetting setting) {
    setting.help += " A formula such as cdiv(N,256) may stand for a number.";
    setting.text = [formula, plain = setting.text](const LaunchSpec& launch) {
        return (launch.formulas.*formula).isEmpty() ? plain(launch) : launch.formulas.*formula;
    };
    setting.store = [formula, plain = setting.store](LaunchSpec& launch, const QString& text) {
        if (!plain(launch, isFormula(text) ? "1" : text))
            return false;
        launch.formulas.*formula = isFormula(text) ? text : QString();
        return true;
    };
    return setting;
}

LaunchSetting letSetting() {
    return {Section::Grouping,
            "Let",
            "N=1024; M=2*N",
            "Names for the formulas in sizes and arguments, which may also use macros. Write NAME=EXPRESSION, with "
            "semicolons between them.",
            [](const LaunchSpec& launch) { return launch.lets.join("; "); },
            [](LaunchSpec& launch, const QString& text) {
                static const QRegularExpression between(R"(\s*;\s*)");
                QStringList lets;
                for (const QString& part : text.split(between, Qt::SkipEmptyParts))
                    lets.append(readLet(part).value_or(QString()));
                if (!lets.contains(QString()))
                    launch.lets = lets;
                return !lets.contains(QString());
            }};
}

LaunchSetting dimensionSetting(LaunchSetting setting, std::optional<Dim3> LaunchSpec::* member,
                               QString ShapeFormulas::* formula) {
    setting.help += " Write X, X,Y or X,Y,Z, each above zero and with no thousands separator.";
    setting.text = [member](const LaunchSpec& launch) {
        return launch.*member ? toString(*(launch.*member)) : QString();
    };
    setting.store = [member](LaunchSpec& launch, const QString& text) {
        const std::optional<Dim3> dim = Dim3::parse(text);
        if (dim || text.isEmpty())
            launch.*member = dim;
        return dim || text.isEmpty();
    };
    return orFormula(formula, setting);
}

/// `field` leads from a launch to a number of zero or more, which may be optional.
template <typename Number, typename Field>
LaunchSetting numberSetting(LaunchSetting setting, Field field, bool (*isAllowed)(double) = nullptr) {
    setting.text = [field](LaunchSpec launch) {
        LaunchSpec defaults;
        const std::optional<Number> value = field(launch);
        return value == std::optional<Number>(field(defaults))
                   ? QString()
                   : QString::number(static_cast<double>(*value), 'g', std::integral<Number> ? 18 : 12);
    };
    setting.store = [field, isAllowed](LaunchSpec& launch, const QString& text) {
        LaunchSpec defaults;
        bool isNumber = false;
        const double value = text.toDouble(&isNumber);
        const bool isValid = isNumber && value >= 0 && value < 1e15 && (isAllowed == nullptr || isAllowed(value)) &&
                             (!std::integral<Number> || value == std::floor(value));
        if (isValid)
            field(launch) = static_cast<Number>(value);
        else if (text.isEmpty())
            field(launch) = field(defaults);
        return isValid || text.isEmpty();
    };
    return setting;
}

} // namespace

QList<LaunchSetting> launchSettings() {
    using enum Grouping;
    return {
        shownWith(
            {Automatic, Implicit},
            dimensionSetting({Section::Grouping, "Size", {}, "The problem's size; the grid is rounded up to cover it."},
                             &LaunchSpec::size, &ShapeFormulas::size)),
        shownWith({Explicit}, dimensionSetting({Section::Grouping, "Grid", {}, "Blocks."}, &LaunchSpec::grid,
                                               &ShapeFormulas::grid)),
        shownWith({Implicit, Explicit}, dimensionSetting({Section::Grouping, "Block", {}, "Threads in a block."},
                                                         &LaunchSpec::block, &ShapeFormulas::block)),
        {Section::Grouping,
         "Per thread",
         "1",
         "How many elements one thread takes in each dimension: numbers or the names of macros, such as WORK,WORK.",
         [](const LaunchSpec& launch) { return launch.perThread.join(','); },
         [](LaunchSpec& launch, const QString& text) {
             launch.perThread = QString(text).remove(' ').split(',', Qt::SkipEmptyParts);
             return true;
         },
         {Automatic, Implicit}},
        letSetting(),
        numberSetting<double>({Section::Verify, "Relative error", "by type",
                               "The error allowed, as a fraction of the expected value, such as 1e-5."},
                              [](LaunchSpec& launch) -> auto& { return launch.tolerance.relative; }),
        numberSetting<double>({Section::Verify, "Absolute error", "by the data",
                               "The error allowed on top of the relative one, such as 1e-8."},
                              [](LaunchSpec& launch) -> auto& { return launch.tolerance.absolute; }),
        orFormula(&ShapeFormulas::dynamicShared,
                  numberSetting<qint64>({Section::More, "Dynamic shared", "0", "A number of bytes for each block."},
                                        [](LaunchSpec& launch) -> auto& { return launch.dynamicSharedBytes; })),
        dimensionSetting({Section::More, "Cluster", "none", "Blocks in a cluster, from sm_90."}, &LaunchSpec::cluster,
                         &ShapeFormulas::cluster),
        numberSetting<qint64>({Section::More, "Bytes moved", "from the buffers",
                               "The number of bytes that the kernel reads and writes, for its bandwidth."},
                              [](LaunchSpec& launch) -> auto& { return launch.bytesMoved; }),
        {Section::More, "Operations", "not given",
         "The kernel's floating-point work, as a number or a formula such as 2*N*N*N. Runs and sweeps then show "
         "FLOP/s.",
         [](const LaunchSpec& launch) { return launch.flops; },
         [](LaunchSpec& launch, const QString& text) {
             const bool isValid = text.isEmpty() || isFormula(fill("(%1)", text));
             launch.flops = isValid ? text : launch.flops;
             return isValid;
         }},
        numberSetting<double>(
            {Section::More, "Time-out", QString::number(LaunchSpec().timeoutSeconds),
             fill("The kernel is ended after %1.", validTimeouts())},
            [](LaunchSpec& launch) -> auto& { return launch.timeoutSeconds; }, isValidTimeout),
    };
}

} // namespace warpdesk
