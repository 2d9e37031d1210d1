#include "core/base/table.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/editor_area.h"

#include <QApplication>
#include <QDockWidget>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>

namespace warpdesk::test {

/// Opening, saving and exporting, and what the window remembers.
class FilesTest : public QObject {
    Q_OBJECT

    static void answerFileDialog(const QString& path) {
        QTimer::singleShot(0, [path] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            dialog->selectFile(path);
            static_cast<QDialog*>(dialog)->accept();
        });
    }

    static void answerQuestion(QMessageBox::StandardButton answer) {
        QTimer::singleShot(
            0, [answer] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(answer)->click(); });
    }

private Q_SLOTS:
    void aFileKeepsItsBytes_data() {
        const QString text = "// größer\n__global__ void k(int* p) { *p = 41; }\n";
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto row = [&](const char* name, const auto& save) {
            QTest::newRow(name) << QByteArray(save(text))
                                << QByteArray(save(QString(text).replace("41; ", "42;\n    ")));
        };
        row("BOM and CRLF",
            [](QString source) -> QByteArray { return "\xEF\xBB\xBF" + source.replace('\n', "\r\n").toUtf8(); });
        row("UTF-16", [](const QString& source) -> QByteArray {
            return QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(source);
        });
        row("Latin-1", [](const QString& source) { return source.toLatin1(); });
    }

    void aFileKeepsItsBytes() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        WindowFixture ui;
        ui.trigger("Live");
        const QString path = ui.files.write("k.cu", before);
        QVERIFY(ui.open(path));
        ui.trigger("Save");
        QCOMPARE(readFile(path).value(), before);
        ui.retype("41; ", "42;");
        QTest::keyClick(&ui.editor(), Qt::Key_Return);
        QVERIFY(ui.editor().document().isModified());
        ui.trigger("Save");
        QCOMPARE(readFile(path).value(), after);
        QVERIFY(!ui.editor().document().isModified());
    }

    void aLargeFileIsEditedLikeASmallOne() {
        WindowFixture ui;
        ui.trigger("Live");
        const QByteArray before = "// old\r\n" + QByteArray("// größer\r\n").repeated(50'000);
        const QString path = ui.files.write("large.cu", before);
        QVERIFY(ui.open(path));
        QVERIFY(!ui.editor().isUndoAvailable());
        ui.retype("old", "neu");
        QTest::keyClick(&ui.editor(), Qt::Key_Return);
        ui.trigger("Save");
        QVERIFY(readFile(path).value() == QByteArray(before).replace("old", "neu\r\n"));
        while (ui.editor().isUndoAvailable())
            ui.editor().undo();
        QTRY_VERIFY(ui.editor().document().text() == before);
    }

    void aFileThatCannotBeOpenedOrSavedGetsABanner() {
        WindowFixture ui;
        const auto& area = *ui.window.findChild<EditorArea*>();
        QVERIFY(!ui.open(ui.files.path("absent.cu")));
        QVERIFY2(area.error().contains("absent.cu: No such file"), qPrintable(area.error()));
        QVERIFY(!ui.open(ui.files.write("photo.cu", QByteArray("\x89PNG\0\0\0", 7))));
        QVERIFY(area.error().contains("is not text"));

        ui.trigger("Live");
        QVERIFY(ui.open(ui.files.write("gone/k.cu", "// old\n")));
        ui.retype("old", "new");
        QVERIFY(QDir(ui.files.path("gone")).removeRecursively());
        ui.trigger("Save");
        QVERIFY(area.error().startsWith("Cannot write"));
        QCOMPARE(ui.editor().content(), "// new\n");
        QVERIFY(ui.editor().document().isModified());
    }

    void whatAnotherProgramDidIsNeverLostUnasked() {
        WindowFixture ui;
        ui.trigger("Live");
        const QString path = ui.files.write("k.cu", "// first\n");
        QVERIFY(ui.open(path));
        const Document& document = ui.editor().document();
        ui.files.write("k.cu", "// second\n");
        QTRY_COMPARE(ui.editor().content(), "// second\n");
        QVERIFY(!document.isModified());

        ui.retype("second", "mine");
        ui.files.write("k.cu", "// theirs\n");
        answerQuestion(QMessageBox::Cancel);
        ui.trigger("Save");
        QCOMPARE(readFile(path).value(), "// theirs\n");
        answerQuestion(QMessageBox::Save);
        ui.trigger("Save");
        QCOMPARE(readFile(path).value(), "// mine\n");

        QVERIFY(QFile::remove(path));
        QTRY_VERIFY(document.isModified());
        QCOMPARE(document.text(), "// mine\n");
    }

    void aNewFileIsSavedAndExported() {
        WindowFixture ui;
        ui.trigger("New");
        answerFileDialog(ui.files.path("R&D <b>.cu"));
        ui.trigger("Save");
        QCOMPARE(readFile(ui.files.path("R&D <b>.cu")).value(), ui.editor().content());
        QCOMPARE(ui.window.findChild<EditorArea*>()->findChild<QTabWidget*>()->tabText(0), "R&&D <b>.cu");
        QVERIFY(ui.waitUntilIdle());
        answerFileDialog(ui.files.path("out.ptx"));
        ui.trigger("Export PTX…");
        QVERIFY(readFile(ui.files.path("out.ptx")).value().contains(".entry _Z6kernelPfi"));
        answerFileDialog(ui.files.path("out.cubin"));
        ui.trigger("Export Cubin…");
        QCOMPARE(readFile(ui.files.path("out.cubin")).value(), ui.latest().cubin);
    }

    void unsavedTextIsNotClosedUnasked() {
        WindowFixture ui;
        ui.trigger("Live");
        ui.trigger("New");
        ui.retype("= 0", "= 1");
        answerQuestion(QMessageBox::Cancel);
        QVERIFY(!ui.window.close());
        answerQuestion(QMessageBox::Discard);
        ui.trigger("Close");
        QVERIFY(ui.workspace.documents.all().isEmpty());
    }

    void theThemeAndTheLayoutAreRemembered() {
        WindowFixture ui;
        const auto light = qScopeGuard([] { applyTheme(false); });
        ui.trigger("Dark Theme");
        ui.window.findChild<QDockWidget*>("sass")->close();
        QVERIFY(ui.window.close());
        applyTheme(false);

        MainWindow second(ui.workspace, ui.settings);
        second.show();
        QVERIFY(theme().isDark);
        QVERIFY(second.findChild<QDockWidget*>("sass")->isHidden());
        second.findChild<Docks*>()->resetLayout();
        QVERIFY(!second.findChild<QDockWidget*>("sass")->isHidden());
    }

    void aBinaryHasTheWindowToItself() {
        WindowFixture ui;
        QVERIFY(ui.open(samplePath("triton_softmax.ptx")));
        const auto& ptx = *ui.window.findChild<QDockWidget*>("ptx");
        const int width = ptx.width();
        QVERIFY(ui.open(ui.files.write("k.cubin", ui.latest().cubin)));
        QVERIFY(!ptx.isVisible());
        ui.trigger("Close");
        QVERIFY(ptx.isVisible());
        QCOMPARE(ptx.width(), width);
    }

    void everyExampleIsInTheMenu() {
        QStringList listed{"examples.tsv"};
        WindowFixture ui;
        ui.trigger("Live");
        for (const TableRow& example : readTable(":/examples/examples.tsv")) {
            ui.trigger(example["title"]);
            QCOMPARE(ui.editor().content(), readFile(sourcePath("resources/examples/" + example["file"])).value());
            listed.append(example["file"]);
        }
        listed.sort();
        QCOMPARE(listed, QDir(":/examples").entryList());
    }
};

WD_REGISTER_TEST(FilesTest)

} // namespace warpdesk::test

#include "files_test.moc"
