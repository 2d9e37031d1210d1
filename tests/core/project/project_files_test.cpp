#include "core/project/including_source.h"
#include "core/project/project_files.h"
#include "tests/support/builds.h"
#include "tests/support/scoped_variable.h"

namespace warpdesk::test {

class ProjectFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aProjectEndsAtItsRoot() {
        const Files files;
        const QString source = files.write("home/top/lib/src/k.cu", "");
        const ScopedVariable home("HOME", files.path("home").toUtf8());
        files.write("home/.git/HEAD", "");
        QCOMPARE(projectAround(source), "");
        QCOMPARE(folderToSearch(source, {}), files.path("home/top/lib/src"));
        QCOMPARE(folderToSearch(files.write("home/k.cu", ""), {}), "");
        files.write("home/top/lib/CMakeLists.txt", "");
        files.write("home/top/Makefile", "");
        QCOMPARE(projectAround(source), files.path("home/top"));
        files.write("home/top/lib/.git", "gitdir: elsewhere");
        QCOMPARE(projectAround(source), files.path("home/top/lib"));
        QVERIFY(isSharedFolder("/") && isSharedFolder(QDir::tempPath()));
    }

    void aListingLeavesOutWhatIsNotTheUsers() {
        const Files files;
        for (const char* name : {"src/build/plan.cu", "z.cu", ".clang-format", ".git/config", "b/CMakeCache.txt",
                                 "env/pyvenv.cfg", "conda/conda-meta/history", "build/temp.linux/k.o"})
            files.write(name, "");
        QVERIFY(QFile::link(files.path(), files.path("src/loop")));
        const ProjectFiles all = listProjectFiles(files.path());
        QCOMPARE(all.paths, QStringList({".clang-format", "z.cu", "src/build/plan.cu"}));
        QVERIFY(all.isComplete);

        const ProjectFiles some = listProjectFiles(files.path(), {}, 2);
        QVERIFY(some.paths.size() == 2 && !some.isComplete);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(!listProjectFiles(files.path(), stop.get_token()).isComplete);
    }

    void dotsAfterALinkLeadWhereTheyDoForACompiler() {
        const Files files;
        files.write("real/build/x", "");
        QVERIFY(QFile::link(files.path("real/build"), files.path("link")));
        QCOMPARE(absolutePathIn(files.path("link"), "../src/k.cu"), files.path("real/src/k.cu"));
        QCOMPARE(absolutePathIn(files.path("link"), "./k.cu"), files.path("link/k.cu"));
    }

    void withNoDatabaseTheProjectsSourcesAreSearched() {
        const Files files;
        files.write("Makefile", "");
        const QString header = files.write("include/lib/gemm.cuh", "");
        QVERIFY(!sourceIncluding(header, QString()));
        files.write("src/kernels.h", "#include <lib/gemm.cuh>\n");
        const QString far = files.write("src/deep/runner.cu", "#include \"../kernels.h\"\n");
        QCOMPARE(sourceIncluding(header, QString()), far);
        const QString near = files.write("include/bench.cu", "#include \"lib/gemm.cuh\"\n");
        QCOMPARE(sourceIncluding(header, QString()), near);
        const QString namesake = files.write("src/deep/gemm.cu", "#include \"kernels.h\"\n");
        QCOMPARE(sourceIncluding(header, files.path()), namesake);
    }
};

WD_REGISTER_TEST(ProjectFilesTest)

} // namespace warpdesk::test

#include "project_files_test.moc"
