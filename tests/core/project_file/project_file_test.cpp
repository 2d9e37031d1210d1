#include "core/build/request/project_trust.h"
#include "core/os/files.h"
#include "core/project_file/format.h"
#include "core/serial/cbor.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QJsonDocument>

namespace warpdesk::test {

class ProjectFileTest : public QObject {
    Q_OBJECT

    static QString sample(const QString& name) {
        return fileIdentity(sourcePath("tests/data/projects/format-1")) + '/' + name;
    }

    static Project everyKey() {
        Project project{sample("src/scale.cu")};
        project.options = {.architectures = {{86}, {90, Architecture::Variant::Specific}},
                           .platforms = {Platform::X64, Platform::X86},
                           .compiler = Compiler::Nvrtc,
                           .assembler = Assembler::Jit,
                           .toolkit = "/opt/cuda-12.0",
                           .ptxas = sample("ptxas"),
                           .compile = {.macros = {"TILE=16", "PAIR=pair<int,int>"},
                                       .includeFolders = {"../include", "/opt/cutlass/include"},
                                       .instantiations = {"scale<4>"},
                                       .extraFlags = {"--fmad=false"},
                                       .standard = 20,
                                       .optimization = 1,
                                       .fastMath = true,
                                       .debugInfo = true,
                                       .lineInfo = false,
                                       .assertions = false,
                                       .inlining = false,
                                       .relocatable = true},
                           .tuning = {{64, Dim3{256}, Dim3{32, 8}, 2, 8}, {{"scale<4>", Tuning{32}}}, true},
                           .jit = {2, 48, 128, Architecture{80}, JitFallback::PreferBinary},
                           .retarget = true,
                           .device = DeviceId{DeviceKind::Cuda, 1},
                           .timeoutSeconds = 12.5,
                           .keepFolder = sample("kept")};
        project.unusedDevice = DeviceId{DeviceKind::OpenCl, 2};
        project.plans.launches = {{.kernel = "scale<4>",
                                   .grid = Dim3{4, 3, 2},
                                   .size = Dim3{1000},
                                   .block = Dim3{16, 16},
                                   .perThread = {"TILE"},
                                   .cluster = Dim3{2},
                                   .dynamicSharedBytes = 1024,
                                   .guard = true,
                                   .arguments = {"1000", "@../data/x.npy", "f32[1000]=zeros"},
                                   .symbols = {{"table", "@../data/table.npy"}},
                                   .expected = {{"2", "../data/y.npy"}},
                                   .tolerance = {0.25, 0.5},
                                   .checks = Checks::Bounds,
                                   .cache = CacheState::Warm,
                                   .bytesMoved = 8'000'000'000,
                                   .timeoutSeconds = 5},
                                  {.kernel = "other"}};
        project.plans.sweeps = {{"scale<4>", {.axes = {{"TILE", {"8", "16"}}}}}};
        return project;
    }

    static QStringList membersLeftAsUsual(const QCborValue& value, const QCborValue& usual, const QString& name) {
        if (!usual.isMap() || usual.toMap().isEmpty())
            return value == usual ? QStringList{name} : QStringList();
        QStringList found;
        for (const auto& [key, member] : usual.toMap())
            found += membersLeftAsUsual(value[key.toString()], member, key.toString());
        return found;
    }

private Q_SLOTS:
    void format1OpensForEver() {
        const auto project = readProject(sample("every-key.warpdesk"));
        QVERIFY2(project, qPrintable(project ? "" : project.error().text()));
        QCOMPARE(toCbor(project->options), toCbor(everyKey().options));
        QCOMPARE(toCbor(project->plans.launches), toCbor(everyKey().plans.launches));
        QVERIFY(*project == everyKey());
        QCOMPARE(projectText(*project, sample("every-key.warpdesk")), readFile(sample("every-key.warpdesk")).value());
    }

    void whatFormat1LeavesOutKeepsItsMeaning() {
        const Project project = readProject(sample("defaults.warpdesk")).value();
        const CompileOptions& compile = project.options.compile;
        QCOMPARE(QList({compile.standard, compile.optimization, project.options.jit.optimization}), QList({17, 3, 4}));
        QVERIFY(compile.lineInfo && compile.assertions && compile.inlining && !compile.fastMath);
        QCOMPARE(project.options.timeoutSeconds, 300);
        QCOMPARE(project.plans.launches.first().timeoutSeconds, 60);
        QCOMPARE(projectText({sample("k.cu"), {}, {{LaunchSpec()}}}, sample("defaults.warpdesk")),
                 readFile(sample("defaults.warpdesk")).value());
    }

