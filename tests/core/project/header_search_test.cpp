#include "core/project/extension_script.h"
#include "core/project/header_search.h"
#include "core/project/python_environment.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

/// Missing headers, in a project and in made-up Python environments.
class HeaderSearchTest : public QObject {
    Q_OBJECT

    Files pythons_;

    [[nodiscard]] QString site(const QString& relative = {}) const {
        return pythons_.path("my env/lib/python3.12/site-packages" + relative);
    }

    [[nodiscard]] FoundHeader found(const QString& name, const QString& source) const {
        return findHeader(name, {source, {}, pythons_.path("my env/bin/python")}).value_or(FoundHeader());
    }

    [[nodiscard]] Result<PythonEnvironment> python(const QString& named, const QMap<QString, QString>& relative,
                                                   const QString& file = "/k.cu") const {
        QProcessEnvironment variables;
        for (const auto& [name, path] : relative.asKeyValueRange())
            variables.insert(name, pythons_.path(path));
        return findPython(named, variables, file);
    }

    void install(const QString& prefix, const QString& version) const {
        pythons_.writeScript(fill("%1/bin/python%2", prefix, version), "touch " + pythons_.path("ran"));
        QVERIFY(QFile::link("python" + version, pythons_.path(prefix + "/bin/python3")));
        pythons_.write(fill("%1/include/python%2/Python.h", prefix, version), "");
        pythons_.write(fill("%1/lib/python%2/site-packages/README.txt", prefix, version), "");
    }

private Q_SLOTS:
    void initTestCase() {
        install("pyenv/versions/3.12.10", "3.12");
        install("pyenv/versions/3.12.9", "3.12");
        install("pyenv/versions/3.10.1", "3.10");
        install("conda", "3.11");
        pythons_.writeScript("pyenv/shims/python3", "touch " + pythons_.path("ran"));
        pythons_.write("pyenv/version", "3.10.1\n");
        pythons_.write("my env/bin/activate", "");
        QVERIFY(QFile::link(pythons_.path("pyenv/versions/3.12.9/bin/python3"), pythons_.path("my env/bin/python")));
        pythons_.write("my env/pyvenv.cfg", fill("home = %1\ninclude-system-site-packages = false\n",
                                                 pythons_.path("pyenv/versions/3.12.9/bin"))
                                                .toUtf8());
        const QString packages = "my env/lib/python3.12/site-packages/";
        for (const char* header :
             {"torch/include/torch/extension.h", "torch/include/pybind11/pybind11.h",
              "torch/include/torch/csrc/api/include/torch/types.h", "cutlass_library/source/include/cutlass/cutlass.h",
              "cutlass_library/source/tools/util/include/cutlass/util/helper_cuda.hpp"})
            pythons_.write(packages + header, "");
        pythons_.write(packages + "torch/utils/cpp_extension.py", "flags = ['-fPIC', '-std=c++20']\n");
    }

    void cleanup() { QVERIFY2(!QFileInfo::exists(pythons_.path("ran")), "A Python was started."); }

    void theNearestHeaderOfTheProjectWins() {
        const Files files;
        files.write(".git/HEAD", "");
        const QString source = files.write("a/src/k.cu", "");
        files.write("b/include/lib/tile.h", "");
        files.write("a/src/mylib/tile.h", "");
        files.write("a/src/.cache/lib/tile.h", "");
        QCOMPARE(found("lib/tile.h", source).flags, QStringList({"-I", files.path("b/include")}));
        files.write("a/include/lib/tile.h", "");
        QCOMPARE(found("lib/tile.h", source).flags, QStringList({"-I", files.path("a/include")}));
        WD_VERIFY_CONTAINS(found("lib/tile.h", source).origin, "the nearest of 2");
        QCOMPARE(findHeader("lib/tile.h", {source, files.path("b")})->flags.last(), files.path("b/include"));
        QVERIFY(!findHeader("absent.h", {source}));

        files.write("cutlass/include/cutlass/cutlass.h", "");
        QCOMPARE(found("cutlass/cutlass.h", source).flags.value(1), files.path("cutlass/include"));
    }

    void packagesSupplyTheirHeaders() {
        const QString include = pythons_.path("pyenv/versions/3.12.9/include/python3.12");
        QCOMPARE(found("Python.h", "/k.cu").flags, QStringList({"-isystem", include}));
        QCOMPARE(found("pybind11/pybind11.h", "/k.cu").flags,
                 QStringList({"-isystem", site("/torch/include"), "-isystem", include}));
        QCOMPARE(found("cutlass/util/helper_cuda.hpp", "/k.cu").flags,
                 QStringList({"-isystem", site("/cutlass_library/source/include"), "--expt-relaxed-constexpr",
                              "-isystem", site("/cutlass_library/source/tools/util/include")}));
        const QStringList torch = found("torch/types.h", "/2d-conv.cu").flags;
        for (const QString& flag : {site("/torch/include"), site("/torch/include/torch/csrc/api/include"), include,
                                    QString("-D__CUDA_NO_HALF_OPERATORS__"), QString("--expt-relaxed-constexpr"),
                                    QString("-DTORCH_EXTENSION_NAME=_2d_conv"), QString("-std=c++20")})
            QVERIFY2(torch.contains(flag), qPrintable(flag));
        QVERIFY(found("torch/absent.h", "/k.cu").flags.isEmpty());
    }

