#include "core/program/program_run.h"

#include "core/build/request/targets.h"
#include "core/compile/frontend/nvcc.h"
#include "core/os/files.h"
#include "core/program/program_findings.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace warpdesk {
namespace {

Result<QString> findProgram(const QString& name, bool isEmulated) {
    const QString path = name.contains('/') || QFileInfo(name).isExecutable() ? QFileInfo(name).absoluteFilePath()
                                                                              : QStandardPaths::findExecutable(name);
    if (!QFileInfo(path).isFile() || !QFileInfo(path).isExecutable())
        return fail(ErrorKind::BadInput, fill("%1 is not a program that can be started.", name));
    if (isEmulated && !WD_TRY(readFile(path, 4 * maxTextBytes)).contains("libcudart.so"))
        return fail(
            ErrorKind::BadInput,
            fill("%1 does not use CUDA's runtime as a shared library, so the emulator cannot take its place.", name),
            "Give Warpdesk the sources, or rebuild the program with --cudart=shared.");
    return path;
}

/// The program's own comes first: one that PyTorch has loaded answers to its name.
QStringList cuptiCandidates(const Toolchain& tools) {
    QStringList candidates{"libcupti.so.13", "libcupti.so.12"};
    for (const Toolkit& toolkit : tools.toolkits)
        candidates << toolkit.findLibrary("cupti") << toolkit.root + "/extras/CUPTI/lib64/libcupti.so";
    candidates.removeAll(QString());
    return candidates;
}

Coverage coverageOfProgram(bool isEmulated, Checks checks) {
    if (!isEmulated)
        return {{"the exit code"}, {"anything that the program does not check itself"}};
    Coverage coverage{{"the bounds and alignment of each access and copy", "barriers", "the limits of each launch",
                       "freed and leaked memory"},
                      {"host code that uses managed or pinned memory without waiting for the device"}};
    (checks == Checks::All ? coverage.checked : coverage.unchecked)
        << "races in kernels and between streams" << "unwritten values, but for managed and pinned memory";
    return coverage;
}

class ProgramRunner {
public:
    ProgramRunner(const ProgramRequest& request, const BuildContext& context, ProgramRun& run)
        : request_(request), context_(context), run_(run),
          options_(request.sources.isEmpty() ? request.options : request.sources.first().options),
          toolkit_(chosenToolkit(options_, context.environment.toolchain)) {}

    Result<> runAll(const ProgramObserver& onOutput) {
        WD_TRY(chooseDevice());
        ProgramSettings settings{.architecture = *run_.architecture,
                                 .release = toolkit_ ? toolkit_->release() : Version(13, 0),
                                 .checks = request_.checks,
                                 .capture = request_.capture,
                                 .cuptiLibraries = cuptiCandidates(context_.environment.toolchain)};
        WD_TRY(prepareCaptures(settings.capture));
        if (!request_.workingFolder.isEmpty() && !QFileInfo(request_.workingFolder).isDir())
            return fail(ErrorKind::BadInput, fill("The working folder %1 does not exist.", request_.workingFolder));
        const ScratchFolder scratch = WD_TRY(scratchForNvcc());
        report("Building the program");
        const std::vector<ProgramUnit> units = compileUnits(request_.sources, *run_.architecture, context_, run_);
        if (!run_.ok())
            return {};
        const QString executable = WD_TRY(units.empty() ? findProgram(request_.executable, isEmulated())
                                                        : linkProgram(units, request_, scratch, context_.stop, run_));
        settings.eventsFile = scratch.filePath("events");
        WD_TRY(scratch.write("events", {}));
        WD_TRY(scratch.write("settings", toCbor(settings).toCbor()));
        report("Running the program");
        const Result<> ended =
            superviseProgram(WD_TRY(commandFor(executable, scratch)), request_, context_.stop, onOutput, run_);
        report("Reading the findings");
        run_.coverage = coverageOfProgram(isEmulated(), request_.checks);
        takeProgramEvents(settings.eventsFile, units, executable, context_, run_);
        if (!ended)
            run_.coverage = {};
        else if (hasErrors(run_.diagnostics))
            run_.failure = ErrorKind::Rejected;
        return ended;
    }

private:
    [[nodiscard]] bool isEmulated() const { return run_.device->kind == DeviceKind::Emulator; }

