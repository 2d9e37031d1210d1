#include "tests/support/builds.h"
#include "tests/ui/run_fixture.h"
#include "ui/debug/debug_panel.h"
#include "ui/debug/debug_ptx_panel.h"
#include "ui/debug/memory_panel.h"
#include "ui/debug/threads_panel.h"
#include "ui/run/buffer/buffer_panel.h"
#include "ui/run/run_panel.h"
#include "ui/theme/theme.h"
#include "ui/widgets/finding_row.h"
#include "ui/workspace/debugging.h"

#include <QInputDialog>

namespace warpdesk::test {
namespace {

/// The window, worked by keyboard and mouse.
struct DebugFixture : RunFixture {
    Debugging& debugging = *workspace.debugging;

    [[nodiscard]] bool press(const char* keys) {
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window))
            return false;
        QTest::keySequence(&window, QKeySequence(keys));
        return waitUntilIdle();
    }

    [[nodiscard]] bool click(QAbstractItemView& view, int row, int column, bool isDouble = false) {
        const QModelIndex cell = view.model()->index(row, column);
        view.scrollTo(cell);
        const QPoint point = view.visualRect(cell).center();
        const bool isInSight = cell.isValid() && view.isVisible();
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, point);
        if (isDouble)
            QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, point);
        return isInSight && waitUntilIdle();
    }

    [[nodiscard]] bool openKernel(const char* example, const char* kernel) {
        return openExample(example) && select(kernel);
    }

    [[nodiscard]] bool select(const char* kernel) {
        editor().goToLine(lineOf(fill("void %1(", kernel).toUtf8()) + 2);
        return waitUntilIdle() && workspace.inspection.kernelName().startsWith(kernel);
    }

    [[nodiscard]] int lineOf(const QByteArray& text) const {
        const QByteArray source = editor().content();
        return static_cast<int>(source.left(source.lastIndexOf(text)).count('\n')) + 1;
    }

    [[nodiscard]] QTableWidget& variables() { return named<QTableWidget>("Variables"); }
    [[nodiscard]] int rowOf(const QString& name) {
        int row = variables().rowCount() - 1;
        while (row >= 0 && variables().verticalHeaderItem(row)->text().trimmed() != name)
            --row;
        return row;
    }
    [[nodiscard]] QString valueOf(const QString& name, int lane = -1) {
        return variables()
            .model()
            ->index(rowOf(name), lane >= 0 ? lane : debugging.stop()->place.thread % 32)
            .data()
            .toString();
    }
    [[nodiscard]] QStringList accesses() {
        QStringList texts;
        for (QTreeWidgetItemIterator row(&named<QTreeWidget>("Accesses on this line")); *row != nullptr; ++row)
            texts.append((*row)->text(0));
        return texts;
    }
};

} // namespace

class DebugWalkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The walk of docs/tutorial-debugging.md.
    void aTransposedIndexIsFoundFromItsRedCell() {
        DebugFixture ui;
        QVERIFY(ui.openKernel("wrong_index.cu", "plain") && ui.press("F5"));
        ui.trigger("Pin the Results");
        QVERIFY(ui.select("tiled") && ui.press("F5"));
        WD_VERIFY_CONTAINS(ui.findings(), "does not match the baseline");
        ui.panel<BufferPanel>();
        auto& buffer = ui.named<QTableView>("Elements of the buffer");
        QVERIFY(ui.click(buffer, 2, 2));
        ui.screenshot("debug-red-cell");
        QVERIFY(ui.click(buffer, 2, 2, true));
        QCOMPARE(ui.desk().task(), Task::Debug);
        QCOMPARE(ui.editor().stopLine(), ui.lineOf("c[row * n + col] = sum"));
        QCOMPARE(ui.named<QTreeWidget>("Writes to the element").headerItem()->text(0), "1 write to c[2][1]");
        QCOMPARE(ui.valueOf("row") + ui.valueOf("col"), "21");
        ui.screenshot("debug-write");

        QVERIFY(ui.click(ui.variables(), ui.rowOf("sum"), 1, true));
        QCOMPARE(ui.editor().stopLine(), ui.lineOf("sum += as"));
        QCOMPARE(ui.accesses(), QStringList({"reads as[2][15]", "reads bs[15][1]"}));
        WD_VERIFY_CONTAINS(ui.editor().lineValues().value(ui.editor().stopLine()), "k = 15");
        ui.screenshot("debug-operands");

        QVERIFY(ui.click(ui.named<QTreeWidget>("Accesses on this line"), 1, 0));
        QCOMPARE(ui.editor().stopLine(), ui.lineOf("bs[y][x] ="));
        QCOMPARE(ui.accesses(), QStringList({"reads b[1][63]", "writes bs[15][1]"}));
        ui.screenshot("debug-cause");

        for (const bool dark : {true, false}) {
            applyTheme(dark);
            QTRY_COMPARE(ui.named<QTableWidget>("Variables").item(0, 0)->foreground().color(), theme().text);
            ui.screenshot(dark ? "debug-dark" : "debug-light");
        }

        ui.retype("b[col * n + k0 + y]", "b[(k0 + y) * n + col]");
        QVERIFY(ui.waitUntilIdle());
        WD_VERIFY_CONTAINS(ui.panel<DebugPanel>().notice(), "Stale");
        QVERIFY(ui.press("Ctrl+Shift+F5"));
        QCOMPARE(ui.accesses(), QStringList({"reads b[63][1]", "writes bs[15][1]"}));
        QCOMPARE(ui.panel<DebugPanel>().notice(), "");
        QVERIFY(ui.press("F5"));
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
    }

    void keysStepBothWaysFromABreakpoint() {
        DebugFixture ui;
        QVERIFY(ui.openKernel("wrong_index.cu", "tiled"));
        const int line = ui.lineOf("sum += as");
        ui.editor().goToLine(line);
        QVERIFY(ui.press("Ctrl+F9"));
        auto* condition = ui.window.findChild<QInputDialog*>()->findChild<QLineEdit*>();
        QTest::keyClicks(condition, "blockIdx.y == 1 && y == 3 && k == 4");
        QTest::keyClick(condition, Qt::Key_Return);
        QVERIFY(ui.press("Ctrl+Return"));
        QCOMPARE(std::pair(ui.editor().stopLine(), ui.valueOf("row")), std::pair(line, QString("19")));
        const QString before = ui.valueOf("sum");
        for (const char* keys : {"F10", "F10"})
            QTest::keySequence(&ui.window, QKeySequence(keys));
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(ui.valueOf("k"), "5");
        QCOMPARE(ui.variables().item(ui.rowOf("k"), 0)->data(Qt::AccessibleDescriptionRole), "changed");
        QVERIFY(ui.press("Shift+F10") && ui.press("Shift+F10"));
        QCOMPARE(ui.valueOf("sum"), before);

        ui.fillIn("Watch expression", "bs[k][x] == b[col * n + k0 + k]");
        QTest::keyClick(&ui.named<QLineEdit>("Watch expression"), Qt::Key_Return);
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(ui.variables().item(0, 7)->text(), "true");
        ui.panel<MemoryPanel>();
        const QAbstractItemModel& memory = *ui.named<QTableView>("Elements of memory").model();
        WD_VERIFY_CONTAINS(memory.index(4, 9).data(Qt::ToolTipRole).toString(),
                           QRegularExpression("bs.4..9. = .*read.by..9,2."));
        QVERIFY(!memory.index(5, 9).data(Qt::BackgroundRole).isValid());
        ui.screenshot("debug-memory");

        ui.panel<ThreadsPanel>();
        auto& map = ui.named<QTableWidget>("Threads of the block");
        WD_VERIFY_CONTAINS(map.item(0, 32)->text(), "waits at barrier 0");
        QVERIFY(ui.click(map, 0, 17));
        QCOMPARE(ui.valueOf("x") + ui.valueOf("y"), "11");
        ui.screenshot("debug-threads");
        QTest::keyClick(&ui.named<QSpinBox>("Block's x"), Qt::Key_Up);
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(ui.valueOf("col"), "17");

        ui.panel<DebugPtxPanel>();
        auto& ptx = ui.named<CodeView>("PTX under the debugger");
        QTRY_VERIFY(ptx.stopLine() > 0);
        WD_VERIFY_CONTAINS(ptx.lineBytes(ptx.stopLine()), "bar");
        const int barrier = ptx.stopLine();
        QVERIFY(ui.press("Ctrl+Shift+F10"));
        QVERIFY(ptx.stopLine() < barrier);
        ui.screenshot("debug-ptx");
        QVERIFY(ui.press("Ctrl+Shift+F2"));
        QCOMPARE(ui.editor().stopLine(), 0);
    }

    void aBreakpointMovesWithItsLine() {
        DebugFixture ui;
        QVERIFY(ui.openKernel("wrong_index.cu", "tiled"));
        const int line = ui.lineOf("as[y][x] =");
        const int top = ui.editor().send(QsciScintillaBase::SCI_POINTYFROMPOSITION, 0,
                                         ui.editor().positionFromLineIndex(line - 1, 0));
        QTest::mouseClick(ui.editor().viewport(), Qt::LeftButton, {}, {8, top + 4});
        ui.editor().insertAt("\n\n", 0, 0);
        QVERIFY(ui.waitUntilIdle() && ui.press("Ctrl+Return"));
        QCOMPARE(ui.editor().stopLine(), line + 2);
    }

    void aRaceOpensAtEitherAccess() {
        DebugFixture ui;
        QVERIFY(ui.openExample("race.cu") && ui.run());
        FindingRow* race = ui.panel<RunPanel>().findChild<FindingRow*>();
        QList<int> lines;
        for (QLabel* detail : race->findChildren<QLabel*>().mid(0, 2)) {
            WD_VERIFY_CONTAINS(detail->text(), ">Debug<");
            Q_EMIT detail->linkActivated("debug");
            QVERIFY(ui.waitUntilIdle());
            lines.append(ui.editor().stopLine());
            WD_VERIFY_CONTAINS(ui.accesses().join(' '), "tile[128]");
        }
        QCOMPARE(lines, QList({ui.lineOf("tile[threadIdx.x] ="), ui.lineOf("out[i] =")}));
    }

    void theFirstNanIsWhereItStarts() {
        DebugFixture ui;
        QVERIFY(ui.openText("k.cu", "__global__ void k(float* out) {\n    int i = blockIdx.x * blockDim.x + "
                                    "threadIdx.x;\n    out[i] = sqrtf(699.5f - i);\n}\n") &&
                ui.run());
        QVERIFY(ui.press("Ctrl+Shift+W"));
        QCOMPARE(ui.valueOf("i"), "700");
    }

    void aProgramsLaunchIsTakenAndDebugged() {
        DebugFixture ui;
        QVERIFY(ui.openExample("program.cu") && ui.press("Ctrl+Return"));
        QTRY_VERIFY2(ui.debugging.stop() != nullptr, describe(ui.debugging.problems()));
        QVERIFY(ui.press("F10"));
        QCOMPARE(ui.valueOf("n") + ' ' + ui.valueOf("row", 5), "128 5");
    }

    void anEndlessLoopIsPaused() {
        DebugFixture ui;
        QVERIFY(ui.openText("k.cu", "__global__ void k(int* out) {\n    unsigned i = 1;\n    while (i != 0)\n        i "
                                    "+= 2;\n    out[0] = i;\n}\n"));
        ui.trigger("Start Debugging");
        QTRY_VERIFY_WITH_TIMEOUT(ui.debugging.stop() != nullptr && !ui.debugging.isBusy(), 60000);
        ui.trigger("Continue");
        QTest::qWait(300);
        QVERIFY(ui.debugging.isBusy());
        ui.trigger("Stop Running");
        QTRY_COMPARE_WITH_TIMEOUT(ui.debugging.stop()->remark, "Paused.", 60000);
        ui.panel<DebugPanel>();
        QVERIFY(ui.valueOf("i").toUInt() > 1);
    }
};

WD_REGISTER_TEST(DebugWalkTest)

} // namespace warpdesk::test

#include "debug_walk_test.moc"
