#include "core/ptx/body.h"
#include "core/ptx/source_map.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class ModuleTest : public QObject {
    Q_OBJECT

    const ptx::Module module_ = ptx::parse(readFile(sourcePath("tests/data/odd-syntax.ptx")).value());

private Q_SLOTS:
    void header() {
        QCOMPARE(module_.header.version, Version(8, 0));
        QCOMPARE(module_.header.target, Architecture::parse("sm_90a"));
        QCOMPARE(module_.header.addressSize, 64);
        QCOMPARE(module_.path(module_.files.at(0)), "/a b/é.cu");
        QVERIFY(!module_.endsInsideBlock);
        QVERIFY(ptx::parse(module_.text.chopped(2)).endsInsideBlock);
    }

    void stringsHoldAnyBytes() {
        const QByteArray bytes = "a\"\\101\n\xFF";
        QCOMPARE(ptx::escapeString(bytes), "a\\042\\134101\\012\\377");
        QCOMPARE(ptx::unescapeString(ptx::escapeString(bytes).toStdString()), bytes);
        QCOMPARE(ptx::unescapeString("c:\\\\101\\x\\12"), "c:\\101\\x\\12");
    }

    void functionsAndVariables() {
        QCOMPARE(module_.functions.size(), 4U);
        QCOMPARE(module_.entryNames(), QStringList({"bare", "k"}));
        const ptx::Function& entry = module_.functions.back();
        QCOMPARE(entry.line, 13);
        QCOMPARE(ptx::parametersOf(module_, entry), QList<Parameter>({{"p", "u64", 8}, {"s", "b8[24]", 24}}));
        QCOMPARE(toString(ptx::ownTuning(module_, entry)), ".maxnreg 40 .maxntid 16,16");
        QCOMPARE(module_.variables.size(), 2U);
        QCOMPARE(module_.variables[0].bytes(), 8);
        QCOMPARE(module_.string(module_.variables[0].initializer), "{1, 2}");
        QVERIFY(module_.variables[1].isExtern() && module_.variables[1].space == ptx::Space::Shared);
    }

    void instructions() {
        QStringList found;
        ptx::forEachStatement(module_, module_.functions.back(), [&](const ptx::Statement& statement) {
            if (statement.kind != ptx::Statement::Kind::Instruction)
                return;
            QStringList parts{toString(statement.line), module_.string(statement.guard),
                              module_.string(statement.name)};
            for (const ptx::Span operand : statement.operands)
                parts.append(module_.string(operand));
            found.append(parts.join('|'));
        });
        QCOMPARE(found, QStringList({"20|%p1|bra|top", "22||ld.global.L1::no_allocate.v2.b32|{%r0, %r1}|[%rd1+8]"}));
    }

    void sourceLines() {
        const ptx::SourceMap map(module_);
        const SourceLine call{"/a b/é.cu", 7};
        QCOMPARE(map.originOf(22), QList<SourceLine>({{"h.cuh", 9}, call}));
        QCOMPARE(map.ptxLinesOf({"h.cuh", 9}), QList{22});
        QVERIFY(map.originOf(5).isEmpty());
    }

    void inliningHasAnyDepth() {
        constexpr int depth = 100'000;
        QByteArray text = ".file 1 \"k.cu\"\n.entry k() {\n.loc 1 1 0\n";
        for (int line = 2; line <= depth; ++line)
            text += fill(".loc 1 %1 0, inlined_at 1 %2 0 ret;\n", line, line - 1).toUtf8();
        const ptx::SourceMap map(ptx::parse(text + '}'));
        QCOMPARE(map.originOf(depth + 2).size(), depth);
        QVERIFY(map.hasCodeFor({"k.cu", depth}) && !map.hasCodeFor({"k.cu", depth + 1}));
    }

    /// WARPDESK_TEST_LIBRARY names another library of the toolkit to read, such as "cublas".
    void ptxOfALibrary() {
        Toolkit toolkit = realToolkit();
        // packaging/setup puts cuRAND into a folder of its own when the toolkit has none.
        for (const QString& root : toolSearch(QProcessEnvironment::systemEnvironment()).toolkitRoots)
            toolkit.libraryFolders.append(root + "/lib");
        const QString library = toolkit.findLibrary(qEnvironmentVariable("WARPDESK_TEST_LIBRARY", "curand"));
        const QString cuobjdump = realTools().toolchain.cuobjdump;
        if (library.isEmpty() || cuobjdump.isEmpty())
            QSKIP("This needs cuobjdump and cuRAND. packaging/test installs them.");
        const Files files;
        QCOMPARE(run({cuobjdump, {"-xptx", "all", library}, files.path()}, {}).value().exitCode, 0);
        const QStringList names = QDir(files.path()).entryList({"*.ptx"});
        qsizetype entries = 0;
        for (const QString& name : names) {
            const ptx::Module module = ptx::parse(readFile(files.path(name)).value());
            QVERIFY2(module.header.target && !module.endsInsideBlock, qPrintable(name));
            const auto found = std::ranges::count(module.functions, true, &ptx::Function::isEntry);
            QCOMPARE(found, module.text.count(".entry "));
            entries += found;
        }
        qInfo("%lld entries in %lld files", entries, names.size());
        QVERIFY(entries > 0);
    }
};

WD_REGISTER_TEST(ModuleTest)

} // namespace warpdesk::test

#include "module_test.moc"
