#include "core/os/files.h"
#include "tests/cli/program.h"

using namespace warpdesk;
using namespace warpdesk::test;

/// tune, inspect, diff, occupancy and archs.
class CodeCommandsTest : public QObject {
    Q_OBJECT

    const Files files_;
    const QByteArray pair_ = ".version 7.0\n.target sm_75\n.address_size 64\n"
                             ".entry _Z5firstPf(.param .u64 data, .param .align 4 .b8 range[12])\n"
                             ".maxntid 16, 16\n{ ret; }\n"
                             ".entry second()\n{ ret; }\n";
    const QString pairPath_ = files_.write("pair.ptx", pair_);

private Q_SLOTS:
    void tunesOneKernelWithoutAToolkit() {
        const Reply plain = cli({"tune", pairPath_, "--maxnreg", "32", "--kernel", "first"}, withoutToolkit());
        WD_COMPARE_EXIT(plain, 0);
        QCOMPARE(cliJson({"tune", pairPath_, "--maxnreg", "32", "--kernel", "first"})["ptx"], toString(plain.output));

        const Reply listed = cliJson({"inspect", files_.write("tuned.ptx", plain.output)}, withoutToolkit());
        WD_COMPARE_EXIT(listed, 0);
        const QJsonValue module = listed["modules"][0];
        QCOMPARE(module["kind"], "ptx");
        QCOMPARE(module["target"], "sm_75");
        QCOMPARE(module["version"], "7.0");
        QCOMPARE(module["addressSize"], 64);
        const QJsonValue first = module["kernels"][0];
        QCOMPARE(first["demangled"], "first(float*)");
        QCOMPARE(first["params"][1], QJsonObject({{"name", "range"}, {"type", "b8[12]"}, {"size", 12}}));
        QCOMPARE(first["directives"], QJsonObject({{"maxnreg", 32}, {"maxntid", QJsonArray{16, 16, 1}}}));
        QCOMPARE(module["kernels"][1]["directives"], QJsonObject());
    }

    void aConflictWritesNothing() {
        const QStringList loosen{"tune", pairPath_, "--maxntid", "512", "-o", files_.path("out.ptx")};
        const Reply conflict = cliJson(loosen);
        WD_COMPARE_EXIT(conflict, 1);
        QVERIFY(conflict.error()["message"].toString().contains("maxntid"));
        QVERIFY(!QFile::exists(files_.path("out.ptx")));
        QCOMPARE(cli(loosen + QStringList{"--override"}).exitCode, 0);
        QVERIFY(readFile(files_.path("out.ptx"))->contains(".maxntid 512"));

        QCOMPARE(cli({"tune", pairPath_, "--maxnreg", "32", "-o", pairPath_}).exitCode, 2);
        QCOMPARE(*readFile(pairPath_), pair_);
    }

