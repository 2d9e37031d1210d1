#include "core/inspect/flow/arrows.h"
#include "core/inspect/flow/loops.h"
#include "core/inspect/flow/ptx_flow.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class PtxFlowTest : public QObject {
    Q_OBJECT

    /// Its first statement stands on line 5.
    static PtxFlow flowOfBody(const QByteArray& body) {
        const ptx::Module module = ptx::parse(ptxHeader + (".entry k() {\n" + body + "}\n"));
        return flowOf(module, *module.entries().front());
    }

    static QString loopsIn(const PtxFlow& read) {
        QStringList loops;
        for (const Loop& loop : loopsOf(read.flow))
            loops.append(fill("%1-%2/%3%4", read.moduleLines[loop.head], read.moduleLines[loop.backBranch], loop.depth,
                              loop.isMain   ? " main"
                              : loop.isWait ? " wait"
                                            : ""));
        return loops.join(", ");
    }

private Q_SLOTS:
    void aLabelBelongsToItsBraces() {
        const QByteArray wait = "{ AGAIN: mbarrier.try_wait.parity.shared.b64 %p, [b], 0;\n@!%p bra AGAIN; }\n";
        QCOMPARE(loopsIn(flowOfBody("OUTER: add.u32 %r, %r, 1;\n" + wait + "unused: add.u32 %r, %r, 1;\n" + wait +
                                    "@%q bra.uni OUTER;\nret;\n")),
                 "5-11/1 main, 6-7/2 wait, 9-10/2 wait");
    }

    void anIndexedBranchLeadsToAllItsTargets() {
        const PtxFlow read = flowOfBody("TOP: add.u32 %r, %r, 1;\ntable: .branchtargets TOP, OUT;\nbrx.idx %r, table;\n"
                                        "add.u32 %r, %r, 2;\nOUT: ret;\n");
        QCOMPARE(loopsIn(read), "5-7/1 main");
        QCOMPARE(flowGraphOf(read.flow).first().successors, QList({0, 2}));
    }

    void nvccsLoopsAreFoundWithTheirLines() {
        const Build build =
            buildText("k.cu", "__global__ void k(float* p, int n) {\n#pragma unroll 1\n"
                              "for (int i = 0; i < n; ++i)\n#pragma unroll 1\nfor (int j = 0; j < i; ++j)\n"
                              "p[i] += p[j];\n}\n");
        const PtxFlow read = flowOf(*build.module, *build.module->entries().front());
        QList<std::pair<int, int>> linesAndDepths;
        for (const Loop& loop : loopsOf(read.flow))
            linesAndDepths.append(
                {ptx::SourceMap(*build.module).originOf(read.moduleLines[loop.backBranch]).last().line, loop.depth});
        QCOMPARE(linesAndDepths, (QList<std::pair<int, int>>{{3, 1}, {5, 2}}));
    }

    void arrowsThatMeetGetLanesOfTheirOwn() {
        QVERIFY(inLanes({{9, 0}, {2, 4}, {5, 8}, {4, 5}}) ==
                QList<Arrow>({{4, 5, 0}, {2, 4, 1}, {5, 8, 1}, {9, 0, 2}}));
    }
};

WD_REGISTER_TEST(PtxFlowTest)

} // namespace warpdesk::test

#include "ptx_flow_test.moc"
