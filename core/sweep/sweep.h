#pragma once

#include "core/run/run.h"

#include <QJsonObject>

namespace warpdesk {

struct SweepRequest {
    RunRequest run;
    SweepPlan plan;
    bool launches = true;      ///< Otherwise the variants are only compiled.
    QStringList templateNames; ///< The lets that stand in template arguments; the sweep works these out.
};

struct Trial {
    enum class Status { Waiting, Compiled, Ran, Failed, WrongOutput, LeftOut };

    QStringList values; ///< One for each axis.
    Status status = Status::Waiting;
    QString problem;
    std::optional<Resources> resources;
    std::optional<double> occupancy;
    std::optional<Timing> timing;
    QString ranOn;                ///< "cuda:0 on gpubox".
    std::optional<Dim3> block;    ///< What the occupancy is for.
    std::optional<Error> failure; ///< `problem`, with its kind and remedy.
    QString kernel;               ///< The plain name of the one that was built.

    [[nodiscard]] bool ok() const { return status == Status::Compiled || status == Status::Ran; }
};

struct Sweep {
    QList<SweepAxis> axes;
    QList<Trial> trials;           ///< The last axis varies fastest; a search has them as it tries them.
    std::optional<Trial> baseline; ///< The launch with nothing varied, whose output the others must give.
    std::optional<qsizetype> best; ///< The fastest trial that was timed and gave the right output.
    Diagnostics diagnostics;
    std::optional<ErrorKind> failure; ///< After a stop, what was done is kept.
    Log log;
    QList<Trial> leftOut;      ///< The instances that a static_assert refuses. They leave `trials` when the sweep ends.
    qsizetype variants = 0;    ///< That meet the conditions.
    qsizetype planned = 0;     ///< Fewer, if the sweep searches.
    QStringList templateNames; ///< As in the request.
};

constexpr qsizetype maxSweepVariants = 4096;
/// Before conditions or a budget thin them out.
constexpr qsizetype maxSweepCombinations = 100'000;

/// Checks the values against the name. "none" is a value for maxnreg and minnctapersm.
[[nodiscard]] Result<> checkAxis(const SweepAxis& axis);
/// What can be varied besides macros.
[[nodiscard]] QStringList builtInAxes();
[[nodiscard]] bool variesMacro(const SweepAxis& axis);
/// Checks each axis, and the product against the limit.
[[nodiscard]] Result<qsizetype> countCombinations(const SweepPlan& plan);
/// At commas; a value may hold commas inside brackets, as in "pair<int,int>", and may hold "<" alone, as in "1<<4".
[[nodiscard]] QStringList splitAxisValues(const QString& text);
/// Reads "NAME=V1,V2…", and checks the values against the name.
[[nodiscard]] Result<SweepAxis> parseAxis(const QString& text);

/// Compiles the variants across the cores, and times them one at a time on each context's device. There is at least one
/// context. `onChange` sees the sweep after each trial; calls never overlap, but come from any thread.
[[nodiscard]] Sweep runSweep(const SweepRequest& request, const QList<BuildContext>& contexts,
                             const std::function<void(const Sweep&)>& onChange = {});

/// Makes a trial's values the options and the launch.
void applyTrial(const QList<SweepAxis>& axes, const QStringList& values, BuildOptions& options, LaunchSpec& launch);

/// The same for a trial of that sweep. An instance of a template takes the place of the launch's among the options.
void applyTrial(const Sweep& sweep, const Trial& trial, BuildOptions& options, LaunchSpec& launch);

/// "waiting", "compiled", "ran", "failed", "wrong-output" or "left-out".
[[nodiscard]] QString toString(Trial::Status status);
/// "WORK=8 DEPTH=16".
[[nodiscard]] QString labelOf(const QList<SweepAxis>& axes, const Trial& trial);
/// What trials are ranked by: seconds, or seconds per operation where the work is given. Nothing unless it was timed
/// and right.
[[nodiscard]] std::optional<double> costOf(const Trial& trial);
/// Over the baseline; nothing unless both were timed and right.
[[nodiscard]] std::optional<double> speedUpOf(const Sweep& sweep, const Trial& trial);
/// A sentence with the values, time and speed-up of the best trial, which the sweep must have.
[[nodiscard]] QString bestTrialLine(const Sweep& sweep);
/// What a search tried, and what was left out. Empty if that was all and nothing.
[[nodiscard]] QString extentLine(const Sweep& sweep);

/// One row for each trial. No cell can become a formula.
[[nodiscard]] QByteArray toCsv(const Sweep& sweep);
/// As `sweep --json` prints it.
[[nodiscard]] QJsonObject toJson(const Sweep& sweep);

} // namespace warpdesk
