#include "core/project/file_settings.h"
#include "tests/support/builds.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace warpdesk::test {

/// Finding and reading compile_commands.json and build.ninja.
class DatabaseTest : public QObject {
    Q_OBJECT

    using Kind = Setting::Kind;

    static QByteArray commands(const QList<std::pair<QString, QString>>& filesAndCommands) {
        QJsonArray entries;
        for (const auto& [file, command] : filesAndCommands)
            entries.append(QJsonObject{{"directory", "."}, {"file", file}, {"command", command}});
        return QJsonDocument(entries).toJson();
    }

    static FileSettings settingsFrom(const QString& database, const QString& file) {
        const auto settings =
            readDatabase(database).and_then([&](const Database& read) { return settingsOf(file, read); });
        if (!settings)
            qWarning("%s", qPrintable(settings.error().text()));
        return settings.value_or(std::nullopt).value_or(FileSettings());
    }

private Q_SLOTS:
    void theNearestDatabaseComesFirst() {
        const Files files;
        const QStringList wanted{files.write("p/ext/compile_commands.json", "[]"),
                                 files.write("p/ext/build/temp.linux-x86_64-cpython-311/build.ninja", ""),
                                 files.write("p/cmake-build-debug/compile_commands.json", "[]"),
                                 files.write("p/out/build/x64/build.ninja", "")};
        files.write("p/cmake-build-debug/build.ninja", "");
        files.write("p/other/build/build.ninja", "");
        QFile older(wanted.last());
        QVERIFY(older.open(QFile::ReadOnly) &&
                older.setFileTime(QDateTime::fromSecsSinceEpoch(1), QFile::FileModificationTime));
        QCOMPARE(findDatabases(files.write("p/ext/csrc/k.cu", "")), wanted);
        QVERIFY(databaseFolders(files.path("p/ext/csrc/k.cu")).contains(files.path("p/ext/build")));
        QCOMPARE(readDatabase(files.path("p/ext/build"))->path, wanted[1]);
    }

    void aDatabaseThatKnowsTheFileWins() {
        const Files files;
        const QString source = files.write("a/b/k.cu", "");
        files.write("a/b/compile_commands.json", "[{");
        WD_VERIFY_CONTAINS(findSettings(source).error().message, "a/b/compile_commands.json is not valid JSON");
        files.write("a/compile_commands.json", commands({{"other.cu", "nvcc -c other.cu"}}));
        files.write("build/compile_commands.json", commands({{"../a/b/k.cu", "nvcc -DFAR -c ../a/b/k.cu"}}));
        QCOMPARE(findSettings(source).value().value().values(Kind::Macro), QStringList{"FAR"});
    }

    void argumentsAreTakenAsTheyAre() {
        const Files files;
        const QString database = files.write("b/compile_commands.json",
                                             "\xEF\xBB\xBF[\r\n{\"directory\": \"..\", \"file\": \"a b.cu\",\r\n"
                                             R"("arguments": ["sccache", "nvcc", "-DA=x;y", "-I", "x y", "a b.cu"]}])");
        const FileSettings settings = settingsFrom(database, files.write("a b.cu", ""));
        QCOMPARE(settings.values(Kind::Macro), QStringList{"A=x;y"});
        QCOMPARE(settings.values(Kind::Folder), QStringList{files.path("x y")});
        QVERIFY(!settings.isHeader && settings.notes.isEmpty());
    }

