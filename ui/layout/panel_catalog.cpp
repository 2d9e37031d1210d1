#include "ui/layout/panel_catalog.h"

#include "ui/build/flags_panel.h"
#include "ui/build/jit_panel.h"
#include "ui/build/log_panel.h"
#include "ui/build/problems_panel.h"
#include "ui/code/diff_panel.h"
#include "ui/code/flow_panel.h"
#include "ui/code/kernel_panel.h"
#include "ui/code/mix_panel.h"
#include "ui/code/ptx_panel.h"
#include "ui/code/sass_panel.h"
#include "ui/debug/debug_panel.h"
#include "ui/debug/debug_ptx_panel.h"
#include "ui/debug/memory_panel.h"
#include "ui/debug/threads_panel.h"
#include "ui/debug/trace_panel.h"
#include "ui/files/files_panel.h"
#include "ui/files/search_panel.h"
#include "ui/machine/devices_panel.h"
#include "ui/machine/load_panel.h"
#include "ui/machine/self_test_panel.h"
#include "ui/run/buffer/buffer_panel.h"
#include "ui/run/launch/launch_panel.h"
#include "ui/run/profile_panel.h"
#include "ui/run/program/output_panel.h"
#include "ui/run/program/program_panel.h"
#include "ui/run/run_panel.h"
#include "ui/tune/access_panel.h"
#include "ui/tune/advice_panel.h"
#include "ui/tune/counters_panel.h"
#include "ui/tune/occupancy_panel.h"
#include "ui/tune/sweep_panel.h"
#include "ui/tune/targets_panel.h"
#include "ui/tune/tuning_panel.h"

#include <QTabBar>

namespace warpdesk {

PanelCatalog::PanelCatalog(Workspace& workspace)
    : sideBar(new PanelGroup("sideBar")), drawer(new PanelGroup("drawer")) {
    const auto addGroup = [this](Task task, const char* name, QSize wanted = {1, 1}) -> PanelGroup& {
        return *entries.emplace_back(Entry{new PanelGroup(name), task, wanted}).group;
    };

    PanelGroup& code = addGroup(Task::Code, "codeGroup");
    Panel* ptx = code.add("ptx", "PTX", new PtxPanel(workspace), {460, 45});
    Panel* sass = code.add("sass", "SASS", new SassPanel(workspace), {540, 55});
    entries.last().firstTab = code.tabs().count();
    code.addTab("Both", {ptx, sass});
    code.addTab("Flow", {sass, code.addPanel("flow", "Flow", new FlowPanel(workspace), {300, 85})});
    code.add("mix", "Mix", new MixPanel(workspace));
    code.add("diff", "Diff", new DiffPanel(workspace));
    code.add("kernel", "Kernel", new KernelPanel(workspace));

    PanelGroup& launch = addGroup(Task::Run, "launchGroup", {320, 48});
    launch.add("launch", "Launch", new LaunchPanel(workspace));
    launch.add("program", "Program", new ProgramPanel(workspace));
    PanelGroup& results = addGroup(Task::Run, "resultGroup", {520, 52});
    results.add("run", "Result", new RunPanel(workspace));
    results.add("buffer", "Buffer", new BufferPanel(workspace));
    results.add("output", "Output", new OutputPanel(workspace));

    addGroup(Task::Debug, "debugGroup", {420, 52}).add("debug", "Variables", new DebugPanel(workspace));
    PanelGroup& stop = addGroup(Task::Debug, "stopGroup", {420, 48});
    stop.add("trace", "Trace", new TracePanel(workspace));
    stop.add("threads", "Threads", new ThreadsPanel(workspace));
    stop.add("memory", "Memory", new MemoryPanel(workspace));
    stop.add("debugPtx", "Debug PTX", new DebugPtxPanel(workspace));

    PanelGroup& tune = addGroup(Task::Tune, "tuneGroup");
    tune.addTab("Occupancy", {tune.addPanel("occupancy", "Occupancy", new OccupancyPanel(workspace), {290, 55}),
                              tune.addPanel("tuning", "Tuning", new TuningPanel(workspace), {230, 45})});
    tune.add("advice", "Advice", new AdvicePanel(workspace));
    tune.addTab("Profile", {tune.addPanel("profile", "Profile", new ProfilePanel(workspace), {620, 40}),
                            tune.addPanel("accesses", "Accesses", new AccessPanel(workspace), {520, 60})});
    tune.add("counters", "Counters", new CountersPanel(workspace));
    tune.add("sweep", "Sweep", new SweepPanel(workspace));
    tune.add("targets", "Targets", new TargetsPanel(workspace));

    PanelGroup& gpus = addGroup(Task::Gpus, "gpusGroup");
    gpus.add("devices", "Devices", new DevicesPanel(workspace));
    gpus.add("load", "Will It Load?", new LoadPanel(workspace));
    gpus.add("selfTest", "Self-Test", new SelfTestPanel(workspace));

    drawer->add("problems", "Problems", new ProblemsPanel(workspace));
    drawer->add("log", "Log", new LogPanel(workspace));
    drawer->add("jit", "JIT", new JitPanel(workspace));
    drawer->add("flags", "Flags", new FlagsPanel(workspace));
    drawer->add("search", "Search", new SearchPanel(workspace));
    // Its tabs are the buttons of the status bar.
    drawer->tabs().hide();
    sideBar->add("files", "Files", new FilesPanel(workspace));
    entries += {{drawer}, {sideBar}};
}

} // namespace warpdesk
