#pragma once

#include "core/run/run.h"

#include <QJsonObject>

namespace warpdesk {

struct SweepRequest {
    RunRequest run;
    QList<SweepAxis> axes;
    bool launches = true;      ///< Otherwise the variants are only compiled.
    QStringList conditions;    ///< Formulas in the axes, lets and macros. A variant for which one is 0 is left out.
    QStringList templateNames; ///< The lets that stand in template arguments; the sweep works these out.
};

struct Trial {
    enum class Status { Waiting, Compiled, Ran, Failed, WrongOutput };

    QStringList values; ///< One for each axis.
    Status status = Status::Waiting;
    QString problem;
    std::optional<Resources> resources;
    std::optional<double> occupancy;
    std::optional<Timing> timing;
    QString ranOn;                ///< "cuda:0 on gpubox".
    std::optional<Dim3> block;    ///< What the occupancy is for.
    std::optional<Error> failure; ///< `problem`, with its kind and remedy.

    [[nodiscard]] bool ok() const { return status == Status::Compiled || status == Status::Ran; }
};

struct Sweep {
    QList<SweepAxis> axes;
    QList<Trial> trials;           ///< The variants that meet the conditions; the last axis varies fastest.
    std::optional<Trial> baseline; ///< The launch with nothing varied, whose output the others must give.
    std::optional<qsizetype> best; ///< The fastest trial that was timed and gave the right output.
    Diagnostics diagnostics;
    std::optional<ErrorKind> failure; ///< After a stop, what was done is kept.
    Log log;
};

constexpr qsizetype maxSweepVariants = 4096;
/// Before conditions thin them out.
constexpr qsizetype maxSweepCombinations = 100'000;

/// Checks the values against the name. "none" is a value for maxnreg and minnctapersm.
[[nodiscard]] Result<> checkAxis(const SweepAxis& axis);
/// What can be varied besides macros.
[[nodiscard]] QStringList builtInAxes();
[[nodiscard]] bool variesMacro(const SweepAxis& axis);
/// Checks each axis, and the product against the limit.
[[nodiscard]] Result<qsizetype> countVariants(const QList<SweepAxis>& axes, qsizetype limit = maxSweepVariants);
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

/// "waiting", "compiled", "ran", "failed" or "wrong-output".
[[nodiscard]] QString toString(Trial::Status status);
/// "WORK=8 DEPTH=16".
[[nodiscard]] QString labelOf(const QList<SweepAxis>& axes, const Trial& trial);
/// Over the baseline; nothing unless both were timed and right.
[[nodiscard]] std::optional<double> speedUpOf(const Sweep& sweep, const Trial& trial);
/// A sentence with the values, time and speed-up of the best trial, which the sweep must have.
[[nodiscard]] QString bestTrialLine(const Sweep& sweep);

/// One row for each trial. No cell can become a formula.
[[nodiscard]] QByteArray toCsv(const Sweep& sweep);
/// `trials`, `baseline` and `best`, as `sweep --json` prints them.
[[nodiscard]] QJsonObject toJson(const Sweep& sweep);

} // namespace warpdesk
