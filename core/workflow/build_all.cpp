#include "core/workflow/build_all.h"

#include "core/base/parallel.h"

#include <condition_variable>
#include <thread>

namespace warpdesk {

QList<Build> buildAll(const QList<BuildRequest>& requests, const BuildContext& context) {
    struct Job {
        qsizetype request = 0;
        PreparedRequest::Target target;
    };
    QList<PreparedRequest> prepared;
    QList<Job> jobs;
    for (const BuildRequest& request : requests) {
        prepared.append(prepare(request, context.environment));
        for (const PreparedRequest::Target& target : prepared.constLast().targets)
            jobs.append(Job{prepared.size() - 1, target});
    }
    QList<Build> builds(jobs.size());
    parallelFor(jobs.size(), [&, results = builds.data()](qsizetype index) {
        results[index] = buildTarget(prepared.at(jobs.at(index).request), jobs.at(index).target, context);
    });
    return builds;
}

void buildLive(const PreparedRequest& prepared, const BuildContext& context, const BuildObserver& observer,
               const EditFocus&) {
    std::mutex mutex;
    parallelFor(prepared.targets.size(), [&](qsizetype index) {
        const auto report = [&](const Build& build) {
            const std::scoped_lock lock(mutex);
            observer(index, build);
        };
        report(buildTarget(prepared, prepared.targets[index], context, report));
    });
}

} // namespace warpdesk
