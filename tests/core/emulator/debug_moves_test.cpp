#include "tests/core/emulator/debugged.h"

#include <QRandomGenerator>

namespace warpdesk::test {

class DebugMovesTest : public QObject {
    Q_OBJECT

    static DebugStop stateOf(DebugStop stop) {
        stop.remark.clear();
        return stop;
    }

    static QList<int> linesAfter(Debugged& run, Motion motion, int steps, bool isBackward = false) {
        return tabulate(steps,
                        [&](int) { return run.move({motion, isBackward}).frames.value(run.stop.frame).at.line; });
    }

    static int lineOf(const char* text) { return DebugKernels::lineOf(text); }
    static Breakpoint breakAt(const char* text, const QString& condition = {}) {
        return {{DebugKernels::path(), lineOf(text)}, condition};
    }

private Q_SLOTS:
    void anyStepsLeadBackToTheSameState_data() {
        QTest::addColumn<QString>("file");
        for (const char* kernel : {"tiled", "particles", "calls", "branches", "shuffles"})
            QTest::newRow(kernel) << "../debug/kernels.cu";
        QTest::newRow("refilled_while_multiplied") << "hopper_bugs.cu";
        QTest::newRow("no_cluster_barrier") << "hopper_bugs.cu";
        QTest::newRow("read_before_product") << "blackwell_bugs.cu";
    }

    void anyStepsLeadBackToTheSameState() {
        QFETCH(QString, file);
        emulator::Launch launch = DebugKernels::launch(QTest::currentDataTag());
        BuildOptions options = debugBuild();
        if (file.endsWith("_bugs.cu")) {
            launch = {launch.kernel,
                      {2},
                      {256},
                      0,
                      {bufferOf("out", QList<int>(4096)),
                       bufferOf("in", tabulate(4096, std::identity())),
                       {"map", QByteArray(128, 0)}}};
            launch.cluster = Dim3{2};
            options = architectureBuild(file.startsWith("hopper") ? "sm_90a" : "sm_100a");
            options.compile.macros = {"MENDED"};
        }
        const ptx::Module& module = emulatorKernels(file, options);
        Debugged run(module, launch, QDir::cleanPath(sourcePath("tests/data/emulator/" + file)));
        run.view.array = "out";
        QRandomGenerator random(11);
        QList<DebugStop> seen;
        for (int round = 0; round < 12; ++round) {
            run.goToVisit(random.bounded(2), random.bounded(launch.block.x));
            for (int step = random.bounded(12); step > 0; --step)
                seen.append(stateOf(run.move(
                    {static_cast<Motion>(random.bounded(1, 6)), random.bounded(4) == 0, random.bounded(4) == 0})));
            const Motion motion = round % 2 == 0 ? Motion::Into : Motion::Instruction;
            QList<DebugStop> way;
            while (way.size() < 8 && run.move({motion}).remark.isEmpty())
                way.append(run.stop);
            for (way.resize(std::max<qsizetype>(way.size() - 1, 0)); !way.isEmpty(); way.removeLast())
                QVERIFY(run.move({motion, true}) == way.last());
        }
        std::ranges::shuffle(seen, random);
        QVERIFY(seen.size() > 40);
        for (const DebugStop& stop : std::as_const(seen))
            QVERIFY(run.goTo(stop.place) == stop);
        QVERIFY(run.move({Motion::Continue}).isAtEnd);
        QCOMPARE(run.stop.elements, runKernel(module, launch).buffers.value(0));
    }

