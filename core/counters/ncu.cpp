#include "core/counters/ncu.h"

#include "core/base/demangle.h"
#include "core/counters/ncu_pages.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "core/os/scratch_folder.h"
#include "core/toolchain/toolchain.h"

#include <QDir>
#include <QStandardPaths>

namespace warpdesk {
namespace {

/// In other locales it groups digits and uses a decimal comma.
Command ncuCommand(const QString& ncu, const QStringList& arguments) {
    // A user's config.ncu-cfg would add options of its own.
    return {ncu, QStringList{"--config-file", "off"} + arguments, {}, {{"LC_ALL", "C"}}};
}

/// Its errors and warnings, on one line.
QString complaintsIn(const QString& messages) {
    QStringList complaints;
    for (const QString& line : messages.split('\n', Qt::SkipEmptyParts))
        if (!line.startsWith("==PROF=="))
            complaints.append(line.startsWith("==") ? line.section("==", 2).trimmed() : line.trimmed());
    constexpr qsizetype longest = 600;
    return shortened(complaints.join(' '), longest);
}

Error whyNotProfiled(const QString& messages) {
    if (messages.contains("ERR_NVGPUCTRPERM"))
        return {ErrorKind::Missing, "The driver lets only administrators read this GPU's counters.",
                "Put \"options nvidia NVreg_RestrictProfilingToAdminUsers=0\" into a file in /etc/modprobe.d, and "
                "reboot. A container needs --cap-add=SYS_ADMIN."};
    if (messages.contains("resource was unavailable"))
        return {ErrorKind::Missing, "Another program holds this GPU's counters.",
                "End the other profiler, or pause DCGM with \"dcgmi profile --pause\"."};
    return {ErrorKind::ToolFailed, "Nsight Compute profiled nothing: " + complaintsIn(messages),
            "Check that its version knows this GPU and driver."};
}

Result<QByteArray> printPage(const QString& ncu, const QString& report, const QStringList& page,
                             const RunLimits& limits) {
    const QStringList form{"--import", report, "--csv", "--print-units", "base", "--print-kernel-base", "mangled"};
    const ProcessResult printed = WD_TRY(run(ncuCommand(ncu, form + page), limits));
    if (printed.exitCode != 0)
        return fail(ErrorKind::BadInput, "Nsight Compute cannot read the report: " + complaintsIn(printed.messages()));
    return printed.output;
}

QStringList sourcePageOf(qsizetype launch, const char* view) {
    return {"--page", "source", "--print-source", view, "--launch-skip", toString(launch), "--launch-count", "1"};
}

} // namespace

Result<QString> findNcu() {
    QStringList folders;
    const ToolSearch search = toolSearch(QProcessEnvironment::systemEnvironment());
    for (const QString& root : search.toolkitRoots)
        folders.append(root + "/bin");
    for (const auto& [parent, pattern] :
         {std::pair("/opt/nvidia/nsight-compute", "*"), std::pair("/usr/local", "NVIDIA-Nsight-Compute*")})
        for (const QFileInfo& folder :
             QDir(parent).entryInfoList({pattern}, QDir::Dirs | QDir::NoDotAndDotDot, QDir::Reversed))
            folders.append(folder.filePath());
    const QString wanted = qEnvironmentVariable("WARPDESK_NCU", "ncu");
    const QString found = QStandardPaths::findExecutable(wanted, folders + search.programFolders);
    if (found.isEmpty())
        return fail(ErrorKind::Missing, fill("Nsight Compute (%1) was not found.", wanted),
                    "Install it with the CUDA toolkit or as conda-forge's nsight-compute, or set WARPDESK_NCU to it.");
    return found;
}

Result<CountersCall::Reply> profileWorker(const QString& worker, const QList<QByteArray>& frames) {
    const QString ncu = WD_TRY(findNcu());
    const ScratchFolder folder = WD_TRY(ScratchFolder::create());
    const QString report = folder.filePath(fill("launch%1", ncuReportEnding));
    // The clocks stay as they are for the timed runs, and for the machine's other users. Paths take macros with "%".
    Command command = ncuCommand(ncu, {"--set", "full", "--clock-control", "none", "--launch-count", "1", "--log-file",
                                       "ncu.log", "--export", "launch", worker});
    command.workingFolder = folder.path();
    const auto process = WD_TRY(ChildProcess::start(command));
    for (const QByteArray& frame : frames)
        process->send(frame);
    // The caller of this process bounds the time.
    while (process->wait(QDeadlineTimer(QDeadlineTimer::Forever), {}) != ChildProcess::Event::Exited)
        process->output().clear();
    if (!QFileInfo::exists(report))
        return tl::unexpected(
            whyNotProfiled(toString(readFile(folder.filePath("ncu.log")).value_or(QByteArray()) + process->errors())));
    return CountersCall::Reply{{WD_TRY(printPage(ncu, report, {"--page", "raw"}, {})),
                                WD_TRY(printPage(ncu, report, sourcePageOf(0, "sass"), {}))},
                               WD_TRY(readFile(report))};
}

Result<NcuReport> readNcuReport(const QString& path, const QString& kernel, const RunLimits& limits) {
    const QFileInfo file(path);
    if (!file.isFile())
        return fail(ErrorKind::BadInput, fill("There is no file %1.", path));
    const QString ncu = WD_TRY(findNcu());
    const QList<HardwareCounters> all =
        WD_TRY(parseRawPage(WD_TRY(printPage(ncu, file.absoluteFilePath(), {"--page", "raw"}, limits))));
    QStringList symbols;
    for (const HardwareCounters& launch : all)
        symbols.append(launch.kernel);
    symbols.removeDuplicates();
    const QString only = kernel.isEmpty() ? QString() : WD_TRY(findKernel(symbols, kernel));
    NcuReport report;
    QList<qsizetype> numbers;
    for (qsizetype number = 0; number < all.size(); ++number)
        if (only.isEmpty() || all[number].kernel == only) {
            report.launches.append(all[number]);
            numbers.append(number);
        }
    std::vector<Result<QByteArray>> pages(static_cast<std::size_t>(2 * std::min(numbers.size(), maxLaunchesWithLines)));
    parallelFor(std::ssize(pages), [&](qsizetype index) {
        pages[static_cast<std::size_t>(index)] =
            printPage(ncu, file.absoluteFilePath(),
                      sourcePageOf(numbers.at(index / 2), index % 2 == 0 ? "sass" : "cuda,sass"), limits);
    });
    if (limits.stop.stop_requested())
        return stopped();
    // A report need not have the source page, nor lines on it.
    for (std::size_t index = 0; index < pages.size(); index += 2)
        addSourcePages(pages[index].value_or(QByteArray()), pages[index + 1].value_or(QByteArray()),
                       report.launches[static_cast<qsizetype>(index / 2)]);
    if (numbers.size() > maxLaunchesWithLines)
        report.notes.append({Severity::Note,
                             fill("Lines and instructions were read for the first %1 of %2 launches.",
                                  maxLaunchesWithLines, numbers.size()),
                             path, 0, "many-launches", "Name a kernel to read its launches alone."});
    return report;
}

} // namespace warpdesk
