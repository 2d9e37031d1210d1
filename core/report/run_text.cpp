#include "core/report/run_text.h"

#include "core/base/finding_groups.h"

#include <algorithm>

namespace warpdesk {
namespace {

QStringList measurementRow(const QString& label, const Measurement& measurement) {
    if (measurement.samples == 1)
        return {label, preciseDuration(measurement.median), "one run"};
    return {label, preciseDuration(measurement.median),
            fill("median of %1 runs, from %2 to %3; spread %4%5", measurement.samples, preciseDuration(measurement.min),
                 preciseDuration(measurement.max), percentText(measurement.noise, 1),
                 measurement.isSettled ? "" : "; not settled")};
}

} // namespace

QString preciseDuration(double seconds) {
    const auto [value, unit] = seconds < 0.9995e-3 ? std::pair{seconds * 1e6, "µs"}
                               : seconds < 0.9995  ? std::pair{seconds * 1e3, "ms"}
                                                   : std::pair{seconds, "s"};
    return fill("%1 %2", QString::number(value, 'f', value < 9.995 ? 2 : value < 99.95 ? 1 : 0), unit);
}

QString factorText(double factor) {
    return QString::number(factor, 'f', factor < 100 ? 2 : 0) + "×";
}

QString verdictLine(const Run& run) {
    if (!run.geometry)
        return "Not launched";
    const QList<FindingGroup> groups = groupByCause(run.diagnostics);
    const auto count = [&](Severity severity) {
        return std::ranges::count_if(groups, [&](const FindingGroup& group) {
            return group.lead().severity == severity && group.lead().code != "wrong-result";
        });
    };
    if (!run.ok())
        return count(Severity::Error) > 0 ? counted(count(Severity::Error), "error") : "Wrong result";
    QString line = run.timing ? "Ran in " + preciseDuration(run.timing->kernel.median) : "No faults found";
    if (count(Severity::Warning) > 0)
        line += ", with " + counted(count(Severity::Warning), "warning");
    // A reference for an input alone says nothing about the results.
    const auto isVerified = [&](const RunBuffer& buffer) {
        return std::ranges::count(run.verifications, buffer.argument, &Verification::argument) > 0;
    };
    QList<RunBuffer> results = run.buffers;
    results.removeIf([](const RunBuffer& buffer) { return !buffer.isChanged; });
    return !results.isEmpty() && std::ranges::all_of(results, isVerified) ? line + "; the results match" : line;
}

QString launchLine(const Run& run) {
    const Geometry& geometry = *run.geometry;
    QString line = fill("%1 on %2 (%3): grid %4, block %5", run.kernel, run.place(), run.device->name, geometry.grid,
                        geometry.block);
    if (geometry.minGridSize)
        line += fill(", chosen by the driver; %1 fill the GPU", counted(*geometry.minGridSize, "block"));
    return line;
}

QString flopRateText(double flopsPerSecond) {
    const bool isTera = flopsPerSecond >= 1e12;
    const double rate = flopsPerSecond / (isTera ? 1e12 : 1e9);
    return fill("%1 %2FLOP/s", QString::number(rate, 'f', rate < 10 ? 2 : 1), isTera ? "T" : "G");
}

QList<QStringList> timingRows(const Timing& timing) {
    QList<QStringList> rows;
    if (timing.cold)
        rows.append(measurementRow("Kernel, cold cache", *timing.cold));
    if (timing.warm)
        rows.append(measurementRow("Kernel, warm cache", *timing.warm));
    if (rows.isEmpty())
        rows.append(measurementRow("Kernel", timing.kernel));
    rows.append({"Upload", preciseDuration(timing.uploadSeconds)});
    rows.append({"Download", preciseDuration(timing.downloadSeconds), "of the changed buffers"});
    QString basis = fill("%1 in %2", byteSize(timing.bytesMoved), preciseDuration(timing.kernel.median));
    if (timing.peakBytesPerSecond)
        basis += fill("; %1 of the calculated peak", percentText(timing.bytesPerSecond() / *timing.peakBytesPerSecond));
    rows.append({"Bandwidth", QString::number(timing.bytesPerSecond() / 1e9, 'f', 1) + " GB/s", basis});
    if (timing.flops)
        rows.append(
            {"Arithmetic", flopRateText(*timing.flopsPerSecond()), counted(*timing.flops, "operation") + ", as given"});
    return rows;
}

QStringList bufferCells(const RunBuffer& buffer) {
    const auto number = [&](double value) { return QString::number(value, 'g', isFloat(buffer.array.type) ? 7 : 12); };
    return {buffer.name,
            fill("%1[%2]", buffer.array.type, buffer.array.count()),
            number(buffer.summary.min),
            number(buffer.summary.max),
            number(buffer.summary.mean),
            toString(buffer.summary.nanCount)};
}

QString toString(const Verification& verification) {
    return fill("Buffer %1 against %2: %3", verification.name, verification.against, verification.comparison);
}

} // namespace warpdesk
