#include "tests/cli/program.h"
#include "tests/support/builds.h"

#include <QStandardPaths>

namespace warpdesk::test {

/// --compile-commands on real CMake builds, and --python.
class DatabaseCommandsTest : public QObject {
    Q_OBJECT

    Files files_;

    [[nodiscard]] Reply inProject(const QStringList& arguments) const {
        return cliJson(arguments, {}, files_.path("my project"));
    }
    static QString ptxIn(const Reply& reply) { return reply["builds"][0]["ptx"].toString(); }

    [[nodiscard]] QString writeDatabase(const QString& flags) const {
        return files_.write(
            "my project/plain.json",
            fill(R"([{"directory": ".", "file": "plain.cu", "command": "nvcc %1 -c plain.cu"}])", flags).toUtf8());
    }

private Q_SLOTS:
    void initTestCase() {
        for (const char* program : {"cmake", "make", "ninja"})
            if (QStandardPaths::findExecutable(program).isEmpty())
                QSKIP("cmake, make or ninja is not installed; packaging/setup --tests installs them.");
        files_.write("my project/CMakeLists.txt", readFile(sourcePath("tests/data/projects/scale.cmake")).value());
        files_.write("my project/third party/offset.h", "constexpr int offset = 1000;\n");
        files_.write(
            "my project/include dir/lib/scale.cuh",
            "#include <offset.h>\ntemplate <int Tile> __global__ void scale(int* p) { *p = Tile + offset; }\n");
        files_.write("my project/src dir/scale.cu",
                     "#include <lib/scale.cuh>\nstatic_assert(sizeof(LABEL) == 4 && __cplusplus == 201402);\n"
                     "void launch(int* p) { scale<TILE><<<1, 1>>>(p); }\n");
        files_.write("my project/plain.cu", "__global__ void k(long* p) { *p = __cplusplus; }\n");
        for (const auto& [folder, generator] : {std::pair{"by make", "Unix Makefiles"}, {"by ninja", "Ninja"}}) {
            // The compiler's test links a program, which needs libraries that a toolkit of wheels may lack.
            const auto configured =
                run({"cmake",
                     {"-G", generator, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                      "-DCMAKE_CUDA_COMPILER_WORKS=ON", "-DCMAKE_CUDA_COMPILER=" + realToolkit().nvcc},
                     files_.path("my project")},
                    {});
            QVERIFY2(configured && configured->exitCode == 0,
                     qPrintable(configured ? configured->messages() : configured.error().text()));
        }
    }

    void aSourceTakesItsEntry_data() {
        QTest::addColumn<QString>("database");
        for (const char* database : {"by make", "by ninja/compile_commands.json", "by ninja/build.ninja"})
            QTest::newRow(database) << QString(database);
    }
    void aSourceTakesItsEntry() {
        QFETCH(QString, database);
        const Reply reply = inProject({"compile", "src dir/scale.cu", "--compile-commands", database, "-v"});
        WD_COMPARE_EXIT(reply, 0);
        QVERIFY2(reply["diagnostics"].toArray().isEmpty(), reply.shown());
        QCOMPARE(reply["builds"].toArray().size(), 2);
        QCOMPARE(reply["builds"][0]["arch"], "sm_80");
        QCOMPARE(reply["builds"][1]["arch"], "sm_90a");
        WD_VERIFY_CONTAINS(ptxIn(reply), "1048");
        WD_VERIFY_CONTAINS(reply.errors, "-maxrregcount=40");
        const QJsonValue first = reply["compileCommands"][0]["settings"][0];
        QCOMPARE(first["value"], R"(LABEL="a b")");
        WD_VERIFY_CONTAINS(first["origin"].toString(), database);
    }

