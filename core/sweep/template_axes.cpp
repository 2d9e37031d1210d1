#include "core/sweep/template_axes.h"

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
    for (qsizetype index = 0; index < request.axes.size(); ++index)
        if (const QString name = request.axes[index].name; names.contains(name) && !macroText(name, lets, {}))
            lets.append(name + '=' + first.values[index]);
    return request;
}

/// The axes and lets that the instantiations name, and that are no macros of the options.
QStringList namesInInstantiations(const SweepRequest& request) {
    const CompileOptions& options = request.run.build.options.compile;
    QStringList names;
    for (const SweepAxis& axis : request.axes)
        if (variesMacro(axis))
            names.append(axis.name);
    std::ranges::transform(request.run.launch.lets, std::back_inserter(names), nameOfDefinition);
    names.removeDuplicates();
    names.removeIf([&](const QString& name) {
        return options.instantiations.filter(patternOfName(name)).isEmpty() || macroText(name, options.macros, {});
    });
    return names;
}

} // namespace

SweepRequest withTemplateNames(const SweepRequest& request, const Trial& first,
                               const std::function<DeviceBuild(const BuildRequest&)>& build) {
    QStringList names = namesInInstantiations(request);
    if (names.isEmpty())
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

} // namespace warpdesk
