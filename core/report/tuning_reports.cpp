#include "core/report/tuning_reports.h"

#include "core/advice/access_picture.h"
#include "core/advice/padding.h"
#include "core/base/aligned_table.h"
#include "core/base/demangle.h"
#include "core/report/run_text.h"
#include "core/serial/json_values.h"

#include <algorithm>

namespace warpdesk {
namespace {

QJsonObject stallsJson(const Stalls& stalls) {
    QJsonObject object;
    for (const auto& [key, samples] : stalls.samples.asKeyValueRange())
        object.insert(key, samples);
    return object;
}

QJsonObject placedJson(const SourceLine& source, QJsonObject object) {
    object.insert("file", source.line > 0 ? QJsonValue(source.file) : QJsonValue());
    object.insert("line", source.line > 0 ? QJsonValue(source.line) : QJsonValue());
    return object;
}

QJsonObject countedJson(const SourceLine& source, const Counters& counters, const Stalls& stalls) {
    return placedJson(source, {{"instructions", counters.instructions},
                               {"activeLanes", counters.activeLanes},
                               {"sectors", counters.sectors},
                               {"idealSectors", counters.idealSectors},
                               {"bankConflicts", counters.bankConflicts},
                               {"samples", stalls.total()},
                               {"stalls", stallsJson(stalls)}});
}

QJsonValue rooflineJson(const std::optional<Roofline>& roofline) {
    if (!roofline)
        return {};
    QJsonArray points;
    for (const RooflinePoint& point : roofline->points)
        points.append(QJsonObject{{"kind", point.title},
                                  {"operationsPerSecond", point.operationsPerSecond},
                                  {"peakOperationsPerSecond", point.peakOperationsPerSecond},
                                  {"operationsPerByte", roofline->intensityOf(point)}});
    return QJsonObject{{"peakBytesPerSecond", roofline->peakBytesPerSecond}, {"points", points}};
}

QByteArray countedLinesText(const HardwareCounters& counters) {
    constexpr qsizetype mostLines = 12;
    QList<CountedLine> lines = counters.lines();
    const auto samples = static_cast<double>(std::max<qint64>(counters.stalls().total(), 1));
    std::ranges::stable_sort(lines, std::greater(), [](const CountedLine& line) { return line.stalls.total(); });
    QList<QStringList> rows{
        {"Line", "Samples", "Warp instructions", "Sectors", "Ideal sectors", "Bank conflicts", "Stalls"}};
    for (const CountedLine& line : lines.mid(0, mostLines))
        rows.append({line.source.line > 0 ? shortPlace(line.source.file, line.source.line) : "(no line)",
                     percentText(static_cast<double>(line.stalls.total()) / samples),
                     toString(line.counters.instructions), toString(line.counters.sectors),
                     toString(line.counters.idealSectors), toString(line.counters.bankConflicts),
                     stallText(line.stalls, 2)});
    return lines.isEmpty() ? QByteArray() : alignedTable(rows, "  ");
}

struct WastefulAccess {
    SourceLine source;
    AccessSample sample;
    AccessPicture picture;
    std::optional<Padding> padding;
    QString mergeNote;
};

QList<WastefulAccess> wastefulAccessesIn(const QList<LineProfile>& profile, const SassFunction* sass) {
    QList<WastefulAccess> all;
    for (const LineProfile& line : profile)
        for (const PtxLineCounters& access : distinctAccessesOf(line))
            if (const AccessSample& sample = *access.worstAccess; sample.waste > 0)
                all.append({line.source, sample, pictureOf(sample), findPadding(sample, profile),
                            sass != nullptr ? mergeNote(sample, line.source, *sass) : QString()});
    return all;
}

} // namespace

QString valueText(const CounterFigure& figure) {
    switch (figure.unit) {
    case CounterFigure::Unit::Seconds: return preciseDuration(figure.value);
    case CounterFigure::Unit::Fraction: return percentText(figure.value, 1);
    case CounterFigure::Unit::BytesPerSecond: return QString::number(figure.value / 1e9, 'f', 1) + " GB/s";
    case CounterFigure::Unit::Count: break;
    }
    return QString::number(figure.value, 'f', QLocale::FloatingPointShortest);
}

QString stallText(const Stalls& stalls, qsizetype mostReasons) {
    QStringList parts;
    for (const Stalls::Reason& reason : stalls.reasons().mid(0, mostReasons))
        parts.append(fill("%1 %2", reason.title,
                          percentText(static_cast<double>(reason.samples) / static_cast<double>(stalls.total()))));
    return parts.join(", ");
}

QString rooflineText(const Roofline& roofline, const RooflinePoint& point) {
    return fill("%1: %2, %3 of the peak, at %4 operations per byte of DRAM", point.title,
                flopRateText(point.operationsPerSecond),
                percentText(point.operationsPerSecond / point.peakOperationsPerSecond, 1),
                QString::number(roofline.intensityOf(point), 'f', roofline.intensityOf(point) < 10 ? 2 : 0));
}

QJsonArray countersJson(const QList<HardwareCounters>& launches) {
    QJsonArray all;
    for (const HardwareCounters& counters : launches) {
        QJsonObject figures;
        for (const CounterFigure& figure : counters.figures)
            figures.insert(figure.key, figure.value);
        QJsonArray lines;
        for (const CountedLine& line : counters.lines())
            lines.append(countedJson(line.source, line.counters, line.stalls));
        QJsonArray sass;
        for (const CountedInstruction& instruction : counters.instructions) {
            QJsonObject object = countedJson(instruction.source, instruction.counters, instruction.stalls);
            object.insert("function", instruction.function);
            object.insert("address", instruction.address);
            object.insert("text", instruction.text);
            sass.append(object);
        }
        all.append(QJsonObject{{"kernel", counters.kernel},
                               {"demangled", demangle(counters.kernel)},
                               {"deviceName", jsonOrNull(counters.device)},
                               {"figures", figures},
                               {"roofline", rooflineJson(counters.roofline)},
                               {"stalls", stallsJson(counters.stalls())},
                               {"lines", lines},
                               {"sass", sass}});
    }
    return all;
}

QByteArray countersText(const QList<HardwareCounters>& launches) {
    QByteArray text;
    for (const HardwareCounters& counters : launches) {
        text += fill("%1 on %2, measured by Nsight Compute\n", plainName(counters.kernel), counters.device).toUtf8();
        QList<QStringList> rows;
        for (const CounterFigure& figure : counters.figures)
            rows.append({figure.title, valueText(figure)});
        for (const RooflinePoint& point : counters.roofline.value_or(Roofline()).points)
            rows.append({"Roofline", rooflineText(*counters.roofline, point)});
        if (counters.stalls().total() > 0)
            rows.append({"Stalls", stallText(counters.stalls(), 4)});
        text += alignedTable(rows, "  ") + countedLinesText(counters);
    }
    return text;
}

QJsonArray adviceJson(const QList<Advice>& advice) {
    QJsonArray all;
    for (const Advice& one : advice)
        all.append(placedJson(
            one.source,
            {{"code", one.code}, {"action", one.action}, {"evidence", one.evidence}, {"measured", one.isMeasured}}));
    return all;
}

QByteArray adviceText(const QList<Advice>& advice) {
    QString text = advice.isEmpty() ? "  No advice: nothing that was counted wastes a tenth of the work.\n" : "";
    for (int number = 0; const Advice& one : advice)
        text += fill("  %1. %2: %3.\n     %4: %5\n", ++number, shortPlace(one.source.file, one.source.line), one.action,
                     one.isMeasured ? "Measured" : "Estimated", one.evidence);
    return text.toUtf8();
}

QJsonArray accessesJson(const QList<LineProfile>& profile, const SassFunction* sass) {
    QJsonArray all;
    for (const auto& [source, sample, picture, padding, merged] : wastefulAccessesIn(profile, sass)) {
        QJsonArray offsets;
        for (const qint64 address : sample.addresses)
            offsets.append(address < 0 ? QJsonValue() : QJsonValue(address - sample.variableStart));
        all.append(placedJson(source, {{"space", sample.isShared ? "shared" : "global"},
                                       {"write", sample.isWrite},
                                       {"variable", jsonOrNull(sample.variable)},
                                       {"bytes", sample.bytes},
                                       {"offsets", offsets},
                                       {"cost", picture.cost},
                                       {"idealCost", picture.idealCost},
                                       {"summary", picture.headline},
                                       {"merged", !merged.isEmpty()},
                                       {"padding", padding ? QJsonObject{{"rowBytes", padding->rowBytes},
                                                                         {"addedBytes", padding->addedBytes}}
                                                           : QJsonValue()}}));
    }
    return all;
}

QByteArray accessesText(const QList<LineProfile>& profile, const SassFunction* sass) {
    QString text;
    for (const auto& [source, sample, picture, padding, merged] : wastefulAccessesIn(profile, sass))
        text += fill("  %1: %2: %3. %4 %5 %6", shortPlace(source.file, source.line), titleOf(sample), picture.headline,
                     picture.detail, padding ? fill("%1. %2", *padding, effectOf(*padding)) : QString(), merged)
                    .simplified()
                    .prepend("  ") +
                '\n';
    return text.toUtf8();
}

} // namespace warpdesk
