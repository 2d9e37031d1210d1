#include "core/workflow/remote_survey.h"

#include <thread>

namespace warpdesk {

Result<Environment> surveyRemote(const Remote& remote, WorkerPool& workers, const std::stop_token& stop) {
    WorkerPool& there = workers.on(remote);
    WD_TRY(there.reach(stop));
    Environment found{.remote = remote};
    {
        const std::jthread onCuda([&] { found.cuda = surveyCuda(there, stop); });
        found.openCl = surveyOpenCl(there, stop);
    }
    if (stop.stop_requested())
        return stopped();
    return found;
}

} // namespace warpdesk
