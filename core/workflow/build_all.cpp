#include "core/workflow/build_all.h"

#include "core/base/parallel.h"
#include "core/workflow/preview.h"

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

void buildLive(const PreparedRequest& prepared, const BuildContext& context, const BuildObserver& observer) {
    std::mutex mutex;
    std::condition_variable_any previewEnded;
    bool previewHasEnded = false;
    bool previewIsShown = false;
    bool firstIsFinished = false;

    // Leaving this function stops the preview; its worker goes on, and finishes any precompiled header.
    std::jthread previewer;
    if (wantsPreview(prepared, context.environment))
        previewer = std::jthread([&](std::stop_token stop) {
            const Build build = buildPreview(prepared, {context.environment, context.pipeline, std::move(stop), true});
            const std::scoped_lock lock(mutex);
            previewIsShown = build.ok() && !firstIsFinished;
            if (previewIsShown)
                observer(0, build);
            previewHasEnded = true;
            previewEnded.notify_one();
        });
    if (previewer.joinable()) {
        // On a busy machine nvcc beside the preview would double its time. A preview with warm headers takes less.
        constexpr std::chrono::milliseconds headStart(400);
        std::unique_lock lock(mutex);
        previewEnded.wait_for(lock, context.stop, headStart, [&] { return previewHasEnded; });
    }

    parallelFor(prepared.targets.size(), [&](qsizetype index) {
        const auto report = [&](const Build& build) {
            const std::scoped_lock lock(mutex);
            firstIsFinished |= index == 0 && build.isFinished;
            if (index == 0 && build.compiler == Compiler::Nvcc && build.module)
                context.pipeline.knownKernels.remember(build.file, build.module->entryNames());
            // A whole preview tells more than nvcc's PTX without figures.
            if (build.isFinished || index != 0 || !previewIsShown)
                observer(index, build);
        };
        report(buildTarget(prepared, prepared.targets[index], context, report));
    });
}

} // namespace warpdesk
