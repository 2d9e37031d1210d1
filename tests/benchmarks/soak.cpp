// Random edits, builds, runs, debugging, sweeps, stops and tab changes in the real window.
// Arguments: the number of steps, and the seed.
#include "tests/benchmarks/timing.h"
#include "tests/support/recorded_ncu.h"
#include "tests/ui/window_fixture.h"
#include "ui/code/ptx_panel.h"
#include "ui/code/sass_panel.h"
#include "ui/workspace/debugging.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/programs.h"
#include "ui/workspace/runner.h"
#include "ui/workspace/sweeper.h"
#include "ui/workspace/workspace_keeper.h"

#include <QApplication>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <cstdio>

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace warpdesk::test {
namespace {

/// Every state of every file puts a number of its own into the code, so a result shows what it was built from.
class Soak {
public:
    explicit Soak(quint32 seed) : random_(seed) {
        ui_.files.write("shared.h", "#define SHARED 100000\n");
        const QByteArray kernel =
            "#include \"shared.h\"\n__global__ void k(int* p) { *p += SHARED + EXTRA + 100000; }\n";
        sources_ = {
            ui_.files.write("device.cu", kernel),
            ui_.files.write(
                "host.cu",
                kernel +
                    "int main() { int* p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); k<<<1, 1>>>(p); cudaFree(p); }\n"),
            ui_.files.write("by-hand.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry k(.param .u64 p) {\n"
                                           ".reg .u64 a;\nld.param.u64 a, [p];\n.reg .u32 v;\nld.global.u32 v, [a];\n"
                                           "add.u32 v, v, 100000;\nst.global.u32 [a], v;\n}\n")};
        QObject::connect(&documents_, &Documents::opened, &ui_.window,
                         [this](Document* document) { setExtra(*document); });
        QObject::connect(&builder_, &Builder::resultsChanged, &ui_.window, [this] { checkResults(); });
        QObject::connect(&runner_, &Runner::finished, &ui_.window, [this] { checkRun(); });
        QObject::connect(ui_.workspace.debugging.get(), &Debugging::stateChanged, &ui_.window,
                         [this] { ++tasksSeen["debugger states"]; });
        for (const QString& path : std::as_const(sources_))
            documents_.open(path);
        documents_.open(ui_.files.path("shared.h"));
    }

    void step() {
        act();
        QTest::qWait(random_.bounded(8) == 0 ? random_.bounded(200, 600) : random_.bounded(20));
        if (random_.bounded(25) == 0)
            settle();
        WindowFixture::settle();
        checkResults();
        checkPanels();
    }

    void settle() {
        if (!ui_.waitUntilIdle())
            qFatal("The window never came to rest.");
    }

    qint64 resultsChecked = 0;
    qint64 panelsChecked = 0;
    QMap<QString, qint64> tasksSeen;

private:
    static const QRegularExpression& number() {
        static const QRegularExpression sixDigits(R"(\b\d{6}\b)");
        return sixDigits;
    }
    static int numberIn(const QString& text) { return number().match(text).captured().toInt(); }

    template <typename Items>
    auto anyOf(const Items& items) {
        return items[random_.bounded(items.size())];
    }

    void setExtra(Document& document) {
        document.changeOptions([&](BuildOptions& options) {
            options.architectures = {{90}};
            options.compile.macros = {fill("EXTRA=%1", random_.bounded(100'000, 300'000))};
        });
    }

    void act() {
        const QString fresh = toString(random_.bounded(100'000, 300'000));
        Document& front = *documents_.current();
        const int roll = random_.bounded(125);
        if (roll >= 100) {
            doTask();
        } else if (roll < 40) {
            ui_.retype(toString(numberIn(front.text())), fresh);
        } else if (roll < 48) {
            breakOrMend();
        } else if (roll < 53) {
            front.replaceText(QString(front.text()).replace(number(), fresh).toUtf8());
        } else if (roll < 58) {
            setExtra(front);
        } else if (roll < 68) {
            ui_.trigger("Build");
        } else if (roll < 76) {
            ui_.trigger("Stop");
        } else if (roll < 88) {
            ui_.trigger(random_.bounded(2) == 0 ? "Next Tab" : "Previous Tab");
        } else if (roll < 93) {
            anyOf(ui_.desk().panels())->reveal();
        } else if (roll < 97) {
            ui_.trigger("Save");
        } else {
            const QString path = anyOf(sources_);
            documents_.close(documents_.find(path));
            documents_.open(path);
        }
    }

    void doTask() {
        static const QStringList commands{"Run the Kernel",         "Run the Kernel",  "Count on the Emulator",
                                          "Profile on the GPU",     "Run the Program", "Sweep",
                                          "Apply the Trial",        "Pin the Results", "Stop Running",
                                          "Go to the Hottest Loop", "Step Over",       "Step Back Over",
                                          "Pause or End Debugging"};
        Launches& launches = *ui_.workspace.launches;
        launches.changeSpec([](LaunchSpec& launch) {
            launch = {.kernel = launch.kernel, .grid = Dim3{}, .block = Dim3{}, .arguments = {"i32[1]=zeros"}};
        });
        launches.setSweepPlan({.axes = {{"block", {"1"}}}});
        if (random_.bounded(12) == 0)
            ui_.window.openPath(ncu_.report("hgemm"));
        else if (random_.bounded(8) == 0)
            ui_.workspace.debugging->proceed(false);
        else
            ui_.trigger(anyOf(commands));
        // Most tasks are cut short by the next step.
        if (random_.bounded(3) != 0)
            return;
        settle();
        tasksSeen["sweeps"] += ui_.workspace.sweeper->sweep() != nullptr ? 1 : 0;
        tasksSeen["programs"] += ui_.workspace.programs->last() != nullptr ? 1 : 0;
        tasksSeen["reports"] += ui_.workspace.profiler->counters() != nullptr ? 1 : 0;
    }

    void checkRun() {
        const Run* run = runner_.selected();
        if (!canJudge() || run == nullptr || run->buffers.isEmpty() || !runner_.staleness().isEmpty())
            return;
        if (static_cast<int>(run->buffers.first().array.at(0)) != expectedValue())
            qFatal("A run counts as current, but is not that of this text:\n%s",
                   builder_.subject()->text().constData());
        ++tasksSeen["runs checked"];
    }

    void breakOrMend() {
        const QByteArray text = documents_.current()->text();
        if (text.startsWith('?'))
            ui_.editor().replaceBytes(0, 2, {});
        else if (random_.bounded(3) == 0)
            ui_.editor().replaceBytes(0, 0, "?\n");
    }

    /// What the subject's code must add; nothing if it cannot compile. A header has no code.
    [[nodiscard]] std::optional<int> expectedValue() const {
        const Document& subject = *builder_.subject();
        const QByteArray header = documents_.find(ui_.files.path("shared.h"))->text();
        const bool isPtx = subject.language() == Language::Ptx;
        if (subject.text().startsWith('?') || (!isPtx && header.startsWith('?')))
            return std::nullopt;
        return numberIn(subject.text()) +
               (isPtx ? 0 : numberIn(header) + numberIn(subject.options().compile.macros.first()));
    }

    [[nodiscard]] bool canJudge() const {
        const Document* header = documents_.find(ui_.files.path("shared.h"));
        return header != nullptr && builder_.subject() != nullptr && builder_.subject() != header;
    }

    void checkResults() {
        const Snapshot latest = builder_.target().latest;
        if (!canJudge() || !latest || builder_.isStale(latest) || !latest->isFinished)
            return;
        const std::optional<int> value = expectedValue();
        if (latest->ok() != value.has_value() || (value && !latest->ptx().contains(QByteArray::number(*value))))
            qFatal("A result counts as current, but is not that of this text:\n%s\n%s",
                   builder_.subject()->text().constData(), describe(latest->diagnostics).constData());
        ++resultsChecked;
    }

    void checkPanels() {
        const std::optional<int> value = canJudge() ? expectedValue() : std::nullopt;
        const auto check = [&](const Panel& panel, const CodeView& view, int base) {
            if (!value || !panel.isVisible() || !panel.message().isEmpty() || panel.notice().startsWith("Stale"))
                return;
            if (!view.content().contains(QByteArray::number(*value, base)))
                qFatal("%s shows old code without a mark; it lacks %d:\n%s", qPrintable(view.accessibleName()), *value,
                       view.content().constData());
            ++panelsChecked;
        };
        const auto& ptx = *ui_.window.findChild<PtxPanel*>();
        const auto& sass = *ui_.window.findChild<SassPanel*>();
        if (!ptx.isListing())
            check(ptx, ptx.view(), 10);
        check(sass, sass.view(), 16);
    }

    QRandomGenerator random_;
    RecordedNcu ncu_;
    WindowFixture ui_;
    Runner& runner_ = *ui_.workspace.runner;
    Documents& documents_ = ui_.workspace.documents;
    Builder& builder_ = ui_.workspace.builder;
    WorkspaceKeeper keeper_{documents_, ui_.window.projects(), ui_.files.path("state")};
    QStringList sources_;
};

struct Footprint {
    double heapMegabytes = 0;
    double residentMegabytes = 0;
    qsizetype descriptors = 0;
};

Footprint footprint() {
    return {static_cast<double>(::mallinfo2().uordblks) / 1e6, residentBytes("VmRSS") / 1e6,
            QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size()};
}

bool hasLivingChildren() {
    pid_t ended = 0;
    do
        ended = ::waitpid(-1, nullptr, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

bool survivesSoak(int steps, quint32 seed) {
    constexpr int looks = 8;
    constexpr double allowedGrowth = 1.1;
    // Orphans become our children, where they can be counted.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    const Files scratch;
    qputenv("TMPDIR", scratch.path().toUtf8());
    QList<Footprint> footprints;
    qint64 checked = 0;
    {
        Soak soak(seed);
        for (int look = 1; look <= looks; ++look) {
            for (int step = 0; step < steps / looks; ++step)
                soak.step();
            soak.settle();
            const Footprint now = footprints.emplace_back(footprint());
            std::printf(
                "%5d steps: heap %5.1f MB, resident %5.1f MB, %lld descriptors; checked %lld results, %lld panels\n",
                steps / looks * look, now.heapMegabytes, now.residentMegabytes, now.descriptors, soak.resultsChecked,
                soak.panelsChecked);
            std::fflush(stdout);
        }
        checked = std::min(soak.resultsChecked, soak.panelsChecked);
        for (const char* task : {"runs checked", "sweeps", "programs", "debugger states", "reports"}) {
            std::printf("%s: %lld\n", task, soak.tasksSeen.value(task));
            checked = std::min(checked, soak.tasksSeen.value(task));
        }
    }
    // The first quarter fills the caches and builds each panel.
    const double growth = footprints.last().residentMegabytes / footprints[1].residentMegabytes;
    const bool leftNoProcess = QTest::qWaitFor([] { return !hasLivingChildren(); }, 1000);
    const QStringList left = QDir(scratch.path()).entryList({"warpdesk*", "tmpxft*"});
    std::printf("Seed %u. Resident size over the last three quarters: %.3f times. Processes left: %s. Scratch folders "
                "left: %lld.\n",
                seed, growth, leftNoProcess ? "none" : "some", left.size());
    for (const QString& name : left)
        std::printf(
            "Left: %s %s\n", qPrintable(name),
            qPrintable(
                QDir(scratch.path(name)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).join(' ')));
    return checked > 0 && growth <= allowedGrowth && leftNoProcess && left.isEmpty();
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    return warpdesk::test::survivesSoak(arguments.value(1, "2000").toInt(), arguments.value(2, "1").toUInt()) ? 0 : 1;
}