    void aPythonAndLinkedFilesAreStored() {
        const QString path = sample("added-keys.warpdesk");
        Project project = readProject(path).value();
        QCOMPARE(project.options.python, sample(".venv/bin/python"));
        QCOMPARE(project.options.linkedFiles, QStringList({"helpers.cu", "../lib/math.ptx"}));
        QCOMPARE(projectText(project, path), readFile(path).value());

        const GuardedOptions guarded = takeGuardedOptions(project.options);
        QCOMPARE(project.options.python, "");
        QCOMPARE(warpdesk::describe(guarded), QStringList{fill("python: \"%1\"", sample(".venv/bin/python"))});
        restoreGuardedOptions(guarded, project.options);
        QVERIFY(project == readProject(path).value());
    }

    void aProgramACaptureAndFormulasAreStored() {
        const QString path = sample("program-keys.warpdesk");
        const Project project = readProject(path).value();
        QVERIFY(project.plans.program ==
                ProgramPlan({{"--size", "a b"}, "3\n", "../data", {"helpers.cpp"}, {"curand"}, {"../lib"}}));
        const LaunchSpec& launch = project.plans.launches.first();
        QCOMPARE(launch.capture, "../data/scale.wdcapture");
        QVERIFY(launch.formulas == ShapeFormulas({"cdiv(N,B),2", "N", "B", "C", "4*B"}) && launch.grid);
        QCOMPARE(projectText(project, path), readFile(path).value());
    }

    void theSourcesLanguageDecidesWhichDeviceCounts() {
        const Files files;
        const QByteArray text = R"({"format": 1, "source": "k.cl", "build": {"gpu": 1, "openClDevice": 2}})";
        const Project project = readProject(files.write("k.warpdesk", text)).value();
        QVERIFY(project.options.device == DeviceId({DeviceKind::OpenCl, 2}));
        QVERIFY(project.unusedDevice == DeviceId({DeviceKind::Cuda, 1}));
    }

    /// A new member fails this until the format, and a sample, have a key for it.
    void aSweepsLimitsAreReadAndWrittenBack() {
        const QString path = sample("sweep-keys.warpdesk");
        const Project project = readProject(path).value();
        QVERIFY(project.plans.sweeps["scale<4>"] == SweepPlan({{"TILE", {"8", "16"}}}, {"TILE>8"}, 2));
        QCOMPARE(projectText(project, path), readFile(path).value());
    }

    void everyMemberHasAKey() {
        const Project project = readProject(sample("every-key.warpdesk")).value();
        const BuildOptions added = readProject(sample("added-keys.warpdesk")).value().options;
        const QStringList notAdded = membersLeftAsUsual(toCbor(added), toCbor(BuildOptions()), {});
        for (const QString& member : membersLeftAsUsual(toCbor(project.options), toCbor(BuildOptions()), {}))
            QVERIFY2(!notAdded.contains(member), qPrintable(member));
        LaunchSpec later = readProject(sample("program-keys.warpdesk")).value().plans.launches.first();
        later.flops = readProject(sample("sweep-keys.warpdesk")).value().plans.launches.first().flops;
        const QStringList notInLater = membersLeftAsUsual(toCbor(later), toCbor(LaunchSpec()), {});
        for (const QString& member :
             membersLeftAsUsual(toCbor(project.plans.launches.first()), toCbor(LaunchSpec()), {}))
            QVERIFY2(!notInLater.contains(member), qPrintable(member));
    }

    void aProjectMovesWithItsFolder() {
        const Files files;
        Project project{files.write("old/src/k.cu", "")};
        project.options.compile.includeFolders = {".", files.path("old/include"), "/usr/include"};
        project.options.keepFolder = files.path("old/kept");
        project.options.ptxas = "ptxas-13";
        project.plans.launches = {{.arguments = {" @" + files.write("old/data/a b.npy", ""), "@x.npy", "{f32=1}"}}};
        QVERIFY(QDir(files.path()).mkpath("old/projects"));
        QVERIFY(writeProject(project, files.path("old/k.warpdesk")));
        QVERIFY(!readFile(files.path("old/k.warpdesk"))->contains(files.path().toUtf8()));

        QVERIFY(QDir(files.path()).rename("old", "new"));
        // Through a link, ".." is another folder.
        QVERIFY(QFile::link(files.path("new/k.warpdesk"), files.path("new/projects/link.warpdesk")));
        const Project moved = readProject(files.path("new/projects/link.warpdesk")).value();
        QCOMPARE(moved.source, fileIdentity(files.path("new/src/k.cu")));
        QCOMPARE(moved.options.compile.includeFolders, QStringList({".", "../include", "/usr/include"}));
        QCOMPARE(moved.options.keepFolder, fileIdentity(files.path("new")) + "/kept");
        QCOMPARE(moved.options.ptxas, "ptxas-13");
        QCOMPARE(moved.plans.launches.first().arguments, QStringList({"@../data/a b.npy", "@x.npy", "{f32=1}"}));
        QCOMPARE(withSourceAt(moved, files.path("new/k.cu")).plans.launches.first().arguments,
                 QStringList({"@data/a b.npy", "@src/x.npy", "{f32=1}"}));
    }

