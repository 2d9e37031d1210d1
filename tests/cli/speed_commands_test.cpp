#include "tests/cli/program.h"
#include "tests/support/builds.h"
#include "tests/support/recorded_ncu.h"

namespace warpdesk::test {

/// Counters, advice, pictures and sweeps of templates, as a script asks for them.
class SpeedCommandsTest : public QObject {
    Q_OBJECT

    static QStringList conflicts(const QStringList& more) {
        return QStringList{"run",
                           sourcePath("tests/data/advice/kernels.cu"),
                           "-DFOLLOWED=0",
                           "--kernel",
                           "conflicts",
                           "--grid",
                           "1",
                           "--block",
                           "32,8",
                           "--arg",
                           "32",
                           "--arg",
                           "f32[1024]=iota",
                           "--arg",
                           "f32[1024]",
                           "--no-timing"} +
               more;
    }

private Q_SLOTS:
    void aProfiledRunsReportOpensAgain() {
        const RecordedNcu ncu;
        ncu.measure("conflicts");
        const Files files;
        const Reply ran = cliJson(conflicts({"--counters", "--report", files.path("r.ncu-rep")}), withDouble());
        WD_COMPARE_EXIT(ran, 0);
        QVERIFY(ran["counters"][0]["figures"]["seconds"].toDouble() > 0);
        const Reply opened = cliJson({"inspect", files.path("r.ncu-rep")});
        WD_COMPARE_EXIT(opened, 0);
        QCOMPARE(opened["counters"][0]["stalls"], ran["counters"][0]["stalls"]);
        QCOMPARE(opened["counters"][0]["demangled"].toString(), "conflicts(int, float const*, float*)");
        WD_COMPARE_EXIT(cli({"inspect", files.path("r.ncu-rep"), "--kernel", "other"}), 2);
        WD_COMPARE_EXIT(cli({"inspect", files.path("none.ncu-rep")}), 2);
    }

    void withoutAGpuTheEmulatorsCountsAreOffered() {
        const Reply refused = cliJson(conflicts({"--counters"}));
        WD_COMPARE_EXIT(refused, 3);
        WD_VERIFY_CONTAINS(refused.error()["hint"].toString(), "--profile");
        const Reply counted = cliJson(conflicts({"--profile", "--advice"}));
        WD_COMPARE_EXIT(counted, 0);
        QCOMPARE(counted["accesses"][0]["summary"].toString(), "32-way conflict");
        QCOMPARE(counted["accesses"][0]["padding"]["addedBytes"].toInt(), 4);
        QCOMPARE(counted["advice"][0]["line"], counted["accesses"][0]["line"]);
    }

    void aTemplateIsSweptOnACapturedLaunch() {
        const Files files;
        const QString source = files.write("p.cu", R"(
            template <int PER> __global__ void twice(const int* in, int* out) {
                static_assert(PER != 3);
                for (int i = 0; i < (PER == 8 ? 7 : PER); ++i) {
                    const int at = (blockIdx.x * PER + i) * blockDim.x + threadIdx.x;
                    out[at] = 2 * in[at] + 1;
                }
            }
            int main() {
                int* data;
                cudaMalloc(&data, 2048);
                cudaMemset(data, 1, 2048);
                twice<2><<<4, 32>>>(data, data + 256);
                cudaFree(data);
            })");
        const Reply program = cliJson({"exec", source, "--capture", files.path("captures")});
        WD_COMPARE_EXIT(program, 0);
        const Reply swept = cliJson({"sweep", source, "--launch", program["launches"][0]["capture"].toString(),
                                     "--vary", "PER=1,3,4,8", "--grid", "8/PER"});
        WD_COMPARE_EXIT(swept, 0);
        QStringList statuses;
        for (const auto& trial : swept["trials"].toArray())
            statuses.append(trial.toObject()["status"].toString());
        QCOMPARE(statuses, QStringList({"ran", "ran", "wrong-output"}));
        QCOMPARE(swept["leftOut"][0]["values"]["PER"].toString(), "3");
    }

    void aProjectKeepsConditionsAndBudget() {
        const Files files;
        files.write("k.cu", "template <int A, int B> __global__ void k(int* p) { *p = A + B; }");
        const Reply swept = cliJson(
            {"sweep", files.write("k.warpdesk", R"({"format": 1, "source": "k.cu", "build": {"instantiate": ["k<1,1>"]},
            "sweeps": {"k": [{"name": "A", "values": ["1", "2", "3"]}, {"name": "B", "values": ["1", "2", "3"]}]},
            "sweepLimits": {"k": {"where": ["A<=B"], "budget": 2}}})")});
        WD_COMPARE_EXIT(swept, 0);
        QCOMPARE(swept["variants"].toInt(), 6);
        QCOMPARE(swept["trials"].toArray().size(), 2);
    }
};

WD_REGISTER_TEST(SpeedCommandsTest)

} // namespace warpdesk::test

#include "speed_commands_test.moc"
