#pragma once

#include <array>

namespace warpdesk {

/// What the user is doing. Each task has its own panels beside the editor.
enum class Task { Code, Run, Debug, Tune, Gpus };

struct TaskFacts {
    Task task;
    const char* title; ///< Also its name in the stored layout.
    const char* icon;
    const char* help;
};

constexpr std::array<TaskFacts, 5> allTasks{{
    {Task::Code, "Code", "code", "PTX, machine code, the instruction mix and the diff"},
    {Task::Run, "Run", "launch", "The launch or the program, with its verdict, buffers and output"},
    {Task::Debug, "Debug", "debug", "Finding a fault"},
    {Task::Tune, "Tune", "tune", "Occupancy, advice, profiles, counters, sweeps and targets"},
    {Task::Gpus, "GPUs", "gpu", "Devices and drivers, remotes, what loads where, and the self-test"},
}};

} // namespace warpdesk
