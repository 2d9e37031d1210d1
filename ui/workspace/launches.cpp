#include "ui/workspace/launches.h"

#include "core/launch/signature/default_arguments.h"
#include "core/project_file/launch_choice.h"
#include "ui/workspace/assign_if_changed.h"
#include "ui/workspace/kernel_names.h"

#include <QFileInfo>
#include <QSettings>

namespace warpdesk {
namespace {

constexpr auto emulatorKey = "prefersEmulator";

} // namespace

QString DeviceChoice::title() const {
    const QString name =
        device.kind == RunDevice::Kind::Emulator ? "Emulator" : fill("%1 %2", device.id(), device.name);
    return host.isEmpty() ? name : fill("%1: %2", host, name);
}

Launches::Launches(Workspace& workspace, QSettings& settings)
    : workspace_(workspace), settings_(settings),
      signatures_(workspace.builder, workspace.inspection, workspace.machine) {
    connect(&signatures_, &Signatures::changed, this, &Launches::launchChanged);
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &Launches::launchChanged);
    connect(&workspace.builder, &Builder::optionsChanged, this, &Launches::devicesChanged);
    connect(&workspace.machine, &Machine::changed, this, &Launches::devicesChanged);
    connect(&workspace.documents, &Documents::opened, this, [this](const Document* document) {
        connect(document, &Document::plansChanged, this, &Launches::launchChanged);
        // The file's ending decides its language, and so which devices take it.
        connect(document, &Document::pathChanged, this, &Launches::devicesChanged);
    });
}

QList<DeviceChoice> Launches::devices() const {
    const Document* subject = workspace_.builder.subject();
    QList<DeviceChoice> choices;
    if (workspace_.machine.isKnown())
        for (const auto& host : workspace_.machine.hosts())
            for (const RunDevice& device : devicesFor(subject != nullptr ? subject->language() : Language::Cuda, *host))
                choices.append({host->hostName(), device});
    return choices;
}

DeviceId Launches::wantedDevice() const {
    const Document* subject = workspace_.builder.subject();
    const DeviceKind kind = deviceKindFor(subject != nullptr ? subject->language() : Language::Cuda);
    // Choosing the emulator holds for all documents, so the settings keep that and the options do not.
    if (kind == DeviceKind::Cuda && settings_.value(emulatorKey).toBool())
        return {DeviceKind::Emulator};
    return {kind, workspace_.builder.options().ordinalOf(kind)};
}

std::optional<DeviceChoice> Launches::device() const {
    QList<DeviceChoice> choices = devices();
    const QString host = workspace_.machine.environment()->hostName();
    choices.removeIf([&](const DeviceChoice& choice) { return choice.host != host; });
    const DeviceId wanted = wantedDevice();
    for (const DeviceChoice& choice : std::as_const(choices))
        if (choice.device.identity() == wanted)
            return choice;
    return choices.isEmpty() ? std::nullopt : std::optional(choices.first());
}

void Launches::selectDevice(const DeviceChoice& choice) {
    const RunDevice& device = choice.device;
    if (device.kind != RunDevice::Kind::OpenCl)
        settings_.setValue(emulatorKey, device.kind == RunDevice::Kind::Emulator);
    if (choice.host != workspace_.machine.environment()->hostName())
        workspace_.machine.selectHost(choice.host);
    if (device.kind != RunDevice::Kind::Emulator)
        workspace_.builder.changeOptions([&](BuildOptions& options) {
            if (options.ordinalOf(device.kind) != device.ordinal)
                options.device = device.identity();
        });
    Q_EMIT devicesChanged();
}

const Kernel* Launches::kernel() const {
    return workspace_.inspection.kernelIn(workspace_.inspection.listed());
}

Launches::Selection Launches::selection() const {
    return {workspace_.builder.subject(), workspace_.inspection.kernelName()};
}

void Launches::whenSignatureIsRead(const QObject& context, const std::function<void()>& use) {
    if (signatures_.isCurrent()) {
        use();
        return;
    }
    signatures_.request();
    connect(
        &signatures_, &Signatures::changed, &context,
        [this, use, asked = selection()] {
            if (asked == selection())
                use();
        },
        Qt::SingleShotConnection);
}

std::optional<Error> Launches::formProblem() const {
    if (formProblem_.isEmpty() || formProblemIsOf_ != selection())
        return std::nullopt;
    return Error{ErrorKind::BadInput, formProblem_, "Mend that in the Launch panel."};
}

void Launches::setFormProblem(const QString& problem) {
    formProblemIsOf_ = selection();
    if (assignIfChanged(formProblem_, problem))
        Q_EMIT launchChanged();
}

qsizetype Launches::storedIndex() const {
    const Kernel* selected = kernel();
    if (selected == nullptr)
        return -1;
    return launchesFor(workspace_.builder.subject()->plans().launches, selected->name,
                       workspace_.inspection.listed()->kernelNames())
        .value(0, -1);
}

qsizetype Launches::ownIndex() const {
    const qsizetype index = storedIndex();
    const bool isOwn = index >= 0 && isOwnLaunch(workspace_.builder.subject()->plans().launches[index], kernel()->name,
                                                 workspace_.inspection.listed()->kernelNames());
    return isOwn ? index : -1;
}

