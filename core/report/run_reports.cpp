#include "core/report/run_reports.h"
#include "core/run/coverage.h"
#include "core/serial/json_values.h"

#include <cmath>

namespace warpdesk {
namespace {

/// JSON has no word for these.
QJsonValue finiteOrNull(double number) {
    return std::isfinite(number) ? QJsonValue(number) : QJsonValue();
}

QJsonObject measurementJson(const Measurement& measurement) {
    return {{"medianSeconds", measurement.median}, {"minSeconds", measurement.min},
            {"maxSeconds", measurement.max},       {"noise", measurement.noise},
            {"samples", measurement.samples},      {"settled", measurement.isSettled}};
}

QJsonValue launchJson(const Run& run) {
    if (!run.device || !run.geometry)
        return {};
    const Geometry& geometry = *run.geometry;
    return QJsonObject{{"device", run.device->id()},
                       {"deviceName", run.device->name},
                       {"host", jsonOrNull(run.host)},
                       {"kernel", run.kernel},
                       {"arch", jsonOrNull(run.build->architecture)},
                       {"grid", extentsJson(geometry.grid)},
                       {"block", extentsJson(geometry.block)},
                       {"minGridSize", jsonOrNull(geometry.minGridSize)},
                       {"extraThreads", geometry.extraThreads},
                       {"guarded", geometry.isGuarded}};
}

/// The parameter that a buffer's number starts with; null for a module variable's buffer.
QJsonValue parameterJson(const QString& number) {
    bool isParameter = false;
    const int parameter = number.section('.', 0, 0).toInt(&isParameter);
    return isParameter ? QJsonValue(parameter) : QJsonValue();
}

QJsonObject runBufferJson(const RunBuffer& buffer) {
    QJsonArray shape;
    for (const qint64 extent : buffer.array.shape)
        shape.append(extent);
    return {{"argument", parameterJson(buffer.number)},
            {"number", buffer.number},
            {"name", buffer.name},
            {"type", toString(buffer.array.type)},
            {"count", buffer.array.count()},
            {"shape", shape},
            {"changed", buffer.isChanged},
            {"min", finiteOrNull(buffer.summary.min)},
            {"max", finiteOrNull(buffer.summary.max)},
            {"mean", finiteOrNull(buffer.summary.mean)},
            {"nanCount", buffer.summary.nanCount}};
}

QJsonObject verificationJson(const Verification& verification) {
    const Comparison& comparison = verification.comparison;
    const QJsonObject first{{"index", comparison.firstMismatch},
                            {"actual", comparison.firstActual},
                            {"expected", comparison.firstExpected}};
    return {{"argument", parameterJson(verification.number)},
            {"number", verification.number},
            {"against", verification.against},
            {"ok", comparison.matches()},
            {"relativeTolerance", comparison.relative},
            {"absoluteTolerance", comparison.absolute},
            {"nansInBoth", comparison.nansInBoth},
            {"count", comparison.count},
            {"mismatches", comparison.mismatches},
            {"firstMismatch", comparison.matches() ? QJsonValue() : first},
            {"largestError", finiteOrNull(comparison.largestError)},
            {"sumOfSquaredErrors", finiteOrNull(comparison.sumOfSquaredErrors)}};
}

QJsonObject lineProfileJson(const LineProfile& line) {
    QJsonObject object = toCbor(line.counters).toJsonValue().toObject();
    object.insert("file", line.source.file);
    object.insert("line", line.source.line);
    return object;
}

template <typename Item>
QJsonArray jsonArrayOf(const QList<Item>& items, QJsonObject (*convert)(const Item&)) {
    QJsonArray array;
    for (const Item& item : items)
        array.append(convert(item));
    return array;
}

} // namespace

QJsonArray extentsJson(const Dim3& dim) {
    return {dim.x, dim.y, dim.z};
}

QJsonObject timingJson(const Timing& timing) {
    QJsonObject object = measurementJson(timing.kernel);
    object.insert("cold", timing.cold ? measurementJson(*timing.cold) : QJsonValue());
    object.insert("warm", timing.warm ? measurementJson(*timing.warm) : QJsonValue());
    object.insert("uploadSeconds", timing.uploadSeconds);
    object.insert("downloadSeconds", timing.downloadSeconds);
    object.insert("bytesMoved", timing.bytesMoved);
    object.insert("bytesPerSecond", timing.bytesPerSecond());
    object.insert("flopsPerSecond", jsonOrNull(timing.flopsPerSecond()));
    object.insert("peakBytesPerSecond", jsonOrNull(timing.peakBytesPerSecond));
    return object;
}

QJsonObject runJson(const Run& run) {
    const Coverage coverage = wholeCoverageOf(run);
    return {{"launch", launchJson(run)},
            {"checked", QJsonArray::fromStringList(coverage.checked)},
            {"notChecked", QJsonArray::fromStringList(coverage.unchecked)},
            {"output", run.output},
            {"timing", run.timing ? timingJson(*run.timing) : QJsonValue()},
            {"buffers", jsonArrayOf(run.buffers, runBufferJson)},
            {"verifications", jsonArrayOf(run.verifications, verificationJson)},
            {"profile", jsonArrayOf(run.profile, lineProfileJson)}};
}

} // namespace warpdesk