    void stepsGoIntoOverAndOutOfCalls() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("calls"), DebugKernels::path());
        const int call = lineOf("float value = polynomial");
        run.goToVisit(1, 40);
        QCOMPARE(run.line(), call - 1);
        QCOMPARE(linesAfter(run, Motion::Over, 3), QList({call, call + 1, call + 2}));
        QCOMPARE(linesAfter(run, Motion::Over, 2, true), QList({call + 1, call}));
        const int inner = lineOf("float result = x");
        QCOMPARE(linesAfter(run, Motion::Into, 4), QList({inner, inner + 1, inner + 2, lineOf("float square =")}));
        QCOMPARE(run.stop.frames.size(), 3);
        QCOMPARE(run.stop.frames[2].at.line, call);
        run.view.frame = 2;
        QCOMPARE(run.valueOf("index"), "104");
        run.view.frame.reset();
        QCOMPARE(linesAfter(run, Motion::Out, 2, true), QList({inner + 2, call}));
        run.goToVisit(1, 40, lineOf("int first = fibonacci"), 3);
        QCOMPARE(run.stop.frames.size(), 4);
        QCOMPARE(run.move({Motion::Out}).frames.size(), 3);
        QCOMPARE(run.valueOf("depth"), "5");
    }

    void aBlocksStepEndsWithItsLastWarp() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("tiled"), DebugKernels::path());
        run.goToVisit(0, 3, lineOf("left[row][column] ="));
        const DebugPlace start = run.stop.place;
        QCOMPARE(run.move({Motion::Over}).place.thread, 3);
        QCOMPARE(run.valueOf("left[7][7]"), "0");
        run.goTo(start);
        QCOMPARE(run.move({.motion = Motion::Over, .isOfBlock = true}).place.thread, 35);
        QCOMPARE(run.valueOf("left[7][7] == in[119]"), "true");
        run.move({.motion = Motion::ToBarrier, .isOfBlock = true});
        QCOMPARE(run.line(), lineOf("__syncthreads();"));
        QCOMPARE(run.stop.groups.value(0).wait, "at barrier 0");
        QCOMPARE(run.stop.groups.value(1).wait, "");
    }

    void breakpointsAndWatchpointsStopEitherWay() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("tiled"), DebugKernels::path());
        DebugMove move{.motion = Motion::Continue,
                       .breakpoints = {breakAt("sum += left", "blockIdx.x == 1 && threadIdx.x == 40 && k == 6")}};
        QCOMPARE(run.move(move).place.thread, 40);
        QCOMPARE(run.valueOf("blockIdx.x * 100 + tile * 10 + k"), "106");
        const DebugPlace first = run.stop.place;
        run.move(move);
        QCOMPARE(run.valueOf("tile * 10 + k"), "16");
        QVERIFY(run.move(move).isAtEnd);
        move.isBackward = true;
        run.move(move);
        QVERIFY(run.move(move).place == first);
        WD_VERIFY_CONTAINS(run.move(move).remark, "start of the launch");

        move = {.motion = Motion::Continue, .watched = {{"right", 10, 1}}};
        WD_VERIFY_CONTAINS(run.move(move).remark, "to right[1][2]");
        QCOMPARE(std::tuple(run.stop.place.block, run.stop.place.thread, run.line()),
                 std::tuple(1LL, 10, lineOf("right[row][column] =")));
        move.breakpoints = {breakAt("sum += left", "kk > 1")};
        WD_VERIFY_CONTAINS(run.debugger->move({run.stop.place, move}).error().message, "There is no kk here");
    }

    void aValueIsFollowedToItsLoadAndThroughAShuffle() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("shuffles"), DebugKernels::path());
        run.goToVisit(0, 34, lineOf("total += other"));
        run.move({.motion = Motion::ToSource, .text = "other"});
        QCOMPARE(std::pair(run.stop.place.thread, run.line()), std::pair(50, lineOf("float total = in[")));
        const auto own =
            std::ranges::find(run.stop.accesses, 50, [](const ElementAccess& access) { return access.place.thread; });
        QVERIFY(own != run.stop.accesses.end() && own->element == DebugElement("in", 50) && !own->isWrite);
        run.goToVisit(1, 9, lineOf("double wide"));
        run.move({.motion = Motion::ToSource, .text = "pairs[1].y"});
        QCOMPARE(std::pair(run.stop.place.thread, run.line()), std::pair(32, lineOf("pairs[threadIdx.x / 32] =")));
    }

    void eachAtomicLeavesItsOwnValue() {
        Debugged run(kernelAround("atom.global.add.f32 %f1, [%rd0], 1.5;"),
                     {.kernel = "k", .grid = {2}, .block = {3}, .parameters = {bufferOf("out", QList<float>(3))}});
        QStringList writes;
        for (const ElementAccess& write : Debugged::known(run.debugger->history({{"out", 0}})).writes)
            writes.append(fill("%1.%2=%3", write.place.block, write.place.thread, write.value));
        QCOMPARE(writes.join(' '), "0.0=1.5 0.1=3 0.2=4.5 1.0=6 1.1=7.5 1.2=9");
    }

    void eachPlantedBugOpensOnItsLines_data() { addMarkedKernelRows("planted_bugs.cu"); }
    void eachPlantedBugOpensOnItsLines() {
        QFETCH(QString, kernel);
        QFETCH(QString, code);
        QFETCH(QSet<int>, lines);
        const QString path = sourcePath("tests/data/emulator/planted_bugs.cu");
        const emulator::Launch launch{
            kernel, {2}, {64}, 0, {bufferOf("out", QList<int>(128)), bufferOf("in", tabulate(128, std::identity()))}};
        Debugged run(emulatorKernels("planted_bugs.cu", debugBuild()), launch, path);
        const auto isOn = [&](int line) {
            return std::ranges::count(run.stop.frames, CodeLine{path, line}, &DebugFrame::at) > 0;
        };
        QList<int> opened;
        for (const int line : std::as_const(lines))
            if (run.move({.motion = Motion::ToFinding, .line = {path, line}, .text = code}); isOn(line))
                opened.append(line);
        QVERIFY2(code == "data-race" ? opened.size() == lines.size() : !opened.isEmpty(), qPrintable(run.stop.remark));
    }

    void aFindingOpensInItsOwnPassOfALoop() {
        Debugged run(kernelAround("mov.u32 %r1, 0;\nL: mad.wide.u32 %rd2, %r1, 4, %rd1;\nst.global.u32 [%rd2], "
                                  "%r1;\nadd.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 9; @%p1 bra L;"),
                     {.kernel = "k", .parameters = {bufferOf("out", QList<float>(5))}});
        run.move({.motion = Motion::ToFinding, .line = {{}, firstBodyLine + 2}, .text = "out-of-bounds"});
        QCOMPARE(run.valueOf("%r1"), "5");
    }
};

WD_REGISTER_TEST(DebugMovesTest)

} // namespace warpdesk::test

#include "debug_moves_test.moc"
