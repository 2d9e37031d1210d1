// Every key, name and default of the file is spelled out here or in the option table, and none is taken from the C++
// types: files must mean the same after a member is renamed, an enumerator added or a default changed.
#include "core/project_file/format.h"

#include "core/options/option_table.h"
#include "core/project_file/schema.h"

namespace warpdesk::schema {

/// The file's "build" object, which has a key for each kind of device where BuildOptions has one device.
struct StoredBuild {
    BuildOptions options;
    int gpu = 0;
    int openClDevice = 0;
};

/// A sweep's entry in "sweepLimits". Its axes stand in "sweeps".
struct StoredSweepLimits {
    QStringList conditions;
    std::optional<int> budget;

    bool operator==(const StoredSweepLimits&) const = default;
};

template <>
Names<Platform> names() {
    return {{"x64", Platform::X64}, {"x86", Platform::X86}};
}

namespace {

void addMember(Fields& fields, const char* key, const SecondsMember& member) {
    fields.addSeconds(key, *member.value, member.usual);
}

void addMember(Fields& fields, const char* key, const ChoiceMember& member) {
    QString word = member.word();
    fields.addWord(key, word, member.words);
    member.choose(word);
}

template <typename Value>
void addMember(Fields& fields, const char* key, const OptionMember<Value>& member) {
    fields.add(key, *member.value, member.usual);
}

void addOptions(Fields& fields, const QList<Option>& options) {
    for (const Option& option : options) {
        const OptionBinding& binding = option.binding;
        if (QString formula = binding.uses().value(0);
            binding.formula != nullptr && fields.addFormula(option.key, formula))
            std::ignore = binding.apply(formula);
        else
            std::visit([&](const auto& member) { addMember(fields, option.key, member); }, binding.member);
    }
}

StoredBuild storedBuildOf(const Project& project) {
    StoredBuild stored{project.options};
    for (const std::optional<DeviceId>& device : {project.unusedDevice, project.options.device})
        if (device && device->kind != DeviceKind::Emulator)
            (device->kind == DeviceKind::Cuda ? stored.gpu : stored.openClDevice) = device->ordinal;
    return stored;
}

void takeStoredBuild(const StoredBuild& stored, Project& project) {
    project.options = stored.options;
    project.options.device = project.unusedDevice = std::nullopt;
    const DeviceKind used = deviceKindFor(languageOf(project.source));
    for (const DeviceId device : {DeviceId{DeviceKind::Cuda, stored.gpu}, {DeviceKind::OpenCl, stored.openClDevice}})
        if (device.ordinal != 0)
            (device.kind == used ? project.options.device : project.unusedDevice) = device;
}

} // namespace

template <>
void describe(Fields& fields, Tuning& tuning) {
    addOptions(fields, optionsIn(tuning));
}

template <>
void describe(Fields& fields, TuningPlan& plan) {
    fields.addGroup("all", plan.allKernels);
    fields.add("kernels", plan.byKernel);
    addOptions(fields, optionsIn(plan));
}

template <>
void describe(Fields& fields, JitOptions& jit) {
    addOptions(fields, optionsIn(jit));
}

template <>
void describe(Fields& fields, StoredBuild& build) {
    addOptions(fields, optionsIn(build.options));
    fields.addGroup("jit", build.options.jit);
    fields.add("gpu", build.gpu, 0);
    fields.add("openClDevice", build.openClDevice, 0);
}

template <>
void describe(Fields& fields, LaunchSpec& launch) {
    fields.add("kernel", launch.kernel);
    fields.add("args", launch.arguments);
    fields.add("symbols", launch.symbols);
    fields.add("expect", launch.expected);
    addOptions(fields, optionsIn(launch));
}

template <>
void describe(Fields& fields, SweepAxis& axis) {
    fields.add("name", axis.name);
    fields.add("values", axis.values);
}

template <>
void describe(Fields& fields, StoredSweepLimits& limits) {
    fields.add("where", limits.conditions);
    fields.add("budget", limits.budget);
}

namespace {

void addSweeps(Fields& fields, QMap<QString, SweepPlan>& sweeps) {
    QMap<QString, QList<SweepAxis>> axes;
    QMap<QString, StoredSweepLimits> limits;
    for (const auto& [kernel, plan] : sweeps.asKeyValueRange()) {
        axes.insert(kernel, plan.axes);
        if (!plan.conditions.isEmpty() || plan.budget)
            limits.insert(kernel, {plan.conditions, plan.budget});
    }
    fields.add("sweeps", axes);
    fields.add("sweepLimits", limits);
    for (const QString& kernel : axes.keys() + limits.keys())
        sweeps.insert(kernel, {axes.value(kernel), limits.value(kernel).conditions, limits.value(kernel).budget});
}

} // namespace

template <>
void describe(Fields& fields, ProgramPlan& program) {
    fields.add("args", program.arguments);
    fields.add("input", program.input);
    fields.add("workingFolder", program.workingFolder);
    fields.add("sources", program.sources);
    fields.add("libraries", program.libraries);
    fields.add("libraryFolders", program.libraryFolders);
}

template <>
void describe(Fields& fields, Project& project) {
    int format = projectFormat;
    fields.add("format", format, 0);
    fields.add("source", project.source);
    StoredBuild build = storedBuildOf(project);
    fields.addGroup("build", build);
    takeStoredBuild(build, project);
    fields.addGroup("tuning", project.options.tuning);
    fields.add("launches", project.plans.launches);
    addSweeps(fields, project.plans.sweeps);
    fields.addGroup("program", project.plans.program);
}

} // namespace warpdesk::schema

namespace warpdesk {

QJsonObject toJson(const Project& project) {
    return schema::write(project).toObject();
}

Result<Project> projectFromJson(const QJsonObject& object) {
    Project project;
    WD_TRY(schema::read(object, {}, project));
    QSet<QString> launched;
    for (const LaunchSpec& launch : std::as_const(project.plans.launches)) {
        if (launched.contains(launch.kernel))
            return fail(ErrorKind::BadInput, fill("The kernel \"%1\" has two launches.", launch.kernel),
                        "Keep one, or put the other into a second project.");
        launched.insert(launch.kernel);
    }
    return project;
}

} // namespace warpdesk
