#include "core/debug/debug_session.h"

#include "core/os/files.h"
#include "core/run/findings.h"

namespace warpdesk {
namespace {

bool takesDebugBuild(const RunRequest& request) {
    return languageOf(request.build.path) == Language::Cuda && !request.usesRecordedCode &&
           !request.build.options.compile.debugInfo;
}

RunRequest withDebugBuild(RunRequest request) {
    request.build.options.compile.debugInfo = true;
    return request;
}

/// The debugger knows a buffer by its name.
void nameBuffersApart(QList<Argument>& arguments) {
    QStringList names;
    for (Argument& argument : arguments) {
        if (argument.kind != Argument::Kind::Buffer)
            continue;
        if (argument.name.isEmpty() || names.contains(argument.name))
            argument.name = "argument_" + argument.number;
        names.append(argument.name);
    }
}

} // namespace

DebugSession::Opening DebugSession::open(RunRequest request, const BuildContext& context) {
    if (languageOf(request.build.path) == Language::OpenCl) {
        Opening refused;
        refused.run.fail({ErrorKind::BadInput, "The debugger takes CUDA C++ and PTX, not OpenCL C."});
        return refused;
    }
    request.build.options.device = DeviceId{DeviceKind::Emulator};
    BoundBuild ready = buildAndBind(takesDebugBuild(request) ? withDebugBuild(request) : request, context);
    if (takesDebugBuild(request) && ready.run.build && !ready.run.build->ok() && !context.stop.stop_requested()) {
        const Diagnostic* const cause = findError(ready.run.diagnostics);
        const QString why = cause != nullptr ? cause->message : QString();
        ready = buildAndBind(request, context);
        if (ready.run.ok())
            ready.run.diagnostics.append({Severity::Warning,
                                          "The source does not build with -G, so this is the optimised code. " + why,
                                          request.build.path, 0, "no-debug-build"});
    }
    if (!ready.run.ok())
        return {ready.run};
    nameBuffersApart(ready.bound.arguments);
    const auto session = std::make_shared<DebugSession>(ready, clientFor(ready.built, context));
    request.launch.checks = Checks::All;
    const auto start = [&] {
        return loadForDebugging(ready, request.launch, session->client_, context)
            .and_then([&](const LaunchCall& launch) { return session->start(launch, ready.run); });
    };
    Result<> started = start();
    // A capture's addresses may be in use in this worker, and the next one has others.
    if (!started && started.error().kind == ErrorKind::ToolFailed && !request.launch.capture.isEmpty()) {
        session->client_.restartWorker();
        started = start();
    }
    if (!started)
        ready.run.fail(started.error());
    return {ready.run, ready.run.ok() ? session : nullptr};
}

DebugSession::DebugSession(const BoundBuild& ready, LaunchClient client)
    : build_(ready.built.build), arguments_(ready.bound.arguments), client_(std::move(client)) {
    for (Argument& argument : arguments_)
        argument.bytes.clear();
}

DebugSession::~DebugSession() {
    client_.restartWorker();
}

Result<> DebugSession::start(const LaunchCall& launch, Run& run) {
    const DebugStartCall::Reply reply =
        WD_TRY(client_.startDebugging({launch, isPtx() ? QStringList() : build_->sources}));
    run.diagnostics += placeFindings(reply.refusals, *build_);
    if (!reply.refusals.isEmpty())
        run.failure = ErrorKind::Rejected;
    else if (!reply.hasVariables)
        run.diagnostics.append({Severity::Note,
                                "This code has no debug information, so the debugger shows PTX registers.",
                                build_->file, 0, "no-variables"});
    return {};
}

Result<QString> DebugSession::fileNamed(const QString& path) const {
    const QStringList files = QStringList{build_->file} + build_->sources;
    for (const QString& file : isPtx() ? files : build_->sources)
        if (fileIdentity(file) == fileIdentity(path))
            return file;
    for (const QString& file : isPtx() ? files : build_->sources)
        if (('/' + file).endsWith('/' + path))
            return file;
    return fail(ErrorKind::BadInput, fill("%1 is none of the build's files.", path));
}

void DebugSession::toWorker(CodeLine& line) const {
    const Result<QString> file = fileNamed(line.file);
    if (!line.file.isEmpty() && file)
        line = isPtx() ? CodeLine{{}, build_->ptxLines.editedLine(line.line)} : CodeLine{*file, line.line};
}

void DebugSession::toUser(CodeLine& line) const {
    if (isPtx())
        line = {build_->file, build_->ptxLines.originalLine(line.line)};
}

Result<DebugStop> DebugSession::move(DebugMoveCall call, const std::stop_token& stop) {
    toWorker(call.move.line);
    for (Breakpoint& breakpoint : call.move.breakpoints)
        toWorker(breakpoint.at);
    const std::scoped_lock lock(mutex_);
    DebugStop reply = WD_TRY(client_.ask(call, stop));
    for (DebugFrame& frame : reply.frames)
        toUser(frame.at);
    for (LaneGroup& group : reply.groups)
        toUser(group.at);
    for (ElementAccess& access : reply.accesses)
        toUser(access.at);
    return reply;
}

QString DebugSession::nameOfArray(const QString& nameOrNumber) const {
    const Result<int> index = bufferNumbered(nameOrNumber, arguments_);
    return index ? arguments_[*index].name : nameOrNumber;
}

Result<DebugArray> DebugSession::arrayNamed(const QString& name, const std::stop_token& stop) {
    const DebugStop start = WD_TRY(move({}, stop));
    for (const DebugArray& array : start.arrays)
        if (array.name == nameOfArray(name))
            return array;
    return fail(ErrorKind::BadInput, fill("The launch has no array %1.", name));
}

Result<DebugHistoryCall::Reply> DebugSession::history(DebugElement element, const std::stop_token& stop) {
    element.array = nameOfArray(element.array);
    const std::scoped_lock lock(mutex_);
    DebugHistoryCall::Reply reply = WD_TRY(client_.ask(DebugHistoryCall{element}, stop));
    for (ElementAccess& write : reply.writes)
        toUser(write.at);
    return reply;
}

Result<DebugTraceCall::Reply> DebugSession::trace(DebugTraceCall call, const std::stop_token& stop) {
    toWorker(call.at);
    const std::scoped_lock lock(mutex_);
    return client_.ask(call, stop);
}

Diagnostics compareDebugBuild(RunRequest request, const BuildContext& context) {
    if (!takesDebugBuild(request))
        return {};
    request.build.options.device = DeviceId{DeviceKind::Emulator};
    request.isTimed = false;
    request.launch.checks = Checks::Bounds;
    request.launch.expected.clear();
    const Run optimised = runKernel(request, context);
    Run debugged = runKernel(withDebugBuild(request), context);
    if (optimised.buffers.isEmpty())
        return {};
    debugged.diagnostics.clear();
    verifyAgainst(optimised, "the optimised build", request.launch.tolerance, debugged);
    for (Diagnostic& difference : debugged.diagnostics)
        difference = {Severity::Warning,
                      "With -G, " + difference.message,
                      difference.file,
                      0,
                      "debug-build-differs",
                      "What the debugger shows may not be what the optimised code does. A race or an unwritten value "
                      "is a likely cause."};
    return debugged.diagnostics;
}

} // namespace warpdesk
