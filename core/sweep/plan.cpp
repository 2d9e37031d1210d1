#include "core/sweep/plan.h"

#include "core/launch/spec/formulas.h"
#include "core/sweep/template_axes.h"

#include <algorithm>

namespace warpdesk {
namespace {

Result<bool> meetsConditions(const SweepRequest& request, const Trial& trial) {
    if (request.plan.conditions.isEmpty())
        return true;
    const RunRequest& run = request.run;
    FormulaNames names{run.launch.lets, run.build.options.compile.macros, {run.build.text}};
    if (const QString& formula = run.launch.formulas.block; run.launch.block)
        names.lets.prepend("block=" + (formula.isEmpty() ? toString(run.launch.block->volume())
                                                         : '(' + splitAxisValues(formula).join(")*(") + ')'));
    for (qsizetype index = 0; index < request.plan.axes.size(); ++index) {
        const QString& name = request.plan.axes[index].name;
        const auto block = name == "block" ? Dim3::parse(trial.values[index]) : std::nullopt;
        names.lets.append(name + '=' + (block ? toString(block->volume()) : trial.values[index]));
    }
    for (const QString& condition : request.plan.conditions)
        if (WD_TRY(names.evaluate(condition)).contains(0))
            return false;
    return true;
}

} // namespace

Result<QList<Trial>> waitingTrials(const SweepRequest& request) {
    WD_TRY(countCombinations(request.plan));
    QList<Trial> trials(1);
    for (const SweepAxis& axis : request.plan.axes)
        for (const Trial& shorter : std::exchange(trials, {}))
            for (const QString& value : axis.values)
                trials.append({shorter.values + QStringList{value}});
    for (const Trial& trial : std::exchange(trials, {}))
        if (WD_TRY(meetsConditions(request, trial)))
            trials.append(trial);
    if (trials.isEmpty())
        return fail(ErrorKind::BadInput, fill("No variant meets %1.", request.plan.conditions.join(" and ")),
                    "Loosen the condition, or try other values.");
    if (trials.size() > maxSweepVariants && !request.plan.budget)
        return fail(ErrorKind::BadInput,
                    fill("%1 variants meet the conditions, and the limit is %2.", trials.size(), maxSweepVariants),
                    "Try fewer values, or search among them with a budget.");
    return trials;
}

QList<SweepBuild> planBuilds(const SweepRequest& request, const QList<Trial>& trials, qsizetype first) {
    QList<SweepBuild> builds;
    for (qsizetype index = first; index < trials.size(); ++index) {
        BuildOptions options = request.run.build.options;
        LaunchSpec launch = request.run.launch;
        applyTrial(request.plan.axes, trials[index].values, options, launch);
        fillTemplateArguments(request.templateNames, options, launch);
        const auto hasSamePtx = [&](const SweepBuild& build) {
            return build.options.architectures == options.architectures && build.options.compile == options.compile;
        };
        const auto kin = std::ranges::find_if(builds, hasSamePtx);
        const auto endOfKin = std::find_if_not(kin, builds.end(), hasSamePtx);
        auto build = std::ranges::find(kin, endOfKin, options, &SweepBuild::options);
        if (build == endOfKin)
            build = builds.insert(endOfKin, {options, {}, kin != endOfKin});
        build->launches.append({index, launch});
    }
    return builds;
}

Result<> checkAxesAgainst(Language language, const QList<SweepAxis>& axes) {
    for (const SweepAxis& axis : axes) {
        if (language == Language::OpenCl && !variesMacro(axis) && axis.name != "block")
            return fail(ErrorKind::BadInput, fill("OpenCL C has no %1 to vary.", axis.name), "Vary block or a macro.");
        if (language == Language::Ptx && variesMacro(axis))
            return fail(ErrorKind::BadInput, fill("PTX has no macros, so %1 cannot be varied.", axis.name),
                        "Vary block, arch, maxnreg or minnctapersm.");
    }
    return {};
}

Diagnostics unnamedMacros(const Build& build, const QList<SweepAxis>& axes) {
    Diagnostics warnings;
    for (const SweepAxis& axis : axes) {
        const auto namesIt = [name = axis.name.toUtf8()](const QByteArray& text) { return text.contains(name); };
        if (variesMacro(axis) && !build.readsUnknownFiles && std::ranges::none_of(build.sourceTexts, namesIt))
            warnings.append({.severity = Severity::Warning,
                             .message = fill("The source never names the macro %1.", axis.name),
                             .file = build.file,
                             .code = "unused-macro",
                             .hint = "Any name but block, arch, maxnreg and minnctapersm is taken for a macro."});
    }
    return warnings;
}

} // namespace warpdesk
