#include "tests/ui/dialog_answers.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/notice.h"
#include "ui/workspace/workspace_keeper.h"

#include <QDirIterator>

namespace warpdesk::test {

class WorkspaceKeeperTest : public QObject {
    Q_OBJECT

    /// A window from its start to its end, as the program has it.
    struct Run : WindowFixture {
        explicit Run(const Files& home, WorkspaceKeeper::Restore wanted = WorkspaceKeeper::Restore::Everything)
            : keeper(workspace.documents, window.projects(), home.path("state")) {
            trigger("Live");
            keeper.restore(wanted);
            settle();
        }

        /// "name: text" for each tab.
        [[nodiscard]] QStringList tabs() const {
            QStringList found;
            for (const Document* document : workspace.documents.all())
                found.append(fill("%1%2: %3", document->name(), document->isModified() ? "*" : "", document->text()));
            return found;
        }
        [[nodiscard]] QString error() const { return window.findChild<EditorArea*>()->error(); }

        WorkspaceKeeper keeper;
    };

private Q_SLOTS:
    void theWorkspaceComesBack() {
        const Files home;
        const QByteArray lines = QByteArray("// a line\n").repeated(40'000);
        const LaunchPlans plans{{{.kernel = "k", .arguments = {"@x.npy"}}},
                                {{"k", {.axes = {{"block", {"32", "64"}}}}}}};
        BuildOptions options;
        {
            Run first(home);
            QVERIFY(first.open(home.write("long.cu", lines)));
            first.editor().goToLine(30'000);
            QTest::keyClick(&first.editor(), Qt::Key_End);
            QTRY_COMPARE(first.editor().document().place().column, 9);
            first.editor().document().changePlans([&](LaunchPlans& own) { own = plans; });
            first.editor().document().changeOptions([&](BuildOptions& own) {
                own.compile.extraFlags = {"-w"};
                own.tuning.byKernel["k"].maxRegisters = 32;
                options = own;
            });
            first.workspace.documents.create("new.ptx", "// new");
            home.write("p.cu", "// p");
            first.window.openPath(
                home.write("p.warpdesk", R"({"format": 1, "source": "p.cu", "build": {"flags": ["-x"]}})"));
            first.workspace.documents.open(home.path("long.cu"));
        }
        for (int start = 0; start < 2; ++start) {
            Run next(home);
            QVERIFY(next.waitUntilIdle());
            QCOMPARE(next.tabs().mid(1), QStringList({"new.ptx: // new", "p.cu: // p"}));
            Document& document = next.editor().document();
            QVERIFY(document.options() == options && document.plans() == plans);
            QCOMPARE(next.editor().cursorLine(), 30'000);
            QCOMPARE(next.editor().send(CodeView::SCI_GETCURRENTPOS) % 10, 9);
            QVERIFY(next.editor().firstVisibleLine() > 29'900);
            const Document* withProject = next.workspace.documents.all().last();
            QCOMPARE(next.window.projects().linkOf(withProject).withheld.flags, QStringList{"-x"});
            QVERIFY(withProject->options().compile.extraFlags.isEmpty());
        }
        QVERIFY(Run(home, WorkspaceKeeper::Restore::UnsavedOnly).tabs().isEmpty());
        Run last(home);
        QVERIFY(last.workspace.documents.open(home.path("long.cu"))->plans() == plans);
        QCOMPARE(QDir(home.path("state")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 1);
    }

    void editsComeBackWhateverBecameOfTheFile() {
        const Files home;
        const TextFile wide{"// old\r\n", QStringConverter::Utf16LE};
        {
            Run first(home);
            for (const char* name : {"changed.cu", "gone.cu", "same.cu"}) {
                QVERIFY(first.open(home.write(name, encode(wide))));
                first.retype("old", "mine");
            }
        }
        home.write("changed.cu", "// theirs");
        QVERIFY(QFile::remove(home.path("gone.cu")));
        Run second(home, WorkspaceKeeper::Restore::UnsavedOnly);
        QCOMPARE(second.tabs(),
                 QStringList({"changed.cu*: // mine\r\n", "gone.cu*: // mine\r\n", "same.cu*: // mine\r\n"}));
        QVERIFY(second.named<Notice>("Note").text().contains("recovered"));
        QCOMPARE(second.named<Notice>("Changed on disk").text(), "");
        second.trigger("Save");
        QCOMPARE(readFile(home.path("same.cu")).value(), encode({"// mine\r\n", wide.encoding}));
        second.workspace.documents.open(home.path("changed.cu"));
        QVERIFY(second.named<Notice>("Changed on disk").text().contains("changed.cu"));
    }

    void discardedEditsStayDiscarded() {
        const Files home;
        {
            Run first(home);
            QVERIFY(first.open(home.write("k.cu", "// old")));
            first.retype("old", "mine");
            QTRY_VERIFY(first.keeper.isUpToDate());
            answerQuestion(QMessageBox::Discard);
            QVERIFY(first.window.close());
        }
        QCOMPARE(Run(home).tabs(), QStringList{"k.cu: // old"});
        QVERIFY(!QDirIterator(home.path("state"), {"unsaved-*"}, QDir::Files, QDirIterator::Subdirectories).hasNext());
    }

    void twoWindowsDoNotDisturbEachOther() {
        const Files home;
        const QString path = home.write("k.cu", "// old");
        {
            Run one(home);
            QVERIFY(one.open(path));
            one.retype("old", "one");
            QTRY_VERIFY(one.keeper.isUpToDate());
            Run two(home);
            QCOMPARE(two.tabs(), QStringList());
            QVERIFY(two.open(path));
            two.retype("old", "two");
            QTRY_VERIFY(two.keeper.isUpToDate());
            QCOMPARE(one.tabs(), QStringList{"k.cu*: // one"});
        }
        QStringList both = Run(home).tabs();
        both.sort();
        QCOMPARE(both, QStringList({"k.cu*: // one", "k.cu*: // two"}));
    }

    void stateThatCannotBeReadIsLeftAlone() {
        const Files home;
        const QString newer = home.write("state/a/workspace.json", R"({"format": 2})");
        QCOMPARE(Run(home).error(), "");
        const QString damaged = home.write("state/b/workspace.json", "{");
        QVERIFY(Run(home).error().contains(damaged));
        QVERIFY(QFile::exists(newer) && QFile::exists(damaged));
    }

    void aFailureToStoreIsSaid() {
        const Files home;
        home.write("state", "a file in the folder's place");
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression("The workspace was not stored"));
        const Run run(home);
        QTRY_VERIFY(run.error().startsWith("Unsaved text would not survive a crash."));
    }
};

WD_REGISTER_TEST(WorkspaceKeeperTest)

} // namespace warpdesk::test

#include "workspace_keeper_test.moc"
