#include "app/cli/launch_arguments.h"

#include "app/cli/project_inputs.h"
#include "core/options/option_table.h"
#include "core/project_file/launch_choice.h"
#include "core/run/replay.h"

namespace warpdesk::cli {
namespace {

Flag assignmentFlag(const QString& name, const QString& form, const QString& help, QMap<QString, QString>& target) {
    return {name, form, help, [&target, form](const QString& text) -> Result<> {
                const auto [key, value] = WD_TRY(readAssignment(text, form));
                if (target.contains(key))
                    return fail(ErrorKind::BadInput, fill("%1 is given twice.", key));
                target.insert(key, value);
                return {};
            }};
}

QList<FlagGroup> launchFlagGroups(LaunchSpec& launch) {
    const QList<Flag> data{
        {"--arg", "VALUE", "One for each parameter: 2.5, 'f32[1000]=iota', @x.npy or '{1.5,&f32[8]}'",
         collect(launch.arguments, readText)},
        assignmentFlag("--symbol", "NAME=VALUE", "Set a __constant__ or __device__ variable", launch.symbols),
        assignmentFlag("--expect", "N=FILE.npy", "Fail unless argument N ends as in the file", launch.expected)};
    return {{"Grouping", flagsOf(withTopic(OptionTopic::Grouping, optionsIn(launch)))},
            {"Launch", data + flagsOf(withTopic(OptionTopic::Launch, optionsIn(launch)))}};
}

Flag runDeviceFlag(LaunchArguments& arguments) {
    return {"--device", "ID|all", "cuda:N, opencl:N or emulator; default: the first that takes the file",
            [&arguments](const QString& text) -> Result<> {
                arguments.device = DeviceId::parse(text);
                arguments.wantsAllDevices = text == "all";
                if (arguments.device || arguments.wantsAllDevices)
                    return {};
                return fail(ErrorKind::BadInput,
                            fill("\"%1\" is not a device such as cuda:0, opencl:0 or emulator, nor \"all\".", text));
            }};
}

/// Flags add to lists. This drops those of the project's entries that they stand in for.
void makeWayForLaunchFlags(const LaunchSpec& given, LaunchSpec& launch) {
    if (!given.arguments.isEmpty()) {
        launch.arguments.clear();
        launch.capture.clear();
    }
    // The two are different ways to group.
    if (given.grid) {
        launch.size.reset();
        launch.perThread.clear();
        launch.guard = false;
    }
    if (given.size)
        launch.grid.reset();
    for (const QString& name : given.symbols.keys())
        launch.symbols.remove(name);
    for (const QString& number : given.expected.keys())
        launch.expected.remove(number);
}

/// With none that fits, the flags must say it all.
Result<LaunchSpec> storedLaunchOf(const Input& input) {
    QList<LaunchSpec> launches = input.plans.launches;
    // A sweep that only compiles needs no launch.
    for (const QString& kernel : input.plans.sweeps.keys())
        if (std::ranges::count(launches, kernel, &LaunchSpec::kernel) == 0)
            launches.append({.kernel = kernel});
    const QList<qsizetype> fitting = launchesFor(launches, input.build.kernel);
    if (fitting.size() <= 1)
        return launches.value(fitting.value(0, -1));
    QStringList names;
    for (const qsizetype index : fitting)
        names.append(launches[index].kernel);
    return fail(ErrorKind::BadInput, fill("%1 has launches for several kernels: %2.", input.project, names.join("; ")),
                "Name one with --kernel.");
}

} // namespace

QList<FlagGroup> LaunchArguments::withLaunchFlags(const QList<Flag>& own) {
    QList<FlagGroup> building = withBuildFlags(own);
    for (FlagGroup& group : building)
        group.flags.removeIf([](const Flag& flag) { return flag.names == "--device"; });
    QList<FlagGroup> launching = launchUses.noting(launchFlagGroups(launch));
    launching.last().flags.prepend(runDeviceFlag(*this));
    return building.first(1) + launching + building.sliced(1);
}

Result<LaunchInput> loadLaunch(const LaunchArguments& arguments, Machine& machine, Outcome& outcome) {
    LaunchInput loaded{WD_TRY(readProjects(arguments))};
    Input& input = loaded.inputs.files.first();
    LaunchSpec& launch = loaded.launch = WD_TRY(storedLaunchOf(input));
    loaded.storedSweep = input.plans.sweeps.value(launch.kernel);
    if (const QString path = isCapturePath(input.path) ? input.path : arguments.launch.capture; !path.isEmpty())
        launch = launchOfCapture(path, WD_TRY(readCapture(path)));
    makeWayForLaunchFlags(arguments.launch, launch);
    WD_TRY(arguments.launchUses.repeat(launchFlagGroups(launch)));
    // Of two names for one kernel, the longer is the one that cannot fit another.
    if (launch.capture.isEmpty() ? launch.kernel.size() > input.build.kernel.size() : input.build.kernel.isEmpty())
        input.build.kernel = launch.kernel;
    launch.kernel = input.build.kernel;
    WD_TRY(prepareInputs(loaded.inputs, arguments, arguments.remotes, machine, outcome));
    return loaded;
}

Result<RunRequest> runRequestOf(const LaunchInput& input, std::optional<DeviceId> device, Machine& machine) {
    const FileToBuild file = input.inputs.files.first().fileToBuild();
    RunRequest request{.launch = input.launch, .usesRecordedCode = isCapturePath(file.path)};
    request.build = WD_TRY(request.usesRecordedCode
                               ? requestForRecordedCode(file.path, WD_TRY(readCapture(file.path)), file.options)
                               : surveyedRequest(file, machine.survey));
    // A project's device is for its builds, and does not choose where a kernel runs.
    request.build.options.device = device;
    return request;
}

} // namespace warpdesk::cli
