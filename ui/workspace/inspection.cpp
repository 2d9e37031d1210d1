#include "ui/workspace/inspection.h"

#include "core/build/sass_places.h"
#include "core/inspect/sass/advisories.h"
#include "core/inspect/sass/register_limits.h"
#include "core/inspect/sass/sass_cache.h"
#include "ui/workspace/assign_if_changed.h"

#include <algorithm>

namespace warpdesk {
namespace {

/// Past this many kernels, only the one on show is disassembled.
constexpr qsizetype fewKernels = 12;

SassState readSass(const Snapshot& of, const QString& only, const Toolchain& tools, Pipeline& pipeline,
                   const RunLimits& limits) {
    SassState state{of, only};
    const auto code = disassembleOnce(pipeline.disassemblies, of->cubin, only, tools, limits, state.log);
    if (!code) {
        state.problem = code.error();
        return state;
    }
    state.code = *code;
    placeSass(state.code, *of.build);
    // A PTX file is its own source.
    const QStringList ownFiles = of->sources + QStringList{of->file};
    for (const Kernel& kernel : of->kernels) {
        if (const SassFunction* function = state.code.find(kernel.name)) {
            const SassFindings findings = examine(*function, kernel.resources, of->module.get(), ownFiles);
            state.spillLines.insert(kernel.name, findings.spillLines);
            state.loops.insert(kernel.name, loopsOf(flowOf(*function)));
            state.reallocatedRegisters.insert(kernel.demangled, registersAfterSetmaxnreg(state.code, *function));
            for (const Diagnostic& advisory : findings.advisories)
                if (!state.advisories.contains(advisory))
                    state.advisories.append(advisory);
        }
    }
    return state;
}

} // namespace

Inspection::Inspection(Builder& builder, Machine& machine) : builder_(builder), machine_(machine) {
    connect(&builder, &Builder::resultsChanged, this, &Inspection::update);
    connect(&job_, &LatestJob::runningChanged, this, &Inspection::disassemblingChanged);
}

QStringList Inspection::listKernelNames() const {
    const TargetState whole = builder_.wholeTarget();
    QStringList names;
    for (const Snapshot& snapshot : {whole.withKernels(), whole.previewWithPtx})
        for (const Kernel& kernel : snapshot ? snapshot->kernels : QList<Kernel>())
            names.append(kernel.demangled);
    names.removeDuplicates();
    return names;
}

const SassFunction* Inspection::selectedSass() const {
    const Kernel* kernel = sass_ ? kernelIn(sass_->of) : nullptr;
    return kernel != nullptr ? sass_->code.find(kernel->name) : nullptr;
}

QString Inspection::reallocatedRegisters() const {
    return sass_ ? sass_->reallocatedRegisters.value(kernelName()) : QString();
}

Snapshot Inspection::listed() const {
    const TargetState whole = builder_.wholeTarget();
    if (kernelIn(whole.withPtx) == nullptr && kernelIn(whole.previewWithPtx) != nullptr)
        return whole.previewWithPtx;
    return whole.withKernels();
}

void Inspection::selectKernel(const QString& demangled) {
    cursorAwaitsBuild_ = false;
    if (demangled == kernelName())
        return;
    builder_.setKernelName(demangled);
    update();
}

void Inspection::setShowsWholeModule(bool whole) {
    if (!assignIfChanged(showsWholeModule_, whole))
        return;
    update();
    Q_EMIT showsWholeModuleChanged();
}

void Inspection::updateDiagnostics() {
    const quint64 revision = builder_.target().latest.revision;
    const Diagnostics built = builder_.diagnostics();
    Diagnostics ran = ran_.isSubjectOf(builder_) && ran_.revision == revision ? runFindings_ : Diagnostics();
    // A run of what does not compile repeats the build's errors.
    ran.removeIf([&](const Diagnostic& finding) { return built.contains(finding); });
    const Diagnostics advisories = sass_ && sass_->of.revision == revision ? sass_->advisories : Diagnostics();
    if (assignIfChanged(diagnostics_, ran + built + advisories))
        Q_EMIT diagnosticsChanged();
}

void Inspection::setRunFindings(const Origin& origin, const Diagnostics& findings) {
    ran_ = origin;
    runFindings_ = findings;
    updateDiagnostics();
}

void Inspection::setFocus(const Focus& focus) {
    focus_ = focus;
    if (focus.from == Focus::Pane::Source && focus.source)
        followCursorIntoKernel();
    Q_EMIT focusChanged();
}

void Inspection::followCursorIntoKernel() {
    const Snapshot whole = builder_.wholeTarget().withKernels();
    const bool isStale = !whole || builder_.isStale(whole);
    const Document* edited = builder_.edited();
    if (whole && whole->kernels.size() > 1 && edited != nullptr) {
        // Just after a change of tabs, the focus is still in the tab before.
        const bool focusIsInEdited = fileIdentity(edited->path()) == fileIdentity(focus_.source->file);
        QStringList names =
            isStale ? QStringList() : kernelsWithCodeFrom(whole, *focus_.source, focusIsInEdited ? focus_.ptxLine : 0);
        if (names.isEmpty() && focusIsInEdited && languageOf(whole->file) != Language::Ptx)
            names = finder_.kernelsDefinedAround(*focus_.source, *edited, whole, isStale);
        if (!names.isEmpty() && !names.contains(kernelName()))
            selectKernel(names.first());
    }
    cursorAwaitsBuild_ = isStale;
}

void Inspection::update() {
    if (kernelIn(listed()) == nullptr)
        builder_.setKernelName(listKernelNames().value(0));
    if (cursorAwaitsBuild_ && focus_.from == Focus::Pane::Source && focus_.source)
        followCursorIntoKernel();
    disassemble();
    if (assignIfChanged(kernelNames_, listKernelNames()))
        Q_EMIT kernelNamesChanged();
    if (assignIfChanged(announcedKernel_, kernelName()))
        Q_EMIT selectedKernelChanged();
    updateDiagnostics();
    Q_EMIT resultsChanged();
}

void Inspection::setSass(std::shared_ptr<const SassState> sass) {
    sass_ = std::move(sass);
    updateDiagnostics();
    Q_EMIT sassChanged();
}

void Inspection::disassemble() {
    const Snapshot good = builder_.target().good;
    if (sass_ && (!good || good->file != sass_->of->file || good->cubin.isEmpty()))
        setSass(nullptr);
    // nvcc needs the cores, so a preview gets its SASS only where nvcc is known to take far longer than nvdisasm.
    constexpr double slowBuildSeconds = 10;
    const Snapshot whole = builder_.target().previous;
    if (!good || good->cubin.isEmpty() || (good->isPreview && (!whole || whole->seconds < slowBuildSeconds))) {
        requested_ = {};
        job_.stop();
        return;
    }
    const Kernel* kernel = kernelIn(good);
    const QString only = kernel != nullptr && !showsWholeModule_ && !good->joined && good->kernels.size() > fewKernels
                             ? kernel->name
                             : QString();
    if (!assignIfChanged(requested_, {good.build, only}))
        return;
    job_.start([this, good, only, options = builder_.options(),
                tools = machine_.environment()->toolchain](const LatestJob::Context& job) {
        auto state = std::make_shared<const SassState>(
            readSass(good, only, tools, machine_.pipeline(), options.limits(job.stop)));
        job.deliver([this, state] { setSass(state); });
    });
}

} // namespace warpdesk
