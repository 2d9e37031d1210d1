#include "tests/support/builds.h"

#include <QDir>

namespace warpdesk::test {

/// The pipeline's two steps against nvcc's own single one.
class FiguresTest : public QObject {
    Q_OBJECT

    /// Reads nvcc's output without the parser that is under test.
    static QStringList figuresIn(const QString& output) {
        const QRegularExpression entry(
            R"(Compiling entry function '(\w+)'.*\n.*\n\s*(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads\n.*Used (\d+) registers(?:.* (\d+) bytes smem)?)");
        QStringList figures;
        for (const auto& match : entry.globalMatch(output))
            figures.append(match.capturedTexts().mid(1, 5).join(' ') + fill(" %1", match.captured(6).toInt()));
        figures.sort();
        return figures;
    }

private Q_SLOTS:
    void equalThoseOfNvcc_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QStringList>("flags");
        for (const char* folder : {"tests/data/samples", "resources/examples"}) {
            const QFileInfoList files = QDir(sourcePath(folder)).entryInfoList({"*.cu"});
            QVERIFY2(!files.isEmpty(), folder);
            for (const QFileInfo& file : files)
                QTest::addRow("%s/%s", folder, qPrintable(file.fileName())) << file.filePath() << QStringList();
        }
        for (const char* flag : {"-maxrregcount=32", "-G", "--fmad=false", "-rdc=true"})
            QTest::newRow(flag) << samplePath("sgemm.cu") << QStringList{flag};
    }
    void equalThoseOfNvcc() {
        QFETCH(QString, path);
        QFETCH(QStringList, flags);
        const Files files;
        const QStringList arguments{"-cubin", "-arch=sm_90a", "-Xptxas", "-v", path, "-o", files.path("k.cubin")};
        const QStringList expected = figuresIn(run({realToolkit().nvcc, arguments + flags}, {}).value().messages());
        QVERIFY(!expected.isEmpty());

        const Build build = buildFile(
            path, {.architectures = {Architecture::parse("sm_90a").value()}, .compile = {.extraFlags = flags}});
        WD_VERIFY_BUILT(build);
        QStringList found;
        for (const Kernel& kernel : build.kernels) {
            const Resources used = kernel.resources.value();
            found.append(fill("%1 %2 %3 %4 %5 %6", kernel.name, used.stackBytes, used.spillStores, used.spillLoads,
                              used.registers, used.sharedBytes));
        }
        found.sort();
        QCOMPARE(found, expected);
    }
};

WD_REGISTER_TEST(FiguresTest)

} // namespace warpdesk::test

#include "figures_test.moc"