    void report(const QString& activity) const {
        if (context_.onProgress)
            context_.onProgress({activity});
    }

    Result<> chooseDevice() {
        const Environment& environment = context_.environment;
        run_.device = WD_TRY(findDevice(options_.device, Language::Cuda, environment));
        if (environment.remote)
            return fail(ErrorKind::BadInput, "A program is built and run only on this machine.",
                        "Run it on the emulator, take a launch from it, and run that on the remote.");
        if (!options_.platforms.contains(Platform::X64))
            return fail(ErrorKind::BadInput, "A program is built for x64.", "Choose that platform.");
        QList<Architecture> targets = options_.architectures;
        if (isEmulated()) {
            run_.architecture = targets.value(0, defaultArchitecture(toolkit_, environment));
            return {};
        }
        const Architecture gpu = WD_TRY(environment.cuda.gpu(run_.device->ordinal)).architecture;
        std::ranges::stable_partition(targets, [&](Architecture target) { return ptxRunsOn(target, gpu); });
        run_.architecture = targets.value(0, gpu);
        return {};
    }

    [[nodiscard]] Result<Command> commandFor(const QString& executable, const ScratchFolder& scratch) const {
        // Into a pipe, the C library would hold its output back until the end.
        Command command{request_.sharesOutput ? executable : "stdbuf",
                        request_.arguments,
                        request_.workingFolder,
                        {{programSettingsVariable, scratch.filePath("settings")}}};
        if (!request_.sharesOutput)
            command.arguments = QStringList{"-o0", executable} + command.arguments;
        const auto prepend = [&](const char* variable, QStringList parts) {
            parts.append(qEnvironmentVariable(variable));
            parts.removeAll(QString());
            command.environment.insert(variable, parts.join(':'));
        };
        QStringList folders;
        for (const QString& folder : request_.libraryFolders)
            folders.append(QFileInfo(folder).absoluteFilePath());
        if (isEmulated()) {
            // These variables are split at colons and spaces, which our own folder may hold.
            const QFileInfo runtime(WD_TRY(programLibrary("runtime")));
            WD_TRY(scratch.link("warpdesk-libraries", runtime.path()));
            folders.prepend(scratch.filePath("warpdesk-libraries"));
            // A program that makes tensor maps is linked with the driver, or opens it.
            WD_TRY(scratch.link("libcuda.so.1", scratch.filePath("warpdesk-libraries/" + runtime.fileName())));
            folders.insert(1, scratch.filePath({}));
            if (request_.sources.isEmpty())
                prepend("LD_PRELOAD", {runtime.fileName()});
        } else {
            command.environment.insert("CUDA_INJECTION64_PATH", WD_TRY(programLibrary("watch")));
            if (options_.device)
                command.environment.insert("CUDA_VISIBLE_DEVICES",
                                           WD_TRY(context_.environment.cuda.gpu(run_.device->ordinal)).uuid);
        }
        if (toolkit_ && (isEmulated() || !request_.sources.isEmpty()))
            folders += toolkit_->libraryFolders;
        prepend("LD_LIBRARY_PATH", folders);
        return command;
    }

    const ProgramRequest& request_;
    const BuildContext& context_;
    ProgramRun& run_;
    const BuildOptions& options_;
    Result<Toolkit> toolkit_;
};

} // namespace

Result<> prepareCaptures(CaptureFilter& filter) {
    if (const QRegularExpression pattern(filter.kernel); !pattern.isValid())
        return fail(ErrorKind::BadInput,
                    fill("The pattern for kernels is no regular expression: %1.", pattern.errorString()));
    if (filter.folder.isEmpty())
        return {};
    filter.folder = QFileInfo(filter.folder).absoluteFilePath();
    if (!QDir().mkpath(filter.folder) || !QFileInfo(filter.folder).isWritable())
        return fail(ErrorKind::BadInput, fill("Captures cannot be written into %1.", filter.folder));
    return {};
}

ProgramRun runProgram(const ProgramRequest& request, const BuildContext& context, const ProgramObserver& onOutput) {
    ProgramRun run;
    for (const BuildRequest& source : request.sources)
        run.sources.append(fileIdentity(source.path));
    if (const Result<> ran = ProgramRunner(request, context, run).runAll(onOutput); !ran)
        run.fail(ran.error());
    return run;
}

} // namespace warpdesk
