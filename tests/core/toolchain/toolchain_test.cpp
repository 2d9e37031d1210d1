#include "tests/support/builds.h"

namespace warpdesk::test {

class ToolchainTest : public QObject {
    Q_OBJECT

    /// A toolkit whose ptxas only describes itself, in the words of the real one.
    QString addToolkit(const QString& root, const QString& version, const QString& target) const {
        files_.writeScript(
            root + "/bin/ptxas",
            "cat <<'END'\nCuda compilation tools, release " + version + ", V" + version +
                ".1\n--gpu-name <gpu name> (-arch)\n  Allowed values for this option:  'compute_90',\n'" + target +
                "','sm_90'.\n  Default value:  'sm_90'.\nEND\n");
        return files_.path(root);
    }

    Files files_;

private Q_SLOTS:
    void looksInEachPlace() {
        QProcessEnvironment variables;
        for (const char* name : {"HOME", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"})
            variables.insert(name, files_.path(name));
        variables.insert("PATH", files_.path("on path/bin"));
        variables.insert("XDG_DATA_HOME", "");
        QStringList expected;
        for (const char* root :
             {"setting", "CUDA_HOME", "CUDA_PATH", "on path", "CONDA_PREFIX", "HOME/miniforge3/envs/gpu",
              "VIRTUAL_ENV/lib/python3.12/site-packages/nvidia/cu13", "HOME/.local/share/warpdesk/cuda"})
            expected.append(addToolkit(root, "13.0", "sm_75"));
        QStringList found;
        for (const Toolkit& toolkit : findToolchain(toolSearch(variables, {expected.first()})).toolkits)
            if (toolkit.root.startsWith(files_.path()))
                found.append(toolkit.root);
        found.sort();
        expected.sort();
        QCOMPARE(found, expected);

        variables.insert("WARPDESK_TOOLKITS", "/a:/b");
        QCOMPARE(toolSearch(variables).toolkitRoots, QStringList({"/a", "/b"}));
    }

    void newestIsTheDefaultAndEachTellsItsTargets() {
        const QString older = addToolkit("older", "12.9", "sm_50");
        const QString newer = addToolkit("newer", "20.1", "sm_990a");
        files_.writeScript("older/bin/nvdisasm", {});
        files_.writeScript("newer/bin/nvdisasm", {});
        const Toolchain toolchain =
            findToolchain({{older, addToolkit("ancient", "11.8", "sm_35"), newer, newer + "/../newer"}});
        QCOMPARE(toolchain.toolkits.size(), 2);
        QCOMPARE(toolchain.select({}).value().name(), "CUDA 20.1");
        QVERIFY(toolchain.select({})->supports(Architecture::parse("sm_990a").value()));
        QVERIFY(toolchain.select(older).value().architectures == QList<Architecture>({{50}, {90}}));
        QCOMPARE(toolchain.select(older)->newestPtx, Version(8, 8));
        WD_VERIFY_CONTAINS(toolchain.unusable.value(0).message, "too old");
        QCOMPARE(toolchain.nvdisasmFor({50}), older + "/bin/nvdisasm");
        QCOMPARE(toolchain.nvdisasmFor({90}), newer + "/bin/nvdisasm");
    }

    void missingToolkitHasARemedy() {
        Pipeline pipeline;
        for (const QString& root : {QString(), files_.path("empty")}) {
            const Build build = buildAll({{"k.cu", "", false, {}, {.toolkit = root}}}, {{}, pipeline}).first();
            QCOMPARE(build.failure, ErrorKind::Missing);
            WD_VERIFY_CONTAINS(build.diagnostics.first().message, "CUDA toolkit");
            QVERIFY(!build.diagnostics.first().hint.isEmpty());
        }
    }

    void realToolkitListsWhatItsNvccDoes() {
        const QString listed = run({realToolkit().nvcc, {"--list-gpu-code"}}, {}).value().messages();
        QVERIFY(listed.contains("sm_90"));
        for (const QString& name : listed.split('\n', Qt::SkipEmptyParts))
            QVERIFY2(realToolkit().supports(Architecture::parse(name).value()), qPrintable(name));
    }
};

WD_REGISTER_TEST(ToolchainTest)

} // namespace warpdesk::test

#include "toolchain_test.moc"