    void inspectsAndDisassemblesABinary() {
        const QString fatbin = files_.path("pair.fatbin");
        QCOMPARE(cli({"compile", pairPath_, "--arch", "80,90", "-o", fatbin}).exitCode, 0);
        const Reply reply = cliJson({"inspect", fatbin, "--arch", "sm_90", "--kernel", "first", "--sass"});
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["modules"].toArray().size(), 1);
        const QJsonValue module = reply["modules"][0];
        QCOMPARE(module["kernels"][0]["params"][1]["size"], 12);
        QVERIFY(module["sass"].toString().contains("EXIT"));
        QVERIFY(!module["sass"].toString().contains("second"));
    }

    void listsLoopsWithTheirLines() {
        const QString path = files_.write("loops.cu", "__global__ void k(float* p, int n) {\n#pragma unroll 1\n"
                                                      "    for (int i = 0; i < n; ++i)\n#pragma unroll 1\n"
                                                      "        for (int j = 0; j < n; ++j)\n"
                                                      "            p[i] += p[n + j];\n}\n");
        const Reply reply = cliJson({"inspect", path, "--arch", "sm_90", "--loops"});
        WD_COMPARE_EXIT(reply, 0);
        const QJsonValue loops = reply["modules"][0]["kernels"][0]["loops"];
        QCOMPARE(loops.toArray().size(), 2);
        QCOMPARE(loops[0]["line"], 3);
        QCOMPARE(loops[0]["depth"], 1);
        QCOMPARE(loops[1]["line"], 5);
        QCOMPARE(loops[1]["depth"], 2);
        QCOMPARE(loops[1]["main"], true);
        QCOMPARE(loops[1]["mix"]["FP32"], 1);
        QVERIFY(loops[0]["instructions"].toInt() > loops[1]["instructions"].toInt());
    }

    void refusesWhatHoldsNoDeviceCode() {
        QCOMPARE(cli({"compile", pairPath_, "-o", files_.path("whole.cubin")}).exitCode, 0);
        for (const QString& path : {files_.write("cut.cubin", readFile(files_.path("whole.cubin"))->left(200)),
                                    files_.write("cut.ptx", pair_.chopped(3)), files_.write("notes.ptx", "Buy milk.\n"),
                                    files_.write("empty.fatbin", {}), cliProgram()}) {
            const Reply reply = cliJson({"inspect", path});
            QVERIFY2(reply.exitCode == 2, path.toUtf8() + reply.shown());
        }
    }

    void ptxUnderAnotherEndingIsToldSo() {
        for (const char* name : {"pair.ptx.txt", "pair.cu", "pair.cl"}) {
            const QString path = files_.write(name, "// Saved by Notepad\r\n" + pair_);
            for (const char* command : {"compile", "inspect"}) {
                const Reply reply = cliJson({command, path});
                WD_COMPARE_EXIT(reply, 2);
                QVERIFY2(reply.shown().contains("the ending .ptx"), reply.shown());
            }
        }
    }

    void diffIgnoresARenameAndShowsAChange() {
        const QByteArray source = "__global__ void scale(float* v) { v[threadIdx.x] *= 3; }\n";
        const QString before = files_.write("before.cu", source);
        const auto diff = [&](const QByteArray& text) {
            return cliJson({"diff", before, files_.write("after.cu", text), "--compiler", "nvrtc"});
        };
        const Reply renamed = diff(QByteArray(source).replace("scale", "triple"));
        WD_COMPARE_EXIT(renamed, 0);
        QCOMPARE(renamed["compared"], "sass");
        QCOMPARE(renamed["changed"], false);

        const Reply changed = diff(QByteArray(source).replace("*=", "+="));
        WD_COMPARE_EXIT(changed, 0);
        const QJsonValue change = changed["kernels"][0]["changes"][0];
        QVERIFY2(change["before"].toString().contains("FMUL") && change["after"].toString().contains("FADD"),
                 changed.shown());
    }

    void diffComparesPtxWithoutAToolkitAndTwoArchitectures() {
        const QString add = jitSample("add.ptx");
        const QString other = files_.write("sub.ptx", readFile(add)->replace("add.u32", "sub.u32"));
        const Reply reply = cli({"diff", add, other}, withoutToolkit());
        WD_COMPARE_EXIT(reply, 0);
        QVERIFY2(reply.output.contains("sub.u32"), reply.shown());
        QCOMPARE(cliJson({"diff", add, add, "--emit", "sass", "--arch", "sm_75,sm_90"})["changed"], true);
    }

    void calculatesOccupancy() {
        const Reply reply = cliJson({"occupancy", "--arch", "sm_90", "--registers", "64", "--block", "16,16"});
        QCOMPARE(reply["blocksPerSm"], 4);
        QCOMPARE(reply["occupancy"], 0.5);
        QCOMPARE(reply["limiters"], QJsonArray{"registers"});
        const Reply shared = cliJson({"occupancy", "--arch", "sm_90", "--registers", "32", "--block", "128", "--shared",
                                      "40000", "--dynamic-shared", "60000"});
        QCOMPARE(shared["blocksPerSm"], 2);
        QCOMPARE(shared["dynamicSharedBytes"], 60000);
        const QStringList plain{"occupancy", "--arch", "sm_90", "--registers", "32", "--block", "128"};
        QVERIFY(cli(plain).output.contains("assumes 0 bytes of dynamic shared memory"));
        QVERIFY(!cli(plain + QStringList{"--dynamic-shared", "1024"}).output.contains("assumes"));
        QCOMPARE(cliJson({"occupancy", "--arch", "90", "--registers", "32", "--block", "65536,65536"})["blocksPerSm"],
                 0);
    }

    void listsArchitectures() {
        const auto find = [](const Reply& reply, const char* name) {
            for (const QJsonValue architecture : reply["architectures"].toArray())
                if (architecture["name"] == name)
                    return architecture;
            return QJsonValue();
        };
        const Reply reply = cliJson({"archs"});
        QCOMPARE(find(reply, "sm_90")["family"], "Hopper");
        QCOMPARE(find(reply, "sm_90")["minPtx"], "7.8");
        QCOMPARE(find(reply, "sm_90")["supported"], true);
        QCOMPARE(find(reply, "sm_10")["supported"], false);
        const Reply bare = cliJson({"archs"}, withoutToolkit());
        WD_COMPARE_EXIT(bare, 0);
        QCOMPARE(find(bare, "sm_90")["supported"], false);
    }
};

WD_REGISTER_TEST(CodeCommandsTest)
#include "code_commands_test.moc"
