#include "core/inspect/sass/mix.h"

#include "core/arch/hardware_limits.h"
#include "core/inspect/sass/reference.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

QString mixTitleOf(const QString& kind) {
    static const QHash<QString, QString> titles{{"fp16", "FP16"},
                                                {"fp32", "FP32"},
                                                {"fp64", "FP64"},
                                                {"integer", "Integer"},
                                                {"tensor", "Tensor"},
                                                {"special", "Special function"},
                                                {"conversion", "Conversion"},
                                                {"move", "Move and select"},
                                                {"control", "Control"},
                                                {"sync", "Synchronization"},
                                                {"warp", "Warp"},
                                                {"global", "Global memory"},
                                                {"shared", "Shared memory"},
                                                {"local", "Local memory"},
                                                {"constant", "Constant memory"},
                                                {"generic", "Generic memory"},
                                                {"texture", "Texture"},
                                                {"async-copy", "Asynchronous copy"}};
    return titles.value(kind, "Other");
}

} // namespace

int accessBits(const QString& opcode) {
    static const QHash<QString, int> widths{{"U8", 8},   {"S8", 8},   {"U16", 16},  {"S16", 16}, {"64", 64},
                                            {"F64", 64}, {"S64", 64}, {"128", 128}, {"256", 256}};
    for (const QString& modifier : opcode.split('.'))
        if (widths.contains(modifier))
            return widths[modifier];
    return 32;
}

QList<MixGroup> instructionMix(const SassFunction& function, const QList<qint64>& weights) {
    static const QSet<QString> sized{"LD",  "ST",  "LDG", "STG",  "LDS",  "STS",
                                     "LDL", "STL", "LDC", "LDCU", "ULDC", "LDGSTS"};
    QMap<QString, QMap<QString, qint64>> counts;
    for (qsizetype index = 0; const SassLine& line : function.lines) {
        const qint64 weight = weights.value(index++, 1);
        if (line.kind != SassLine::Kind::Instruction || weight == 0)
            continue;
        const QString opcode = line.opcode();
        const QString name = opcode.startsWith("IMAD.MOV") ? "IMAD.MOV" : opcode.section('.', 0, 0);
        // The assembler moves values through whichever unit is idle: "HFMA2 R5, -RZ, RZ, 1.875, 0" loads a constant.
        const bool isMove = name == "IMAD.MOV" || (name == "HFMA2" && line.text.contains("-RZ, RZ"));
        counts[mixTitleOf(isMove ? "move" : sassClassOf(opcode))]
              [sized.contains(name) ? fill("%1 %2-bit", name, accessBits(opcode)) : name] += weight;
    }
    QList<MixGroup> groups;
    for (const auto& [title, items] : counts.asKeyValueRange()) {
        MixGroup& group = groups.emplace_back(MixGroup{title});
        for (const auto& [name, count] : items.asKeyValueRange()) {
            group.items.append({name, count});
            group.count += count;
        }
        std::ranges::stable_sort(group.items, std::greater(), &MixItem::count);
    }
    std::ranges::stable_sort(groups, std::greater(), &MixGroup::count);
    return groups;
}

std::optional<double> tensorShareOfWork(const SassFunction& function, const QList<qint64>& weights) {
    static const QRegularExpression shape(R"(\.(?|(\d+)x(\d+)x(\d+)|(16|8)(8)(\d+))\b)");
    static const QSet<QString> arithmetic{"fp16", "fp32", "fp64", "integer", "special"};
    constexpr int warpsPerGroup = 4;
    double tensor = 0;
    double other = 0;
    for (qsizetype index = 0; const SassLine& line : function.lines) {
        const auto weight = static_cast<double>(weights.value(index++, 1));
        const QString opcode = line.kind == SassLine::Kind::Instruction && weight > 0 ? line.opcode() : QString();
        if (opcode.section('.', 0, 0).endsWith("MMA")) {
            const auto sides = shape.match(opcode);
            if (!sides.hasMatch())
                return std::nullopt;
            tensor += weight * sides.captured(1).toDouble() * sides.captured(2).toDouble() *
                      sides.captured(3).toDouble() / (opcode.contains("GMMA") ? warpsPerGroup : 1);
        } else if (!opcode.isEmpty() && arithmetic.contains(sassClassOf(opcode))) {
            other += weight * threadsPerWarp;
        }
    }
    return tensor > 0 ? std::optional(tensor / (tensor + other)) : std::nullopt;
}

int instructionCount(const SassFunction& function) {
    return static_cast<int>(std::ranges::count(function.lines, SassLine::Kind::Instruction, &SassLine::kind));
}

} // namespace warpdesk
