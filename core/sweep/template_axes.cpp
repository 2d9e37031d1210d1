#include "core/sweep/template_axes.h"

#include "core/base/demangle.h"
#include "core/compile/source/kernel_templates.h"
#include "core/launch/spec/formulas.h"
#include "core/launch/spec/macros.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

/// The name as a word of its own, and not as a member.
QRegularExpression patternOfName(const QString& name) {
    return QRegularExpression(fill(R"((?<![\w:.])%1\b)", name));
}

bool isInADirective(const QString& name, const Build& build) {
    const QRegularExpression directive(fill(R"((?m)^\s*#\s*(define\s+|(el)?if.*\b)%1\b)", name));
    return std::ranges::any_of(build.sourceTexts,
                               [&](const QByteArray& text) { return toString(text).contains(directive); });
}

bool isNamedByAnError(const QString& name, const Build& build) {
    return std::ranges::any_of(build.diagnostics, [&](const Diagnostic& diagnostic) {
        return diagnostic.severity == Severity::Error && diagnostic.message.contains("undefined") &&
               diagnostic.message.contains(patternOfName(name));
    });
}

SweepRequest withLetsFor(const QStringList& names, SweepRequest request, const Trial& first) {
    request.templateNames = names;
    QStringList& lets = request.run.launch.lets;
    for (qsizetype index = 0; index < request.plan.axes.size(); ++index)
        if (const QString name = request.plan.axes[index].name; names.contains(name) && !macroText(name, lets, {}))
            lets.append(name + '=' + first.values[index]);
    return request;
}

/// The axes and lets that the instantiations name, and that are no macros of the options.
QStringList namesInInstantiations(const SweepRequest& request) {
    const CompileOptions& options = request.run.build.options.compile;
    QStringList names;
    for (const SweepAxis& axis : request.plan.axes)
        if (variesMacro(axis))
            names.append(axis.name);
    std::ranges::transform(request.run.launch.lets, std::back_inserter(names), nameOfDefinition);
    names.removeDuplicates();
    names.removeIf([&](const QString& name) {
        return options.instantiations.filter(patternOfName(name)).isEmpty() || macroText(name, options.macros, {});
    });
    return names;
}

/// As C++ spells it.
QString instanceText(QString plainName) {
    return plainName.remove("(anonymous namespace)::");
}

/// In place of those that stand for `old`, a demangled or plain name.
void replaceInstance(const QString& old, const QString& instance, QStringList& instantiations) {
    instantiations.removeIf([&](const QString& one) { return one.contains('<') && mayBeSameKernel(one, old); });
    if (!instantiations.contains(instance))
        instantiations.append(instance);
}

} // namespace

SweepRequest withTemplateParameters(SweepRequest request, const Build& build) {
    LaunchSpec& launch = request.run.launch;
    QStringList& instantiations = request.run.build.options.compile.instantiations;
    const QString kernel = kernelToLaunch(build, launch.kernel).value_or(Kernel()).demangled;
    const QList<TemplateArgument> arguments = namedArgumentsOf(kernel, build.sourceTexts);
    const auto isAxis = [&](const TemplateArgument& argument) {
        return std::ranges::count(request.plan.axes, argument.name, &SweepAxis::name) > 0;
    };
    if (std::ranges::none_of(arguments, isAxis))
        return request;
    // The baseline is the instance as it stands, whatever the lets say.
    for (const TemplateArgument& argument : arguments)
        if (!argument.name.isEmpty() && (isAxis(argument) || !macroText(argument.name, launch.lets, {}))) {
            launch.lets.removeIf([&](const QString& let) { return nameOfDefinition(let) == argument.name; });
            launch.lets.append(argument.name + '=' + argument.value);
        }
    const FormulaNames names{launch.lets, request.run.build.options.compile.macros, build.sourceTexts};
    QStringList spelled;
    for (const TemplateArgument& argument : arguments) {
        const bool varies =
            isAxis(argument) || (!argument.name.isEmpty() && names.workedOut(argument.name) == argument.value);
        spelled.append(varies ? argument.name : argument.value);
        if (varies)
            request.templateNames.append(argument.name);
    }
    const QString templateName = instanceText(plainName(kernel)).section('<', 0, 0);
    const QString pattern = instanceText(fill("%1<%2>", templateName, spelled.join(", ")));
    const bool isOnlyInstance = findKernel(build.kernelNames(), templateName).has_value();
    const qsizetype before = instantiations.size();
    replaceInstance(kernel, pattern, instantiations);
    // The template's name alone is safer, since a demangler spells types in its own way.
    launch.kernel = isOnlyInstance && instantiations.size() <= before ? templateName : pattern;
    return request;
}

SweepRequest withTemplateNames(const SweepRequest& request, const Trial& first,
                               const std::function<DeviceBuild(const BuildRequest&)>& build) {
    QStringList names = namesInInstantiations(request);
    if (names.isEmpty() || !request.templateNames.isEmpty())
        return request;
    const DeviceBuild asGiven = build(request.run.build);
    if (asGiven.build->ok())
        return request;
    names.removeIf([&](const QString& name) { return isInADirective(name, *asGiven.build); });
    // A macro without a default is missed only once the template's body is instantiated.
    RunRequest filled = withLetsFor(names, request, first).run;
    fillTemplateArguments(names, filled.build.options, filled.launch);
    const DeviceBuild instantiated = build(filled.build);
    names.removeIf([&](const QString& name) { return isNamedByAnError(name, *instantiated.build); });
    return withLetsFor(names, request, first);
}

void fillTemplateArguments(const QStringList& names, BuildOptions& options, LaunchSpec& launch) {
    const FormulaNames known{launch.lets, options.compile.macros};
    for (const QString& name : names) {
        // A type, or true or false, is no formula and stands as it was given.
        const QString given = macroText(name, launch.lets, {}).value_or(name);
        const QString value = known.workedOut(given).value_or(given);
        for (QString& instantiation : options.compile.instantiations)
            instantiation.replace(patternOfName(name), value);
        launch.kernel.replace(patternOfName(name), value);
    }
}

void applyTrial(const Sweep& sweep, const Trial& trial, BuildOptions& options, LaunchSpec& launch) {
    QList<SweepAxis> axes;
    QStringList values;
    for (qsizetype index = 0; index < sweep.axes.size(); ++index)
        // Formulas find a parameter's value in the instance, unless a let stands before that.
        if (const QString& name = sweep.axes[index].name;
            !sweep.templateNames.contains(name) || macroText(name, launch.lets, {})) {
            axes.append(sweep.axes[index]);
            values.append(trial.values[index]);
        }
    if (!sweep.templateNames.isEmpty() && !trial.kernel.isEmpty()) {
        replaceInstance(launch.kernel, instanceText(trial.kernel), options.compile.instantiations);
        launch.kernel = trial.kernel;
    }
    applyTrial(axes, values, options, launch);
}

} // namespace warpdesk
