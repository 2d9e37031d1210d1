#include "app/cli/commands.h"
#include "app/cli/remotes.h"
#include "core/worker/worker_copy.h"

namespace warpdesk::cli {

Result<> runCopyWorker(const Arguments& arguments, Machine& machine, Outcome& outcome) {
    if (arguments.via.size() != 1)
        return fail(ErrorKind::BadInput, "copy-worker needs one --via.", "For example: --via 'ssh gpubox'.");
    const Remote remote = WD_TRY(remotesOf(arguments)).first();
    QDeadlineTimer quiet;
    const auto onStatus = [&](const QString& status) {
        if (status.startsWith(copyingStatus) && !quiet.hasExpired())
            return;
        quiet.setRemainingTime(std::chrono::seconds(3));
        printLinkStatus(remote, status);
    };
    const QString path = WD_TRY(
        copyWorker(defaultWorkerProgram(),
                   {remote, LinkTimes::fromEnvironment().answer, machine.context().stop, onStatus}, arguments.output));
    outcome.fields.insert("worker", path);
    outcome.addLine("%1", path);
    return {};
}

} // namespace warpdesk::cli
