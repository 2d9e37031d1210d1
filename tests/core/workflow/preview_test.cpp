#include "core/base/demangle.h"
#include "core/compile/device_code.h"
#include "core/workflow/preview.h"
#include "tests/support/builds.h"

#include <random>

namespace warpdesk::test {

/// Previews of files with host code.
class PreviewTest : public QObject {
    Q_OBJECT

    static PreparedRequest prepared(const QString& path, const QByteArray& text) {
        return prepare({path, text, false, {}, {.architectures = {{90}}}}, realTools());
    }

    Build previewOf(const QString& path, const QByteArray& text) {
        return buildPreview(prepared(path, text), {realTools(), pipeline_});
    }

    Build settle(const QString& path, const QByteArray& text) {
        Build last;
        buildLive(prepared(path, text), {realTools(), pipeline_}, [&](qsizetype, const Build& build) { last = build; });
        return last;
    }

    static QString kernelsOf(const Build& build) {
        QStringList names;
        for (const Kernel& kernel : build.kernels)
            names.append(plainName(kernel.name));
        names.sort();
        return names.join("; ");
    }

    static QString noteOf(const Build& build) { return withCode(build.diagnostics, "partial-preview").message; }

    Pipeline pipeline_;

private Q_SLOTS:
    void hostCodeOfEveryKindIsLeftOut() {
        const QString path = sourcePath("tests/data/host_code.cu");
        const QByteArray text = readFile(path).value();
        for (const QByteArray& saved : {text, QByteArray(text).replace("\n", "\r\n")}) {
            const Build preview = previewOf(path, saved);
            WD_VERIFY_BUILT(preview);
            QCOMPARE(kernelsOf(preview), "byMacro; inner::scale; tiled<float, 16>; tiled<unsigned int, 8>; unmangled");
            QVERIFY2(preview.diagnostics.isEmpty(), describe(preview.diagnostics));
            WD_VERIFY_CONTAINS(preview.translatedBy, "without host code");
            QCOMPARE(preview.sources, QStringList{path});
            const qsizetype line = text.first(text.indexOf("*out = __LINE__")).count('\n') + 1;
            WD_VERIFY_CONTAINS(preview.ptx(), fill(".loc\t1 %1 ", line).toUtf8());
        }
        const Build whole = settle(path, text);
        QCOMPARE(whole.compiler, Compiler::Nvcc);
        QCOMPARE(kernelsOf(whole), kernelsOf(previewOf(path, text)));
    }

    void instancesThatNoSpellingShowsComeFromNvcc() {
        const QByteArray text = "template <typename T> __global__ void hidden(T* p) { *p = 1; }\n"
                                "template <typename T> __global__ void unused(T* p) {}\n"
                                "int main() { hidden<<<1, 1>>>((double*)0); }\n";
        QVERIFY(!previewOf("/hidden.cu", text).ok());
        const Build first = previewOf("/hidden.cu", text + "__global__ void plain() {}");
        QCOMPARE(kernelsOf(first), "plain");
        QCOMPARE(noteOf(first), "This preview leaves out the host code, and so may lack instances of hidden.");

        WD_VERIFY_BUILT(settle("/hidden.cu", text));
        const Build edited = previewOf("/hidden.cu", QByteArray(text).replace("= 1", "= 2"));
        QCOMPARE(kernelsOf(edited), "hidden<double>");
        WD_VERIFY_CONTAINS(edited.ptx(), "4611686018427387904");
        WD_VERIFY_CONTAINS(noteOf(edited), "instances of hidden");
    }

    void noKernelLacksSilently_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("named");
        const QByteArray kernel = "template <int N> __global__ void k() {}\nconstexpr int n = 1;\n";
        QTest::newRow("host macro") << QByteArray("#include <cstdio>\n#ifdef EOF\n__global__ void gated() {}\n#endif\n")
                                    << "gated";
        QTest::newRow("library") << QByteArray("void f(int* p) { thrust::sort(thrust::device, p, p + 9); }")
                                 << "thrust";
        QTest::newRow("local constant") << kernel + "void f() { constexpr int m = 2; k<m><<<1, 1>>>(); }" << "of k";
        QTest::newRow("shadowed constant") << kernel + "void f() { constexpr int n = 2; k<n><<<1, 1>>>(); }" << "of k";
        QTest::newRow("wrapper") << kernel + "template <int n> void f() { k<n><<<1, 1>>>(); }" << "of k";
        QTest::newRow("method") << kernel + "struct S { template <int n> void f() { k<n><<<1, 1>>>(); } };" << "of k";
        QTest::newRow("macro") << kernel + "#define GO(n) k<n><<<1, 1>>>()\nvoid f() { GO(4); }" << "of k";
        QTest::newRow("address") << kernel + "auto address = k<4>;\nvoid f() {}" << "of k";
    }
    void noKernelLacksSilently() {
        QFETCH(QByteArray, text);
        QFETCH(QString, named);
        const Build preview = previewOf("/lacks.cu", "__global__ void shown() {}\n" + text);
        WD_VERIFY_BUILT(preview);
        WD_VERIFY_CONTAINS(noteOf(preview), named);
    }

    void deviceOnlyFileIsLeftAsItIs() {
        for (const char* name : {"saxpy.cu", "sgemm.cu", "block_sum.cu"})
            QVERIFY2(!deviceCodeOf(prepared(name, readFile(samplePath(name)).value()).source, {}, {}), name);
    }

    void theOutlineBoundsLengthAndNesting() {
        const QByteArray rows = QByteArray("ROW(1)\n").repeated(1024);
        QCOMPARE(outlineOf(rows).declarations.size(), 2U);

        constexpr int depth = 20'000;
        const QByteArray nested = QByteArray("struct S {").repeated(depth) + QByteArray("};").repeated(depth);
        const SourceOutline outline = outlineOf(nested);
        int levels = 0;
        for (const auto* type = &outline.declarations.at(0); !type->members.empty(); type = &type->members.front())
            ++levels;
        QCOMPARE(levels, 16);
    }

    void halfTypedTextOnlyEverLosesCharactersToSpaces() {
        const QByteArray original = readFile(sourcePath("tests/data/host_code.cu")).value();
        std::mt19937 random(1);
        const auto anywhere = [&](const QByteArray& text) {
            return static_cast<qsizetype>(random()) % (text.size() + 1);
        };
        for (int round = 0; round < 1000; ++round) {
            QByteArray text = original;
            text.remove(anywhere(text), anywhere(text) % 40);
            text.insert(anywhere(text), "{}()<>\"'#\\;R"[random() % 12]);
            text.truncate(round % 2 == 0 ? anywhere(text) : text.size());
            if (const auto code = deviceCodeOf({{{"k.cu", "k.cu", text}}}, {}, {}))
                QVERIFY(std::ranges::equal(text, code->source.files[0].text, [](char before, char after) {
                    return after == before || (after == ' ' && before != '\n');
                }));
        }
    }
};

WD_REGISTER_TEST(PreviewTest)

} // namespace warpdesk::test

#include "preview_test.moc"
