#include "tests/ui/window_fixture.h"
#include "ui/shell/editor_area.h"
#include "ui/workspace/launches.h"

namespace warpdesk::test {

class SharedLaunchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLaunchThatNamesNoKernelServesEachAndIsCopiedWhenChanged() {
        WindowFixture ui;
        QVERIFY(ui.open(ui.files.write("k.cu", "__global__ void first() {}\n__global__ void second() {}\n")));
        const LaunchSpec shared{.size = Dim3{77}};
        const QList<SweepAxis> axes{{"block", {"32", "64"}}};
        Document& document = ui.editor().document();
        document.changePlans([&](LaunchPlans& plans) { plans = {{shared}, {{"", {axes}}}}; });

        Launches& launches = *ui.workspace.launches;
        const QString kernel = launches.spec().kernel;
        QVERIFY(kernel == "first" || kernel == "second");
        QVERIFY(launches.spec().size == shared.size);
        QVERIFY(launches.sweepPlan().axes == axes);

        launches.changeSpec([](LaunchSpec& launch) { launch.size = Dim3{5}; });
        QVERIFY(document.plans().launches == QList<LaunchSpec>({shared, {.kernel = kernel, .size = Dim3{5}}}));
        QVERIFY(launches.sweepPlan().axes == axes);
        launches.resetSpec();
        QVERIFY(launches.spec().size == shared.size);
    }
};

WD_REGISTER_TEST(SharedLaunchTest)

} // namespace warpdesk::test

#include "shared_launch_test.moc"
