#include "app/cli/run_text.h"

#include "app/cli/outcome.h"
#include "core/arch/hardware_limits.h"
#include "core/workflow/run_reports.h"

#include <QFileInfo>

namespace warpdesk::cli {
namespace {

QString percentText(double fraction, int decimals = 0) {
    return QString::number(fraction * 100, 'f', decimals) + " %";
}

QString launchLine(const Run& run) {
    const Geometry& geometry = *run.geometry;
    QString line = fill("%1 on %2 (%3): grid %4, block %5", run.kernel, run.place(), run.device->name, geometry.grid,
                        geometry.block);
    if (geometry.minGridSize)
        line += fill(", chosen by the driver; %1 fill the GPU", counted(*geometry.minGridSize, "block"));
    return line + '\n';
}

QByteArray buffersText(const QList<RunBuffer>& buffers) {
    if (buffers.isEmpty())
        return {};
    QList<QStringList> rows{{"Arg", "Buffer", "Type", "Min", "Max", "Mean", "NaNs", "Changed"}};
    for (const RunBuffer& buffer : buffers) {
        const auto number = [&](double value) {
            return QString::number(value, 'g', isFloat(buffer.array.type) ? 7 : 12);
        };
        rows.append({toString(buffer.argument), buffer.name, fill("%1[%2]", buffer.array.type, buffer.array.count()),
                     number(buffer.summary.min), number(buffer.summary.max), number(buffer.summary.mean),
                     toString(buffer.summary.nanCount), buffer.isChanged ? "yes" : "no"});
    }
    return alignedTable(rows, "  ");
}

QStringList measurementRow(const QString& label, const Measurement& measurement) {
    if (measurement.samples == 1)
        return {label, preciseDuration(measurement.median), "one run"};
    return {label, preciseDuration(measurement.median),
            fill("median of %1 runs, from %2 to %3; spread %4%5", measurement.samples, preciseDuration(measurement.min),
                 preciseDuration(measurement.max), percentText(measurement.noise, 1),
                 measurement.isSettled ? "" : "; not settled")};
}

QByteArray timingText(const Timing& timing) {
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
    return alignedTable(rows, "  ");
}

} // namespace

QByteArray runText(const Run& run) {
    QString text = run.output;
    if (!text.isEmpty() && !text.endsWith('\n'))
        text += '\n';
    if (run.geometry)
        text += launchLine(run);
    text += buffersText(run.buffers);
    for (const Verification& verification : run.verifications)
        text += fill("  Argument %1 against %2: %3\n", verification.argument, verification.against,
                     verification.comparison);
    return text.toUtf8() + (run.timing ? timingText(*run.timing) : QByteArray());
}

QByteArray profileText(const Run& run) {
    if (run.profile.isEmpty())
        return {};
    QList<QStringList> rows{{"Line", "Warp instructions", "Active lanes", "Global requests", "Sectors", "Ideal sectors",
                             "Shared requests", "Bank conflicts"}};
    for (const auto& [source, counters] : run.profile) {
        const auto lanes = static_cast<double>(std::max<qint64>(counters.instructions, 1) * threadsPerWarp);
        rows.append({fill("%1:%2", QFileInfo(source.file).fileName(), source.line), toString(counters.instructions),
                     percentText(static_cast<double>(counters.activeLanes) / lanes), toString(counters.globalRequests),
                     toString(counters.sectors), toString(counters.idealSectors), toString(counters.sharedRequests),
                     toString(counters.bankConflicts)});
    }
    return alignedTable(rows, "  ");
}

QByteArray comparisonText(const QList<Run>& runs, const Run* reference) {
    QList<QStringList> rows{{"Device", "Result", "Kernel", "Speed-up", "With transfers"}};
    for (const Run& run : runs) {
        const auto faster = reference != nullptr ? speedUp(run, *reference) : std::nullopt;
        const auto times = [](double factor) { return QString::number(factor, 'g', 3) + "×"; };
        rows.append({run.place(), run.ok() ? "ok" : "failed",
                     run.timing ? preciseDuration(run.timing->kernel.median) : "-",
                     faster ? times(faster->kernel) : "-", faster ? times(faster->withTransfers) : "-"});
    }
    return alignedTable(rows);
}

} // namespace warpdesk::cli