std::optional<LaunchSpec> Launches::storedSpec() const {
    const qsizetype index = storedIndex();
    if (index < 0)
        return std::nullopt;
    LaunchSpec launch = workspace_.builder.subject()->plans().launches[index];
    if (ownIndex() < 0)
        launch.kernel = lastingName(*workspace_.inspection.listed().build, kernel()->name);
    return launch;
}

std::optional<LaunchSpec> Launches::storedShape() const {
    const std::optional<LaunchSpec> stored = storedSpec();
    if (!stored)
        return std::nullopt;
    const Result<LaunchSpec> shaped = withShapeWorkedOut(*stored, namesFor(*stored));
    return shaped ? std::optional(*shaped) : std::nullopt;
}

LaunchSpec Launches::defaultSpec() const {
    const Build& build = *workspace_.inspection.listed().build;
    const Signature* signature = signatures_.known();
    LaunchSpec usual = defaultLaunch(
        *kernel(), signature != nullptr ? *signature : Signature{.indices = indexUseOf(build, *kernel())});
    usual.kernel = lastingName(build, kernel()->name);
    return usual;
}

bool Launches::isMadeUp() const {
    return kernel() != nullptr && spec() == defaultSpec();
}

LaunchSpec Launches::spec() const {
    if (kernel() == nullptr)
        return {};
    const Signature* signature = signatures_.known();
    const LaunchSpec usual = defaultSpec();
    LaunchSpec launch = storedSpec().value_or(usual);
    if (signature == nullptr || !launch.capture.isEmpty())
        return launch;
    const std::optional<Dim3> size = withShapeWorkedOut(launch, namesFor(launch)).value_or(usual).size;
    const QStringList defaults = size ? defaultArguments(*signature, size->volume()) : usual.arguments;
    launch.arguments = launch.arguments.mid(0, defaults.size()) + defaults.mid(launch.arguments.size());
    return launch;
}

FormulaNames Launches::namesFor(const LaunchSpec& launch) const {
    const Snapshot listed = workspace_.inspection.listed();
    return {launch.lets, workspace_.builder.options().compile.macros,
            listed ? listed->sourceTexts : QList<QByteArray>(), workspace_.inspection.kernelName()};
}

void Launches::changeSpec(const std::function<void(LaunchSpec&)>& change) {
    if (kernel() == nullptr)
        return;
    LaunchSpec launch = spec();
    change(launch);
    workspace_.builder.subject()->changePlans([&, index = ownIndex(), sweep = sweepPlan()](LaunchPlans& plans) {
        // A launch that several kernels share is copied for this one, and its sweep with it.
        if (index < 0 && sweep != SweepPlan())
            plans.sweeps.insert(launch.kernel, sweep);
        (index >= 0 ? plans.launches[index] : plans.launches.emplace_back()) = launch;
    });
    // The default arguments need the signature, so store the launch again once that is read.
    if (signatures_.known() == nullptr)
        whenSignatureIsRead(*this, [this] { keepSpec(); });
}

void Launches::keepSpec() {
    changeSpec([](LaunchSpec&) {});
}

void Launches::resetSpec() {
    if (const qsizetype index = ownIndex(); index >= 0)
        workspace_.builder.subject()->changePlans([index](LaunchPlans& plans) { plans.launches.removeAt(index); });
}

SweepPlan Launches::sweepPlan() const {
    if (kernel() == nullptr)
        return {};
    const LaunchPlans& plans = workspace_.builder.subject()->plans();
    const qsizetype index = storedIndex();
    return plans.sweeps.value(spec().kernel,
                              index >= 0 ? plans.sweeps.value(plans.launches[index].kernel) : SweepPlan());
}

void Launches::setSweepPlan(const SweepPlan& plan) {
    if (kernel() == nullptr)
        return;
    // A sweep is stored with its launch.
    keepSpec();
    workspace_.builder.subject()->changePlans([&, name = spec().kernel](LaunchPlans& plans) {
        if (plan == SweepPlan())
            plans.sweeps.remove(name);
        else
            plans.sweeps.insert(name, plan);
    });
}

void Launches::storeForInstance(const LaunchSpec& launch, bool keepsOwn) {
    workspace_.builder.subject()->changePlans([&, own = ownIndex(), sweep = sweepPlan()](LaunchPlans& plans) {
        if (own >= 0 && !keepsOwn)
            plans.sweeps.remove(plans.launches.takeAt(own).kernel);
        plans.launches.removeIf([&](const LaunchSpec& stored) { return stored.kernel == launch.kernel; });
        plans.launches.append(launch);
        plans.sweeps.insert(launch.kernel, sweep);
    });
}

QString Launches::folder() const {
    const Document* subject = workspace_.builder.subject();
    return subject != nullptr ? QFileInfo(subject->path()).absolutePath() : QString();
}

QString Launches::folderForResults() const {
    return folderNear(workspace_.builder.subject());
}

RunRequest Launches::request() const {
    const auto chosen = device();
    RunRequest request{.build = workspace_.builder.request(), .launch = spec(), .folder = folder()};
    request.build.options.device = chosen ? std::optional(chosen->device.identity()) : std::nullopt;
    return request;
}

} // namespace warpdesk
