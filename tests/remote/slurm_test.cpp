#include "core/launch/data/argument.h"
#include "core/launch/data/npy.h"
#include "core/machine/remote_survey.h"
#include "core/sweep/sweep.h"
#include "tests/remote/slurm_cluster.h"

#include <future>

namespace warpdesk::test {

using namespace std::chrono_literals;

/// Through the real srun. Not in the default suite: `ctest --preset slurm`.
class SlurmTest : public QObject {
    Q_OBJECT

    SlurmCluster cluster_;

    [[nodiscard]] static SweepRequest blockSweep(quint32 rounds) {
        return {countingRun("u32[262144]=iota", 256, rounds),
                {.axes = {{"block", {"32", "64", "128", "256"}}, {"maxnreg", {"32", "64"}}}}};
    }

    static void cancel(const QString& job) {
        QCOMPARE(run({"scancel", {job.section(' ', 0, 0)}}, {}).value().exitCode, 0);
    }

private Q_SLOTS:
    void initTestCase() {
        if (const QString obstacle = SlurmCluster::obstacle(); !obstacle.isEmpty())
            QSKIP(qPrintable(obstacle));
        QCOMPARE(textOf(cluster_.start()), "It succeeded.");
    }

    /// Each test's jobs are given back, and leave nothing.
    void cleanup() {
        QTRY_COMPARE_WITH_TIMEOUT(SlurmCluster::jobs(), QStringList(), 30'000);
        QTRY_COMPARE(cluster_.folder.workers(), QList<int>());
    }

    void aSweepSpreadsOverOneJobForEachRemote() {
        const qsizetype jobsBefore = SlurmCluster::jobs(true).size();
        Pipeline pipeline;
        QList<Environment> hosts;
        for (const char* name : {"first", "second"}) {
            const auto surveyed = surveyRemote(cluster_.remote(name), pipeline.workers, {});
            QVERIFY2(surveyed, qPrintable(surveyed.error().text()));
            hosts.emplace_back(*surveyed).toolchain = realTools().toolchain;
        }
        const Sweep sweep = runSweep(blockSweep(50'000), {{hosts[0], pipeline}, {hosts[1], pipeline}});
        QVERIFY2(!sweep.failure, describe(sweep.diagnostics));
        QCOMPARE(sweep.trials.size(), 8);
        QSet<QString> places;
        for (const Trial& trial : sweep.trials) {
            QVERIFY2(trial.status == Trial::Status::Ran, qPrintable(trial.problem));
            places.insert(trial.ranOn);
        }
        QCOMPARE(places.size(), 2);
        QCOMPARE(SlurmCluster::jobs(true).size() - jobsBefore, 2);
        pipeline.workers.releaseIdle();
        QTRY_VERIFY_WITH_TIMEOUT(cluster_.folder.isClean(), 30'000);
    }

    void aSweepOutlivesACancelledJob() {
        Pipeline pipeline;
        const std::array hosts{environmentOn(cluster_.remote("first")), environmentOn(cluster_.remote("second"))};
        for (const Environment& host : hosts)
            QVERIFY(pipeline.workers.on(host.remote).reach({}));
        const QString doomed = SlurmCluster::jobs().last();
        bool isCancelled = false;
        const Sweep sweep =
            runSweep(blockSweep(100'000), {{hosts[0], pipeline}, {hosts[1], pipeline}}, [&](const Sweep& now) {
                const auto ranOnFirst = [](const Trial& trial) { return trial.ranOn.contains("first"); };
                if (std::ranges::any_of(now.trials, ranOnFirst) && !std::exchange(isCancelled, true))
                    cancel(doomed);
            });
        QVERIFY(isCancelled);
        QVERIFY2(!sweep.failure, describe(sweep.diagnostics));
        QCOMPARE(std::ranges::count(sweep.trials, Trial::Status::Ran, &Trial::status), 8);
    }

    void bytesPassUnchanged() {
        const Files files;
        constexpr qint64 count = 8 << 20;
        const Array array{ElementType::U8,
                          {count},
                          QByteArray(count / 2, 0) +
                              generate({ElementType::I64, count / 16, BufferSpec::Fill::Random, "1"})};
        QVERIFY(writeNpy(files.path("bytes.npy"), array));
        Pipeline pipeline;
        const Run run = runKernel(countingRun('@' + files.path("bytes.npy"), 32, 1),
                                  {environmentOn(cluster_.remote("box")), pipeline});
        QVERIFY2(run.ok(), describe(run.diagnostics));
        QByteArray expected = array.bytes;
        for (qsizetype thread = 0; thread < 32; ++thread)
            expected[thread * 4096] = 1;
        QVERIFY(run.buffers.value(0).array.bytes == expected);
    }

    void aJobWaitsUntilAnIdleOneIsGivenBack() {
        const ScopedVariable idle("WARPDESK_REMOTE_IDLE", "5");
        Statuses statuses;
        WorkerPool workers({});
        workers.observeLinks(statuses.observer());
        QVERIFY(callOnce(workers.on(cluster_.remote("greedy", 2))));
        QCOMPARE(textOf(callOnce(workers.on(cluster_.remote("patient")), {3s})), "It succeeded.");
        WD_VERIFY_CONTAINS(statuses.text(), "queued and waiting for resources");
    }

    void aStopTakesTheJobOutOfTheQueue() {
        WorkerPool workers({});
        QVERIFY(workers.on(cluster_.remote("greedy", 2)).reach({}));
        WorkerPool& patient = workers.on(cluster_.remote("patient"));
        std::jthread waiter([&](const std::stop_token& stop) { std::ignore = patient.reach(stop); });
        QTRY_VERIFY_WITH_TIMEOUT(SlurmCluster::jobs().value(1).endsWith("PENDING"), 30'000);
        waiter = {};
        patient.releaseIdle();
        QTRY_COMPARE_WITH_TIMEOUT(SlurmCluster::jobs().size(), 1, 30'000);
    }

    void aCancelledJobIsALostLink() {
        Pipeline pipeline;
        const Environment host = environmentOn(cluster_.remote("box"));
        std::stop_source stop;
        auto endless =
            std::async(std::launch::async, [&] { return runKernel(endlessRun(), {host, pipeline, stop.get_token()}); });
        const auto stopsOnFailure = qScopeGuard([&] { stop.request_stop(); });
        QTRY_VERIFY_WITH_TIMEOUT(cluster_.folder.isInsideKernel(), 60'000);
        cancel(SlurmCluster::jobs().first());
        const Run lost = endless.get();
        QVERIFY2(lost.failure == ErrorKind::Unreachable, describe(lost.diagnostics));
    }

    void aRefusedJobSaysSo() {
        WD_VERIFY_CONTAINS(textOf(WorkerPool({}).on(cluster_.remote("box", 3)).reach({})),
                           "The scheduler gave box no job");
    }
};

WD_REGISTER_TEST(SlurmTest)

} // namespace warpdesk::test

#include "slurm_test.moc"
