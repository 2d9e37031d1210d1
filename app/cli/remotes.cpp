#include "app/cli/remotes.h"

#include "app/cli/option_values.h"
#include "core/worker/link.h"
#include "core/workflow/remote_survey.h"

#include <condition_variable>
#include <cstdio>
#include <thread>
#include <vector>

namespace warpdesk::cli {

OptionGroup remoteOptions(Arguments& arguments, bool takesSeveral) {
    const auto addVia = [&arguments, takesSeveral](const QString& text) -> Result<> {
        if (!takesSeveral && !arguments.via.isEmpty())
            return fail(ErrorKind::BadInput, "This command uses one remote; only sweep takes several.");
        arguments.via.append(WD_TRY(readText(text)));
        return {};
    };
    return {
        "Remote",
        {{"--via", "COMMAND",
          fill("Use the devices behind a command such as 'ssh gpubox'%1", takesSeveral ? "; repeatable" : ""), addVia},
         {"--worker", "PATH", fill("The worker's path there%1", takesSeveral ? ": one for all, or one for each" : ""),
          collect(arguments.workers, readText)}}};
}

Result<QList<Remote>> remotesOf(const Arguments& arguments) {
    const QStringList& workers = arguments.workers;
    if (arguments.via.isEmpty() && !workers.isEmpty())
        return fail(ErrorKind::BadInput, "--worker is a path on a remote, and no --via names one.",
                    "For this machine's worker, set WARPDESK_WORKER.");
    if (workers.size() > 1 && workers.size() != arguments.via.size())
        return fail(ErrorKind::BadInput,
                    fill("There are %1 --worker for %2 --via.", workers.size(), arguments.via.size()),
                    "Give one for all, or one for each.");
    QList<Remote> remotes;
    for (const QString& command : arguments.via) {
        // The same command twice asks for two jobs.
        const auto earlier = std::ranges::count(remotes, command, &Remote::command);
        remotes.append({earlier == 0 ? command : fill("%1 (%2)", command, earlier + 1), command,
                        workers.value(workers.size() > 1 ? remotes.size() : 0)});
    }
    return remotes;
}

void printLinkStatus(const Remote& remote, const QString& status) {
    if (!Link::isRoutine(status))
        std::fputs(fill("%1: %2\n", remote.name, status).toUtf8().constData(), stderr);
}

QList<Result<Environment>> surveyRemotes(const QList<Remote>& remotes, WorkerPool& workers,
                                         const std::stop_token& stop) {
    const std::chrono::milliseconds grace = LinkTimes::fromEnvironment().answer / 2;
    std::mutex mutex;
    std::condition_variable_any changed;
    QList<Result<Environment>> found(remotes.size(), stopped());
    qsizetype waiting = remotes.size();
    {
        std::vector<std::jthread> surveys;
        surveys.reserve(static_cast<std::size_t>(remotes.size()));
        for (qsizetype index = 0; index < remotes.size(); ++index)
            surveys.emplace_back([&, index](const std::stop_token& tooLate) {
                auto environment = surveyRemote(remotes[index], workers, tooLate);
                const std::scoped_lock lock(mutex);
                found[index] = std::move(environment);
                --waiting;
                changed.notify_all();
            });
        std::unique_lock lock(mutex);
        const auto isReady = [](const Result<Environment>& environment) { return environment.has_value(); };
        changed.wait(lock, stop, [&] { return waiting == 0 || std::ranges::any_of(found, isReady); });
        changed.wait_for(lock, stop, grace, [&] { return waiting == 0; });
    }
    for (qsizetype index = 0; index < remotes.size(); ++index) {
        if (found[index] || found[index].error().kind != ErrorKind::Stopped)
            continue;
        workers.on(remotes[index]).releaseIdle();
        found[index] = fail(ErrorKind::Unreachable, fill("%1 was not ready in time.", remotes[index].name),
                            "WARPDESK_REMOTE_TIMEOUT allows it more seconds.");
    }
    return found;
}

} // namespace warpdesk::cli
