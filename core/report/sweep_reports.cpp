#include "core/report/run_reports.h"
#include "core/report/run_text.h"
#include "core/serial/json_values.h"
#include "core/sweep/sweep.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <array>

namespace warpdesk {
namespace {

QJsonObject trialJson(const Sweep& sweep, const Trial& trial) {
    QJsonObject values;
    for (qsizetype axis = 0; axis < trial.values.size(); ++axis)
        values.insert(sweep.axes[axis].name, trial.values[axis]);
    const auto figure = [&](int Resources::* member) {
        return trial.resources ? QJsonValue(*trial.resources.*member) : QJsonValue();
    };
    return {{"values", values},
            {"ok", trial.ok()},
            {"status", toString(trial.status)},
            {"problem", jsonOrNull(trial.problem)},
            {"registers", figure(&Resources::registers)},
            {"spillStores", figure(&Resources::spillStores)},
            {"spillLoads", figure(&Resources::spillLoads)},
            {"sharedBytes", figure(&Resources::sharedBytes)},
            {"block", trial.block ? extentsJson(*trial.block) : QJsonValue()},
            {"occupancy", jsonOrNull(trial.occupancy)},
            {"timing", trial.timing ? timingJson(*trial.timing) : QJsonValue()},
            {"speedUp", jsonOrNull(speedUpOf(sweep, trial))},
            {"ranOn", jsonOrNull(trial.ranOn)}};
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula, quoted or not, and in East Asian
/// locales their wide forms too. Some split at semicolons or tabs, whatever the quotes, so what follows those counts as
/// a start too.
QString csvCell(const QJsonValue& value) {
    static const QRegularExpression plainNumber(R"(\A-?\d+(?:\.\d+)?\z)");
    static const QRegularExpression formulaStart(R"((?:\A|(?<=[;\t\r\n]))(?=[\s"\x00]*+[=+\-@＝＋－＠]))");
    static const QRegularExpression needsQuotes(R"([",;\t\r\n])");
    QString text = value.toVariant().toString();
    if (value.isString() && !text.contains(plainNumber))
        text.replace(formulaStart, "'");
    return text.contains(needsQuotes) ? '"' + text.replace('"', R"("")") + '"' : text;
}

} // namespace

QString toString(Trial::Status status) {
    constexpr std::array names{"waiting", "compiled", "ran", "failed", "wrong-output", "left-out"};
    return names.at(static_cast<std::size_t>(status));
}

QString labelOf(const QList<SweepAxis>& axes, const Trial& trial) {
    QStringList parts;
    for (qsizetype axis = 0; axis < trial.values.size(); ++axis)
        parts.append(axes[axis].name + '=' + trial.values[axis]);
    return parts.join(' ');
}

std::optional<double> costOf(const Trial& trial) {
    if (!trial.ok() || !trial.timing)
        return std::nullopt;
    return trial.timing->kernel.median / static_cast<double>(trial.timing->flops.value_or(1));
}

std::optional<double> speedUpOf(const Sweep& sweep, const Trial& trial) {
    const auto usual = sweep.baseline ? costOf(*sweep.baseline) : std::nullopt;
    return usual && costOf(trial) ? std::optional(*usual / *costOf(trial)) : std::nullopt;
}

QString bestTrialLine(const Sweep& sweep) {
    const Trial& best = sweep.trials[*sweep.best];
    const auto faster = speedUpOf(sweep, best);
    const auto rate = best.timing->flopsPerSecond();
    return fill("Best: %1, %2%3 on %4%5.", labelOf(sweep.axes, best), preciseDuration(best.timing->kernel.median),
                rate ? " and " + flopRateText(*rate) : QString(), best.ranOn,
                faster ? fill(", %1 the speed of the default", factorText(*faster)) : QString());
}

QString extentLine(const Sweep& sweep) {
    QStringList sentences;
    if (sweep.planned < sweep.variants)
        sentences.append(
            fill("The search tried %1 of %2 variants.", sweep.trials.size() + sweep.leftOut.size(), sweep.variants));
    if (!sweep.leftOut.isEmpty())
        sentences.append(fill("A static_assert left out %1.", counted(sweep.leftOut.size(), "variant")));
    return sentences.join(' ');
}

QByteArray toCsv(const Sweep& sweep) {
    QStringList columns{"status",  "registers", "spillStores", "spillLoads", "sharedBytes", "occupancy",
                        "seconds", "noise",     "speedUp",     "best",       "ranOn",       "problem"};
    if (std::ranges::any_of(sweep.trials, [](const Trial& trial) { return trial.timing && trial.timing->flops; }))
        columns.append("flopsPerSecond");
    QStringList header;
    for (const SweepAxis& axis : sweep.axes)
        header.append(csvCell(axis.name));
    QString text = (header + columns).join(',') + "\r\n";
    for (qsizetype index = 0; index < sweep.trials.size(); ++index) {
        const Trial& trial = sweep.trials[index];
        QJsonObject fields = trialJson(sweep, trial);
        fields.insert("best", index == sweep.best);
        if (trial.timing) {
            fields.insert("seconds", trial.timing->kernel.median);
            fields.insert("noise", trial.timing->kernel.noise);
            fields.insert("flopsPerSecond", jsonOrNull(trial.timing->flopsPerSecond()));
        }
        QStringList cells;
        for (const QString& value : trial.values)
            cells.append(csvCell(value));
        for (const QString& column : columns)
            cells.append(csvCell(fields.value(column)));
        text += cells.join(',') + "\r\n";
    }
    return text.toUtf8();
}

QJsonObject toJson(const Sweep& sweep) {
    QJsonArray trials;
    for (const Trial& trial : sweep.trials)
        trials.append(trialJson(sweep, trial));
    QJsonArray leftOut;
    for (const Trial& trial : sweep.leftOut)
        leftOut.append(trialJson(sweep, trial));
    return {{"trials", trials},
            {"leftOut", leftOut},
            {"variants", sweep.variants},
            {"baseline", sweep.baseline ? trialJson(sweep, *sweep.baseline) : QJsonValue()},
            {"best", sweep.best ? trials.at(*sweep.best) : QJsonValue()}};
}

} // namespace warpdesk