    void aNewerFileIsRefusedAndLeftUntouched() {
        const Files files;
        const QByteArray newer = R"({"format": 2, "sources": ["k.cu"]})";
        const QString path = files.write("k.warpdesk", newer);
        QVERIFY(readProject(path).error().message.contains("newer Warpdesk"));
        QVERIFY(writeProject({files.path("k.cu")}, path).error().message.contains("newer Warpdesk"));
        QCOMPARE(readFile(path).value(), newer);
    }

    void aFileAsPeopleSaveItMeansTheSame() {
        const Files files;
        const QString text = "{\"source\": \"größe.cu\", \"format\": 1.0, \"build\": null,\r\n"
                             "\"launches\": [{\"block\": [16, 16], \"size\": 1000, \"grid\": null}]}\r\n";
        const Project wanted{
            fileIdentity(files.path()) + "/größe.cu", {}, {{{.size = Dim3{1000}, .block = Dim3{16, 16}}}}};
        for (const auto encoding :
             {std::optional<QStringConverter::Encoding>(), {QStringConverter::Utf8}, {QStringConverter::Utf16LE}})
            QVERIFY(readProject(files.write("k.warpdesk", encode({text.toUtf8(), encoding}))).value() == wanted);
    }

    void aFaultIsNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const QByteArray& keys, const char* message) {
            QTest::newRow(message) << QByteArray(R"({"format": 1, "source": "k.cu", )" + keys + '}')
                                   << QString(message);
        };
        row(R"("build": {"defines": []})", R"("build.defines" is not a key)");
        row(R"("remote": "ssh box")", R"("remote" is not a key)");
        row(R"("build": {"compiler": 1})", R"("build.compiler" must be one of "nvcc", "nvrtc", "clang")");
        row(R"("build": {"arch": "sm_90"})", R"("build.arch" must be a list)");
        row(R"("build": {"arch": ["sm_90", "hopper"]})", R"("build.arch[1]" must be an architecture)");
        row(R"("build": {"std": 17.5})", R"("build.std" must be a whole number)");
        row(R"("build": {"gpu": 4294967296})", R"("build.gpu" must be a whole number)");
        row(R"("build": {"debug": "true"})", R"("build.debug" must be true or false)");
        row(R"("build": {"timeout": 0})", R"("build.timeout" must be a number of seconds)");
        row(R"("tuning": {"kernels": {"k": 32}})", R"("tuning.kernels.k" must be an object)");
        row(R"("launches": [{"block": "0"}])", R"("launches[0].block" must be one to three)");
        row(R"("launches": [{"args": [1.0]}])", R"("launches[0].args[0]" must be text)");
        row(R"("launches": [{"kernel": "k"}, {"kernel": "k"}])", "has two launches");
        row("\n\n// note\n", "near line 3");
        row("\n<<<<<<< HEAD\n", "merge conflict");
        row(R"("x": )" + QByteArray(100'000, '['), "too deeply nested");
        row(QByteArray(maxProjectBytes, ' '), "past the limit of 1 MiB");
        QTest::newRow("empty") << QByteArray() << "is not valid JSON";
        QTest::newRow("no format") << QByteArray(R"({"source": "k.cu"})") << "does not say which format";
        QTest::newRow("no source") << QByteArray(R"({"format": 1})") << "names no source";
        QTest::newRow("itself") << QByteArray(R"({"format": 1, "source": "k.warpdesk"})") << "names no source";
    }

    void aFaultIsNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const Files files;
        const auto project = readProject(files.write("k.warpdesk", text));
        QVERIFY(!project);
        QVERIFY2(project.error().text().contains(message), qPrintable(project.error().text()));
        QVERIFY(project.error().message.contains("k.warpdesk"));
    }

    void guardedOptionsAreTakenOutAndShownInFull() {
        BuildOptions options = everyKey().options;
        GuardedOptions guarded = takeGuardedOptions(options);
        QVERIFY(options.toolkit.isEmpty() && options.ptxas.isEmpty() && options.keepFolder.isEmpty() &&
                options.compile.extraFlags.isEmpty());
        restoreGuardedOptions(guarded, options);
        QVERIFY(options == everyKey().options);

        guarded = {.flags = {"-w\r\x1b[2K", R"(a" "b)"}, .ptxas = QString("/x") + QChar(0x202e) + "\n"};
        QCOMPARE(warpdesk::describe(guarded),
                 QStringList({"ptxas: \"/x\\u202e\\u000a\"", "flags: \"-w\\u000d\\u001b[2K\" \"a\\\" \\\"b\""}));
    }
};

WD_REGISTER_TEST(ProjectFileTest)

} // namespace warpdesk::test

#include "project_file_test.moc"