    void aHeaderHasItsSourcesInstances() {
        const Reply reply = inProject(
            {"compile", "include dir/lib/scale.cuh", "--compile-commands", "by make", "--arch", "sm_86", "-DTILE=7"});
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["builds"].toArray().size(), 1);
        QCOMPARE(reply["builds"][0]["arch"], "sm_86");
        QCOMPARE(reply["builds"][0]["file"], "src dir/scale.cu");
        WD_VERIFY_CONTAINS(reply["builds"][0]["kernels"][0]["demangled"].toString(), "scale<7>");
        QCOMPARE(reply["diagnostics"][0]["code"], "built-through");
    }

    void otherCommandsTakeItToo() {
        const QString source = "src dir/scale.cu";
        const Reply ran = inProject({"run", source, "--compile-commands", "by ninja", "--device", "emulator", "--grid",
                                     "1", "--block", "1", "--arg", "i32[1]=zeros"});
        WD_COMPARE_EXIT(ran, 0);
        const Reply diff = inProject({"diff", source, source, "--compile-commands", "by ninja", "--emit", "ptx"});
        WD_COMPARE_EXIT(diff, 0);
        QCOMPARE(diff["changed"], false);
    }

    void aNamedStandardGoesOverTheEntrys() {
        const QStringList words{"compile", "plain.cu", "--compile-commands", writeDatabase("-std=c++20 -arch=sm_90")};
        WD_VERIFY_CONTAINS(ptxIn(inProject(words)), "202002");
        WD_VERIFY_CONTAINS(ptxIn(inProject(words + QStringList{"--std", "17"})), "201703");
    }

    void aProgramStartsOnlyWithConsent() {
        const QString mark = files_.path("ran");
        const QString compiler = files_.writeScript("tools/g++", fill(R"(touch %1; exec g++ "$@")", mark));
        const QStringList words{"compile", "plain.cu", "--compile-commands", writeDatabase("-ccbin " + compiler)};
        const Reply refused = inProject(words);
        WD_COMPARE_EXIT(refused, 2);
        WD_VERIFY_CONTAINS(refused.error()["message"].toString(), "-ccbin=" + compiler);
        QVERIFY(!QFileInfo::exists(mark));
        const Reply allowed = inProject(words + QStringList{"--trust-project"});
        WD_COMPARE_EXIT(allowed, 0);
        QVERIFY(QFileInfo::exists(mark));
    }

    void badInputIsNamed() {
        for (const auto& [database, message] : {std::pair{"by make", "has no entry for plain.cu"},
                                                {"src dir", "has no compile_commands.json and no build.ninja"},
                                                {"absent.json", "No such file"},
                                                {"CMakeLists.txt", "is not valid JSON"}}) {
            const Reply reply = inProject({"compile", "plain.cu", "--compile-commands", database});
            WD_COMPARE_EXIT(reply, 2);
            WD_VERIFY_CONTAINS(reply.error()["message"].toString(), message);
        }
    }

    void aPythonSuppliesMissingHeaders() {
        const QString python = files_.writeScript("my env/bin/python", "exit 1");
        files_.write("my env/lib/python3.12/site-packages/torch/include/torch/extension.h",
                     "constexpr int TORCH_EXTENSION_NAME = 4242 * __CUDA_NO_HALF_OPERATORS__;\n");
        const QString source =
            files_.write("extension/ext.cu", "#include <torch/extension.h>\n__global__ void k(int* p) { *p = ext; }\n");
        const Reply reply = cliJson({"compile", source, "--python", python, "--arch", "sm_90"});
        WD_COMPARE_EXIT(reply, 0);
        WD_VERIFY_CONTAINS(ptxIn(reply), "4242");

        const Reply without = cliJson({"compile", source, "--python", files_.path("absent"), "--arch", "sm_90"});
        WD_COMPARE_EXIT(without, 1);
        QCOMPARE(without["diagnostics"][0]["code"], "no-python");
    }
};

WD_REGISTER_TEST(DatabaseCommandsTest)

} // namespace warpdesk::test

#include "database_commands_test.moc"
