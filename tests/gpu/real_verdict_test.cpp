#include "core/compile/fatbin.h"
#include "core/inspect/binary.h"
#include "tests/gpu/real_gpu.h"
#include "tests/gpu/recorder.h"

#include <QJsonArray>

using namespace warpdesk;
using namespace warpdesk::test;

class RealVerdictTest : public QObject {
    Q_OBJECT

    static QByteArray ptxFor(const QString& target, const QString& version, const QString& addressSize = "64") {
        return fill(".version %1\n.target %2\n%3\n.entry k { ret; }\n", version, target,
                    addressSize.isEmpty() ? addressSize : ".address_size " + addressSize)
            .toUtf8();
    }

    static FatbinPart partFor(Architecture target, const Toolkit& toolkit) {
        const QByteArray ptx = ptxFor(toString(target), toString(*toolkit.newestPtx));
        Log log;
        return {target, ptx, assembleWithPtxas(ptx, target, {}, toolkit, {}, log).value_or(Assembly()).cubin};
    }

    static void addRow(const QString& name, const QByteArray& bytes) { QTest::newRow(qPrintable(name)) << bytes; }

    static void addFatbins(const Toolkit& toolkit) {
        const auto cubin = [&](Architecture target) { return FatbinPart{target, {}, partFor(target, toolkit).cubin}; };
        const auto add = [&](const char* name, const QList<FatbinPart>& parts) {
            addRow(fill("fatbin of %1", name), packFatbin(parts, toolkit, {}).value_or(QByteArray()));
        };
        const Architecture own = realGpu().architecture;
        const Architecture newest = toolkit.architectures.last().baseline();
        add("old and new cubins", {cubin({75}), cubin(newest)});
        add("old cubin and PTX", {partFor({75}, toolkit)});
        add("new cubin and PTX", {partFor(newest, toolkit)});
        add("old and own cubins", {cubin({75}), cubin(own)});
        add("old PTX and own cubin", {partFor({75}, toolkit), cubin(own)});
    }

private Q_SLOTS:
    void initTestCase() { WD_REQUIRE_GPU(); }

    void agreesWithTheDriver_data() {
        QTest::addColumn<QByteArray>("bytes");
        for (const char* target : {"sm_50", "sm_75", "sm_89", "sm_90", "sm_90a", "sm_100", "sm_100f", "sm_120a"})
            for (const char* version : {"6.3", "7.8", "7.9", "8.0", "8.8", "9.0", "9.1"})
                addRow(fill("PTX %1 %2", version, target), ptxFor(target, version));
        addRow("PTX 1.4 sm_13", ptxFor("sm_13", "1.4", {}));
        addRow("PTX 2.3 sm_20", ptxFor("sm_20", "2.3"));
        addRow("PTX without an address size", ptxFor("sm_75", "7.0", {}));
        addRow("32-bit PTX", ptxFor("sm_75", "7.0", "32"));
        addRow("non-ASCII PTX", "// caf\xC3\xA9\n" + ptxFor("sm_75", "7.0"));
        for (const Toolkit& toolkit : realTools().toolchain.toolkits)
            for (const Architecture target : toolkit.architectures)
                addRow(fill("cubin %1 %2", toolkit.name(), target), partFor(target, toolkit).cubin);
        addFatbins(realToolkit());
    }

    void agreesWithTheDriver() {
        QFETCH(QByteArray, bytes);
        QVERIFY(!bytes.isEmpty());
        const Files files;
        const QString path = files.write("image", bytes);
        QList<Image> images;
        if (isDeviceBinary(path)) {
            const auto listed = listImages(path, realTools().toolchain.cuobjdump, {});
            QVERIFY2(listed, qPrintable(listed ? QString() : listed.error().message));
            for (const BinaryImage& image : *listed)
                images.append(image.image);
        } else {
            images.append(imageOf(ptx::parse(bytes)));
        }

        const Assembly loaded = loadOnGpu(bytes);
        // Only PTX is compiled, and so has a log.
        const QString via = !loaded.ok ? "" : loaded.jit->infoLog.contains("Compiling entry") ? "ptx" : "cubin";
        QJsonArray described;
        for (const Image& image : std::as_const(images))
            described.append(fill("%1 %2 %3 %4", image.kind, image.target.value_or(Architecture()),
                                  image.version.value_or(Version()), image.addressSize));
        if (images.first().defect.isEmpty())
            record("verdicts", QTest::currentDataTag(),
                   QJsonObject{{"images", described}, {"result", loaded.jit->codeName}, {"via", via}});

        const LoadVerdict verdict = judgeLoad(images, realGpu().architecture, *realDriver().version);
        QVERIFY2((verdict.via ? toString(verdict.via->kind) : "") == via,
                 qPrintable(fill("%1 The driver: %2 %3", verdict.reason, loaded.jit->codeName, loaded.jit->errorLog)));
    }
};

WD_REGISTER_TEST(RealVerdictTest)
#include "real_verdict_test.moc"
