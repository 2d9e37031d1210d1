#include "core/sweep/sweep.h"

#include "core/arch/hardware_limits.h"
#include "core/base/number_text.h"
#include "core/launch/spec/macros.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

std::optional<int> positiveUpTo(const QString& text, int most) {
    const int value = text.toInt();
    return value > 0 && value <= most ? std::optional(value) : std::nullopt;
}

/// What a value of the axis looks like; empty if `value` is one.
QString wantedForm(const QString& axis, const QString& value) {
    if (axis == "block")
        return Dim3::parse(value) ? "" : "a block such as 256 or 16x16";
    if (axis == "arch")
        return Architecture::parse(value) ? "" : "an architecture such as sm_90";
    if (axis == "maxnreg")
        return value == "none" || positiveUpTo(value, maxRegistersPerThread)
                   ? ""
                   : fill("a number from 1 to %1, or none", maxRegistersPerThread);
    if (axis == "minnctapersm")
        return value == "none" || positiveUpTo(value, 32) ? "" : "a number from 1 to 32, or none";
    return value.isEmpty() || value.contains('\n') ? "one line of text" : "";
}

/// The entry that has the last word on the kernel, however each of the two spells its name.
Tuning& tuningFor(TuningPlan& plan, const QString& kernel) {
    for (const QString& name : plan.byKernel.keys())
        if (kernel.isEmpty() || mayBeSameKernel(name, kernel))
            return plan.byKernel[name];
    return kernel.isEmpty() ? plan.allKernels : plan.byKernel[kernel];
}

} // namespace

QStringList splitAxisValues(const QString& text) {
    static const QRegularExpression groupOrComma(R"((\((?:[^()]++|(?1))*+\))|(?<=\w)(<(?!<)(?:[^<>]++|(?2))*+>)|,)");
    QStringList values;
    qsizetype start = 0;
    for (const auto& match : groupOrComma.globalMatch(text))
        if (match.capturedView() == u",") {
            values.append(text.sliced(start, match.capturedStart() - start).trimmed());
            start = match.capturedEnd();
        }
    return values << text.sliced(start).trimmed();
}

QStringList builtInAxes() {
    return {"block", "arch", "maxnreg", "minnctapersm"};
}

bool variesMacro(const SweepAxis& axis) {
    return !builtInAxes().contains(axis.name);
}

Result<> checkAxis(const SweepAxis& axis) {
    static const QRegularExpression identifier(R"(\A[A-Za-z_]\w*\z)");
    if (!axis.name.contains(identifier))
        return fail(ErrorKind::BadInput, fill("\"%1\" cannot be varied.", axis.name),
                    fill("Name %1 or a macro.", builtInAxes().join(", ")));
    if (axis.values.isEmpty())
        return fail(ErrorKind::BadInput, fill("%1 has no values to try.", axis.name), "Give at least one.");
    for (const QString& value : axis.values)
        if (const QString form = wantedForm(axis.name, value); !form.isEmpty())
            return fail(ErrorKind::BadInput, fill("\"%1\" is not a value for %2.", value, axis.name),
                        fill("Give %1.", form));
    return {};
}

Result<SweepAxis> parseAxis(const QString& text) {
    if (!text.contains('='))
        return fail(ErrorKind::BadInput, fill("\"%1\" has no values to try.", text),
                    "Write NAME=V1,V2…, as in block=128,256 or TILE=16,32.");
    SweepAxis axis{text.section('=', 0, 0).trimmed(), splitAxisValues(text.section('=', 1))};
    WD_TRY(checkAxis(axis));
    return axis;
}

Result<qsizetype> countCombinations(const SweepPlan& plan) {
    const QList<SweepAxis>& axes = plan.axes;
    const bool isThinned = !plan.conditions.isEmpty() || plan.budget;
    const qsizetype limit = isThinned ? maxSweepCombinations : maxSweepVariants;
    if (plan.budget && (*plan.budget < 1 || *plan.budget > maxSweepVariants))
        return fail(ErrorKind::BadInput, fill("A budget is from 1 to %1 variants.", maxSweepVariants));
    QStringList names;
    qsizetype count = 1;
    for (const SweepAxis& axis : axes) {
        WD_TRY(checkAxis(axis));
        if (hasThousandsSeparator(axis.values.join(',')))
            return fail(
                ErrorKind::BadInput,
                fill("The values of %1, %2, seem to have a thousands separator.", axis.name, axis.values.join(',')),
                "A comma parts the values, so write 1024 for 1,024.");
        if (names.contains(axis.name))
            return fail(ErrorKind::BadInput, fill("%1 is varied twice.", axis.name),
                        "Give all its values in one list.");
        names.append(axis.name);
        count *= axis.values.size();
        if (count > limit)
            return fail(ErrorKind::BadInput, fill("The sweep has more than %1 variants, which is the limit.", limit),
                        isThinned ? "Try fewer values first, then more of them round the best."
                                  : "Try fewer values, or search among them with a budget.");
    }
    if (axes.isEmpty())
        return fail(ErrorKind::BadInput, "The sweep varies nothing.", "Name what to vary, as in block=128,256.");
    return count;
}

void applyTrial(const QList<SweepAxis>& axes, const QStringList& values, BuildOptions& options, LaunchSpec& launch) {
    const auto tuning = [&]() -> Tuning& { return tuningFor(options.tuning, launch.kernel); };
    const auto numberIn = [](const QString& text) {
        return text == "none" ? std::nullopt : std::optional(text.toInt());
    };
    bool needsThreadBound = false;
    for (qsizetype index = 0; index < axes.size(); ++index) {
        const QString& name = axes[index].name;
        const QString& value = values[index];
        if (name == "block") {
            launch.block = Dim3::parse(value);
            launch.formulas.block.clear();
        } else if (const auto let = std::ranges::find(launch.lets, name, nameOfDefinition); let != launch.lets.end()) {
            *let = name + '=' + value;
        } else if (name == "arch") {
            options.architectures = {Architecture::parse(value).value_or(Architecture())};
        } else if (name == "maxnreg") {
            tuning().maxRegisters = numberIn(value);
        } else if (name == "minnctapersm") {
            tuning().minBlocksPerSm = numberIn(value);
            needsThreadBound = tuning().minBlocksPerSm.has_value();
        } else {
            QStringList& macros = options.compile.macros;
            macros.removeIf([&](const QString& macro) { return nameOfDefinition(macro) == name; });
            macros.append(name + '=' + value);
        }
    }
    // Without a bound on the threads, ptxas ignores minnctapersm.
    if (needsThreadBound && launch.formulas.block.isEmpty() &&
        !overlay(options.tuning.allKernels, tuning()).threadBound())
        tuning().maxThreads = launch.block;
}

} // namespace warpdesk