    void aScriptsFlagsGoOverTheBuilders() {
        const Files files;
        const QString script = files.write("bench.py", R"(from torch.utils.cpp_extension import load
lib = load(name="relu_lib", sources=["relu.cu"],
           extra_cuda_cflags=["-U__CUDA_NO_HALF_OPERATORS__", "--use_fast_math", "-std=c++17", "-ccbin", "g++"])
)");
        const FoundHeader torch = found("torch/extension.h", files.write("relu.cu", ""));
        QCOMPARE(torch.flags.filter("HALF_OPERATORS"), QStringList());
        QCOMPARE(torch.flags.filter("-std"), QStringList{"-std=c++20"});
        QVERIFY(torch.flags.contains("--use_fast_math") && torch.flags.contains("-DTORCH_EXTENSION_NAME=relu_lib"));
        QCOMPARE(torch.flags.filter("ccbin"), QStringList());
        WD_VERIFY_CONTAINS(torch.origin, "-ccbin g++");
        WD_VERIFY_CONTAINS(torch.origin, "needs C++20, not the script's C++17");
        QCOMPARE(torch.watched, QStringList{script});
        QVERIFY(!found("torch/extension.h", files.write("prelu.cu", "")).flags.contains("--use_fast_math"));
    }

    void onlyWhatAScriptSurelyPassesIsTaken() {
        const Files files;
        files.write("setup.py", "from tools.flags import extensions\n");
        files.write("tools/flags.py", readFile(sourcePath("tests/data/projects/extension_flags.py")).value());
        const auto script = findExtensionScript(files.write("csrc/ops/k.cu", ""), files.path());
        QVERIFY(script);
        QCOMPARE(script->name, "_C");
        QCOMPARE(script->flags.join(' '), "-DALWAYS -Xptxas=-O2 -maxrregcount=64 -DLAST -DN=4 -DBARE -DOWN");
        QCOMPARE(script->leftOut.join(' '), "-DMAYBE -G --use_fast_math -DTILE={tile} -DSIZE=");
    }

    void theActiveEnvironmentComesBeforeThePath() {
        QCOMPARE(python({}, {{"VIRTUAL_ENV", "my env"}, {"CONDA_PREFIX", "conda"}})->packageFolders,
                 QStringList{site()});
        QCOMPARE(python({}, {{"CONDA_PREFIX", "conda"}, {"PATH", "pyenv/shims"}})->prefix, pythons_.path("conda"));
        QCOMPARE(python("python3.11", {{"VIRTUAL_ENV", "my env"}, {"PATH", "conda/bin"}})->prefix,
                 pythons_.path("conda"));
        QCOMPARE(python(pythons_.path("my env"), {})->prefix, pythons_.path("my env"));
        WD_VERIFY_CONTAINS(python({}, {}).error().message, "No Python");
        WD_VERIFY_CONTAINS(python(pythons_.path("absent"), {}).error().message, "There is no Python");
        WD_VERIFY_CONTAINS(python(pythons_.path("pyenv/version"), {}).error().message, "not in a Python 3");
    }

    void aShimIsResolvedAsPyenvWould() {
        const Files files;
        const QString source = files.write("src/k.cu", "");
        QCOMPARE(python({}, {{"PATH", "pyenv/shims"}}, source)->prefix, pythons_.path("pyenv/versions/3.10.1"));
        files.write(".python-version", "# Ours\n3.12\n");
        QCOMPARE(python({}, {{"PATH", "pyenv/shims"}}, source)->prefix, pythons_.path("pyenv/versions/3.12.10"));
    }

    void theUserSiteAndEditableInstallsCount() {
        const QString user = "home/.local/lib/python3.11/site-packages/";
        pythons_.write("checkout/one/x", "");
        pythons_.write("other/src/two/x", "");
        pythons_.write(user + "one.pth", "import os\n" + pythons_.path("checkout").toUtf8() + "\r\n");
        pythons_.write(user + "__editable___two_finder.py",
                       fill("MAPPING: dict[str, str] = {'two': '%1'}\n", pythons_.path("other/src/two")).toUtf8());
        const PythonEnvironment conda = python({}, {{"CONDA_PREFIX", "conda"}, {"HOME", "home"}}).value();
        QCOMPARE(conda.find("one"), pythons_.path("checkout/one"));
        QCOMPARE(conda.find("two"), pythons_.path("other/src/two"));
    }
};

WD_REGISTER_TEST(HeaderSearchTest)

} // namespace warpdesk::test

#include "header_search_test.moc"