    void aFaultIsNamed_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QByteArray& text, const char* message) {
            QTest::newRow(message) << QString(name) << text << QString(message);
        };
        row("c.json", "[\n{},\n]", "is not valid JSON");
        row("c.json", "{}", "is not a list of compile commands");
        row("c.json", R"([{"command": "nvcc"}])", R"(has no "file")");
        row("c.json", R"([{"file": "k.cu"}])", R"(neither "command" nor "arguments")");
        row("c.json", R"([{"file": "k.cu", "arguments": [1]}])", "something other than text");
        row("c.json", commands({{"k.cu", "nvcc '-DA"}}), "A ' is never closed");
        row("c.json", commands({{"k.cu", "nvcc k.cu -I"}}), "-I needs a value");
        row("c.json", commands({{"k.cu", "nvcc --options-file gone.rsp"}}), "gone.rsp: No such file");
        row("c.json", commands({{"k.cu", "nvcc @loop.rsp"}}), "names itself");
        row("build.ninja", "\nbuild k.o: cuda k.cu\n", "build.ninja:2: There is no rule cuda");
        row("build.ninja", "build k.o\n", "needs a \":\" and a rule");
        row("build.ninja", "a = $!\n", "neither a variable nor an escape");
        row("build.ninja", "all: k.cu\n", "is not a statement");
        row("build.ninja", "include build.ninja\n", "includes itself");
        row("build.ninja", "subninja gone.ninja\n", "gone.ninja: No such file");
        row("build.ninja", "rule r\n  command = $command\nbuild k.o: r k.cu\n", "refers to itself");
        row("build.ninja", "a = x\n" + QByteArray("a = $a$a$a$a\n").repeated(20), "grows past the limit");
    }
    void aFaultIsNamed() {
        QFETCH(QString, name);
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const Files files;
        files.write("loop.rsp", "@loop.rsp");
        const auto settings = readDatabase(files.write(name, text)).and_then([&](const Database& database) {
            return settingsOf(files.path("k.cu"), database);
        });
        QVERIFY(!settings);
        WD_VERIFY_CONTAINS(settings.error().text(), message);
    }

    void ofSeveralEntriesTheFirstForCudaCounts() {
        const Files files;
        const QString database = files.write("c.json", commands({{"k.cpp", "g++ -DHOST -c k.cpp"},
                                                                 {"k.cpp", "nvcc -x cu -DONE -c k.cpp"},
                                                                 {"k.cpp", "nvcc -x cu -DTWO -c k.cpp"}}));
        const FileSettings settings = settingsFrom(database, files.write("k.cpp", ""));
        QCOMPARE(settings.values(Kind::Macro), QStringList{"ONE"});
        WD_VERIFY_CONTAINS(withCode(settings.notes, "database-entries").message, "compiled 3 times");
    }

    void ninjaIsReadAsNinjaReadsIt() {
        const Files files;
        files.write("b/rules/cuda.ninja", "rule cuda\r\n  command = $nvcc $flags ${own.flags} -c $in -o $out\r\n"
                                          "rule long\n  command = $nvcc --options-file $rspfile -c $in\n"
                                          "  rspfile = $out.rsp\n  rspfile_content = $flags\n"
                                          "rule scan\n  command = python3 scan.py $in\n");
        files.write("b/sub.ninja", "flags = $flags -DSUB\nbuild sub.o: long ../sub.cu\n");
        const QString ninja = files.write("b/build.ninja", "# A comment $\nnvcc = nvcc\nflags = -DEARLY\n"
                                                           "include rules/cuda.ninja\npool slow\n  depth = 1\n"
                                                           "build k.txt: scan ../a$ b$:c.cu\n"
                                                           "build k.o | k.d: cuda ../a$ b$:c.cu | x.cu || y.cu\n"
                                                           "  # Another\n  own.flags = '-DCOST=$$' $\n      -DJOINED\n"
                                                           "subninja sub.ninja\nflags = -DLATE\n"
                                                           "build all: phony k.o x.cu\ndefault all\n");
        QCOMPARE(readDatabase(ninja)->entries.size(), 2);
        const FileSettings settings = settingsFrom(ninja, files.write("a b:c.cu", ""));
        QCOMPARE(settings.values(Kind::Macro), QStringList({"LATE", "COST=$", "JOINED"}));
        QCOMPARE(settings.watched, QStringList({ninja, files.path("b/rules/cuda.ninja"), files.path("b/sub.ninja")}));
        QCOMPARE(settingsFrom(ninja, files.write("sub.cu", "")).values(Kind::Macro), QStringList({"EARLY", "SUB"}));
    }

    void pyTorchsNinjaFileNeedsNoConsent() {
        const Files files;
        const QString ninja = files.write("build.ninja", R"(nvcc = /usr/local/cuda/bin/nvcc
cuda_cflags = -DTORCH_EXTENSION_NAME=ext -DPYBIND11_STDLIB=\"_libstdcpp\" -isystem '/my env/include'
cuda_post_cflags = --expt-relaxed-constexpr --compiler-options ''"'"'-fPIC'"'"'' -O3 $
    -gencode=arch=compute_90,code=compute_90 -gencode=arch=compute_90,code=sm_90 -std=c++20
rule cuda_compile
  depfile = $out.d
  command = $nvcc --generate-dependencies-with-compile --dependency-output $out.d $cuda_cflags -c $in -o $out $cuda_post_cflags
build k.cuda.o: cuda_compile k.cu
)");
        QStringList words;
        for (const Setting& setting : settingsFrom(ninja, files.write("k.cu", "")).settings) {
            QVERIFY2(setting.kind != Kind::GuardedFlag, qPrintable(setting.value));
            words += wordsOf(setting);
        }
        QCOMPARE(words.join(' '),
                 R"(-DTORCH_EXTENSION_NAME=ext -DPYBIND11_STDLIB="_libstdcpp" -isystem /my env/include )"
                 "--expt-relaxed-constexpr -Xcompiler=-fPIC -O3 -arch=sm_90 -std=c++20");
    }

    void aHeaderTakesTheSettingsOfItsSource() {
        const Files files;
        const QString header = files.write("include/lib/tile.cuh", "");
        files.write("include/lib/all.h", "#pragma once\n#include \"all.h\"\n  # include \"tile.cuh\"\n");
        files.write("include/lib/host.cpp", "#include \"tile.cuh\"\n");
        files.write("include/lib/near.cu", "// #include \"tile.cuh\"\n/*\n#include \"tile.cuh\"\n*/\n");
        files.write("src/blind.cu", "#include <lib/all.h>\n");
        files.write("src/user.cu", "const char* glob = \"/*\";\n#include <lib/all.h>\n/**/");
        files.write("src/forced.cu", "");
        const QString database =
            files.write("c.json", commands({{"include/lib/host.cpp", "g++ -c include/lib/host.cpp"},
                                            {"include/lib/near.cu", "nvcc -c include/lib/near.cu"},
                                            {"src/blind.cu", "nvcc -c src/blind.cu"},
                                            {"src/user.cu", "nvcc -DUSER -Iinclude -c src/user.cu"},
                                            {"src/forced.cu", "nvcc -include first.h -c src/forced.cu"}}));
        const FileSettings settings = settingsFrom(database, header);
        QVERIFY(settings.isHeader);
        QCOMPARE(settings.source, files.path("src/user.cu"));
        QCOMPARE(settings.values(Kind::Macro), QStringList{"USER"});
        QCOMPARE(settingsFrom(database, files.write("first.h", "")).source, files.path("src/forced.cu"));
        QVERIFY(!settingsOf(files.write("unused.cuh", ""), readDatabase(database).value()).value());
    }

    void aLargeDatabaseIsReadAndCanBeStopped() {
        const Files files;
        QList<std::pair<QString, QString>> entries;
        for (int index = 0; index < 20'000; ++index)
            entries.append({fill("k%1.cu", index), fill("nvcc -DINDEX=%1 -c k%1.cu", index)});
        const QString database = files.write("c.json", commands(entries));
        QCOMPARE(settingsFrom(database, files.write("k19999.cu", "")).values(Kind::Macro), QStringList{"INDEX=19999"});
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(readDatabase(database, stop.get_token()).error().kind == ErrorKind::Stopped);
    }
};

WD_REGISTER_TEST(DatabaseTest)

} // namespace warpdesk::test

#include "database_test.moc"
