#include "tests/ui/window_fixture.h"
#include "ui/files/search_panel.h"
#include "ui/machine/self_test_panel.h"
#include "ui/widgets/panel.h"
#include "ui/workspace/launches.h"

namespace warpdesk::test {

/// Visits every panel. With WARPDESK_SCREENSHOTS set, this is what makes the pictures to look at.
class PanelTourTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anEmptyPanelSaysWhatWouldFillIt() {
        WindowFixture ui;
        QVERIFY(ui.waitUntilIdle());
        for (Panel* panel : ui.desk().panels()) {
            panel->reveal();
            WindowFixture::settle();
            const bool needsNoFile = panel->objectName() == "devices" || panel->objectName() == "occupancy";
            QVERIFY2(needsNoFile || !panel->message().isEmpty(), qPrintable(panel->objectName()));
        }
        ui.screenshot("empty");
    }

    void aBuildFillsThePanelsWithinTheScreen() {
        WindowFixture ui;
        const auto light = qScopeGuard([] { applyTheme(false); });
        QVERIFY(ui.open(ui.files.write("spills.cu", readResource(":/examples/spills.cu"))));
        ui.window.openPath(ui.files.path());
        ui.panel<SearchPanel>().start("v[i]");
        ui.trigger("Pin as Baseline");
        ui.retype("0.5f * (v[i] + v[(i + 1) % N])", "0.5f * v[i] + v[(i + 1) % N]");
        ui.workspace.builder.changeOptions([](BuildOptions& options) { options.architectures = {{90}, {120}}; });
        ui.trigger("Run the Self-Test");
        QVERIFY(ui.waitUntilIdle());
        QTRY_VERIFY_WITH_TIMEOUT(!ui.panel<SelfTestPanel>().isRunning(), 120'000);
        ui.workspace.launches->changeSpec([](LaunchSpec& launch) {
            launch = {.kernel = launch.kernel, .size = Dim3{1024}, .arguments = {"f32[1024,72]=random:1", "2"}};
        });
        ui.trigger("Run");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(ui.editor().findFirst("0.5f", false, true, false, false, true, 0, 0));

        for (const QSize size : {QSize(1366, 768), QSize(1920, 1080)}) {
            for (const bool isDark : {false, true}) {
                applyTheme(isDark);
                ui.window.resize(size);
                ui.trigger("Reset Layout");
                for (Panel* panel : ui.desk().panels()) {
                    panel->reveal();
                    QTRY_VERIFY2(QStringList({"jit", "debug", "trace", "threads", "memory", "debugPtx", "program",
                                              "output", "counters"})
                                         .contains(panel->objectName()) ||
                                     panel->message().isEmpty(),
                                 qPrintable(panel->objectName()));
                    QCOMPARE(ui.window.size(), size);
                    ui.screenshot(fill("%1-%2-%3", size.width(), isDark ? "dark" : "light", panel->objectName()));
                }
            }
        }
    }
};

WD_REGISTER_TEST(PanelTourTest)

} // namespace warpdesk::test

#include "panel_tour_test.moc"
