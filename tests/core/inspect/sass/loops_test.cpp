#include "core/inspect/sass/sass_flow.h"
#include "core/inspect/sass/waits.h"
#include "tests/core/inspect/inspected.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

using namespace warpdesk;
using namespace warpdesk::test;

namespace {

/// The graph of `nvdisasm -bbcfg`, whose loops are found straight from their definition.
struct DrawnGraph {
    QHash<QString, qsizetype> instructions;
    QMultiHash<QString, QString> successors;
    QMultiHash<QString, QString> predecessors;
    QStringList entries;

    explicit DrawnGraph(const QString& dot) {
        static const QRegularExpression node("(?m)^\"([^\"]+)\"\n\\[label=(.*)");
        static const QRegularExpression edge("(?m)^\"([^\"]+)\":\\S+ -> \"([^\"]+)\"");
        static const QRegularExpression entry("subgraph .*\n.*\n\"([^\"]+)\"");
        for (const auto& match : node.globalMatch(dot))
            instructions.insert(match.captured(1), match.captured(2).count(";\\l"));
        for (const auto& match : edge.globalMatch(dot)) {
            successors.insert(match.captured(1), match.captured(2));
            predecessors.insert(match.captured(2), match.captured(1));
        }
        for (const auto& match : entry.globalMatch(dot))
            entries.append(match.captured(1));
    }

    static QSet<QString> reach(QStringList from, const QMultiHash<QString, QString>& edges, const QString& avoided) {
        QSet<QString> reached;
        while (!from.isEmpty())
            if (const QString block = from.takeLast(); block != avoided && !reached.contains(block)) {
                reached.insert(block);
                from += edges.values(block);
            }
        return reached;
    }

    [[nodiscard]] QList<qsizetype> loopSizes() const {
        const QSet<QString> live = reach(entries, successors, {});
        QList<qsizetype> sizes;
        for (const QString& head : live) {
            const QSet<QString> dominated = live - reach(entries, successors, head);
            QStringList returning = predecessors.values(head);
            returning.removeIf([&](const QString& block) { return !dominated.contains(block); });
            if (returning.isEmpty())
                continue;
            sizes.append(instructions[head]);
            for (const QString& block : reach(returning, predecessors, head) & live)
                sizes.last() += instructions[block];
        }
        std::ranges::sort(sizes);
        return sizes;
    }
};

SassFunction functionOf(const QStringList& lines) {
    SassFunction function{"k"};
    for (const QString& line : lines)
        function.lines.append(line.endsWith(':') ? SassLine{SassLine::Kind::Label, line.chopped(1)}
                                                 : SassLine{.text = line});
    return function;
}

QString shapeOfLoops(const QStringList& lines) {
    QStringList shapes;
    for (const Loop& loop : loopsOf(flowOf(functionOf(lines))))
        shapes.append(
            fill("%1:%2%3%4", loop.depth, loop.lines.size(), loop.isMain ? " main" : "", loop.isWait ? " wait" : ""));
    return shapes.join(", ");
}

struct WaitCounts {
    int all = 0;
    int repeated = 0; ///< An earlier wait has freed the scoreboard on every way there.
    int withoutProducer = 0;

    void add(const SassFunction& function) {
        const QList<FlowBlock> blocks = flowGraphOf(flowOf(function));
        SassFunction neverWaiting = function;
        for (SassLine& line : neverWaiting.lines)
            if (line.schedule)
                line.schedule->waitMask = 0;
        for (int line = 0; line < function.lines.size(); ++line)
            for (int scoreboard = 0; scoreboard < Schedule::scoreboardCount; ++scoreboard)
                if (function.lines[line].schedule.value_or(Schedule()).waitsOn(scoreboard)) {
                    ++all;
                    repeated += holdersOf(scoreboard, line, function, blocks).isEmpty() ? 1 : 0;
                    withoutProducer += holdersOf(scoreboard, line, neverWaiting, blocks).isEmpty() ? 1 : 0;
                }
    }
};

} // namespace

class LoopsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWaitOutOfLineBelongsToItsLoop() {
        QCOMPARE(shapeOfLoops({".L_x_0:", "NOP", "@!P0 BRA `(.L_x_2)", ".L_x_1:", "HGMMA", "@P1 BRA `(.L_x_0)", "EXIT",
                               ".L_x_2:", "SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [UR4], R0", "@!P0 BRA `(.L_x_2)",
                               "BRA `(.L_x_1)"}),
                 "1:7 main, 2:2 wait");
    }

    void aBranchBackIsNotAlwaysALoop() {
        QCOMPARE(shapeOfLoops({"BRA `(.L_x_1)", ".L_x_0:", "EXIT", ".L_x_1:", "BRA `(.L_x_0)"}), "");
        QCOMPARE(shapeOfLoops({"@P0 BRA `(.L_x_1)", ".L_x_0:", "NOP", ".L_x_1:", "@P1 BRA `(.L_x_0)", "EXIT"}), "");
        QCOMPARE(shapeOfLoops({}), "");
    }

    void aCallMayLeaveALoop() {
        QCOMPARE(shapeOfLoops({".L_x_0:", "@P0 CALL.REL.NOINC `(.L_x_1)", "BRA `(.L_x_0)", ".L_x_1:", "NOP",
                               "@P0 BRA `(.L_x_1)", "@P1 BRA `(.L_x_0)", "EXIT"}),
                 "1:5, 2:2 main");
    }

    void aCallToALocalLabelMayReturn() {
        QCOMPARE(shapeOfLoops({".L_x_0:", "CALL.REL.NOINC `(.L_x_1)", "@P0 BRA `(.L_x_0)", "EXIT",
                               ".L_x_1:", "RET.REL.NODEC R2 `(k)"}),
                 "1:2 main");
    }

    void aUseWaitsForItsLoad() {
        if (realTools().toolchain.nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
        const Files files;
        const SassFunction function =
            inspect(files.write("k.cu", "__global__ void k(float* p) { p[1] = p[0] * 3; }")).sass.functions.first();
        const auto use = std::ranges::find(function.lines, "FMUL", &SassLine::opcode);
        const int line = static_cast<int>(use - function.lines.begin());
        QCOMPARE(awaitedBy(line, function).size(), 1);
        QVERIFY(function.lines[awaitedBy(line, function).first()].opcode().startsWith("LDG"));
        QVERIFY(describeSchedule(line, function).startsWith("Waits for LDG"));
        QVERIFY(use->schedule->stallCycles >= 4);
    }

    void theExamplesAgreeWithNvdisasm() {
        const QString& nvdisasm = realTools().toolchain.nvdisasm;
        if (nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
        const Files files;
        qsizetype loops = 0;
        WaitCounts waits;
        const QDir examples(sourcePath("resources/examples"));
        for (const QString& name : examples.entryList({"*.cu"}))
            for (const QString& target : name.startsWith("hopper")
                                             ? QStringList{"sm_90a"}
                                             : QStringList{"sm_75", "sm_90", "sm_100", "sm_120"}) {
                const Inspected code =
                    inspect(examples.filePath(name),
                            {.architectures = {Architecture::parse(target).value()}, .compiler = Compiler::Nvcc});
                QList<qsizetype> sizes;
                for (const SassFunction& function : code.sass.functions) {
                    for (const Loop& loop : loopsOf(flowOf(function)))
                        sizes.append(loop.lines.size());
                    waits.add(function);
                }
                std::ranges::sort(sizes);
                const Command draw{nvdisasm, {"-bbcfg", files.write("k.cubin", code.build.cubin)}};
                QVERIFY2(sizes == DrawnGraph(toString(must(run(draw, {})).output)).loopSizes(),
                         qPrintable(name + ' ' + target));
                loops += sizes.size();
            }
        qInfo() << loops << "loops," << waits.all << "waits," << waits.repeated << "of them repeated";
        QVERIFY(loops > 0);
        QCOMPARE(waits.withoutProducer, 0);
        QVERIFY(waits.repeated * 20 < waits.all);
    }
};

WD_REGISTER_TEST(LoopsTest)
#include "loops_test.moc"
