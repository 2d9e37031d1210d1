#include "core/inspect/sass/sass_text.h"

#include "core/base/demangle.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>

namespace warpdesk {
namespace {

/// Visits the trimmed lines of a listing's code sections, each with the name of its function.
template <typename Visit>
void forEachCodeLine(const QByteArray& listing, const Visit& visit) {
    QBuffer buffer;
    buffer.setData(listing);
    buffer.open(QIODevice::ReadOnly);
    QString function;
    while (!buffer.atEnd()) {
        const QByteArray line = buffer.readLine().trimmed();
        if (line.startsWith(".section\t"))
            function = toString(line).section(".text.", 1).section(',', 0, 0);
        else if (!function.isEmpty())
            visit(function, line);
    }
}

/// Of a line such as "/*00a0*/ EXIT ;".
std::optional<int> addressOf(const QByteArray& line) {
    bool isNumber = false;
    const int address = line.startsWith("/*") ? line.mid(2, line.indexOf("*/") - 2).toInt(&isNumber, 16) : 0;
    return isNumber ? std::optional(address) : std::nullopt;
}

/// By function and address. The table's first column counts the general registers, and is blank for none.
QHash<QString, QHash<int, int>> parseLiveness(const QByteArray& listing) {
    QHash<QString, QHash<int, int>> counts;
    forEachCodeLine(listing, [&](const QString& function, const QByteArray& line) {
        const auto address = addressOf(line);
        const qsizetype table = line.lastIndexOf("// |");
        if (address && table >= 0)
            counts[function].insert(*address, line.mid(table + 4).split('|').first().trimmed().toInt());
    });
    return counts;
}

/// An instruction of 128 bits has its upper half on the next line. Older GPUs have a word of another form there, but
/// only after an instruction that lies at an odd multiple of 8.
void takeUpperHalf(const QByteArray& line, QList<SassLine>& lines) {
    constexpr int instructionBytes = 16;
    if (!lines.isEmpty() && lines.last().kind == SassLine::Kind::Instruction &&
        lines.last().address % instructionBytes == 0)
        lines.last().schedule = Schedule::decode(line.split(' ').value(1).toULongLong(nullptr, 16));
}

/// A function ends with a branch to itself, no-ops up to the alignment, and a label for its size.
void dropPadding(QList<SassLine>& lines) {
    while (!lines.isEmpty() && (lines.last().kind == SassLine::Kind::Label || lines.last().text == "NOP"))
        lines.removeLast();
    if (lines.size() >= 2 && lines.last().text == fill("BRA `(%1)", lines[lines.size() - 2].text))
        lines.resize(lines.size() - 2);
}

/// Follows the "//## File" comments, each of which holds until the next of its kind.
class SassPlace {
public:
    void read(const QByteArray& comment) {
        static const QRegularExpression place(R"re(^//## File "(.*?)", line (\d+))re");
        const QRegularExpressionMatch match = place.match(toString(comment));
        const QString file = match.captured(1);
        const int line = match.captured(2).toInt();
        if (file.startsWith(".nv_debug_ptx_txt")) {
            ptxLine_ = line;
            return;
        }
        // A chain of inlined calls is a run of comments, the innermost first.
        if (!std::exchange(chainGoesOn_, comment.contains(" inlined at \"")))
            origin_.clear();
        if (line > 0)
            origin_.append({pathOf(file), line});
    }

    [[nodiscard]] SassLine instruction(const QString& text, int address) {
        chainGoesOn_ = false;
        return {SassLine::Kind::Instruction, text, address, origin_, ptxLine_};
    }

private:
    /// The assembler copies a path as the PTX spells it, escapes and all.
    const QString& pathOf(const QString& spelling) {
        QString& path = paths_[spelling];
        if (path.isEmpty())
            path = QDir::cleanPath(toString(ptx::unescapeString(spelling.toStdString())));
        return path;
    }

    QHash<QString, QString> paths_;
    QList<SourceLine> origin_;
    int ptxLine_ = 0;
    bool chainGoesOn_ = false;
};

} // namespace

Disassembly parseDisassembly(const QByteArray& listing, const QByteArray& liveness) {
    const auto counts = parseLiveness(liveness);
    Disassembly disassembly;
    QHash<int, int> live;
    SassPlace place;
    forEachCodeLine(listing, [&](const QString& name, const QByteArray& line) {
        if (disassembly.functions.isEmpty() || disassembly.functions.last().name != name) {
            disassembly.functions.append({name});
            live = counts.value(name);
            place = {};
        }
        QList<SassLine>& lines = disassembly.functions.last().lines;
        if (line.startsWith("//## File")) {
            place.read(line);
        } else if (line.startsWith("/* 0x")) {
            takeUpperHalf(line, lines);
        } else if (const auto address = addressOf(line)) {
            QByteArray text = line.mid(line.indexOf("*/") + 2);
            if (const qsizetype encoding = text.indexOf("/* 0x"); encoding >= 0)
                text = text.first(encoding).trimmed();
            if (text.endsWith(';'))
                text.chop(1);
            for (auto label = lines.rbegin(); label != lines.rend() && label->kind == SassLine::Kind::Label; ++label)
                label->address = *address;
            lines.append(place.instruction(toString(text.simplified()), *address));
            if (live.contains(*address))
                lines.last().liveRegisters = live.value(*address);
        } else if (line.endsWith(':') && !line.startsWith("//")) {
            const QString label = toString(line.chopped(1));
            if (label == name || label == ".text." + name)
                return;
            lines.append({SassLine::Kind::Label, label});
            // The assembler's own subroutines have no lines, and must not inherit those of the code above them.
            if (label.startsWith('$'))
                place = {};
        }
    });
    for (SassFunction& function : disassembly.functions)
        dropPadding(function.lines);
    disassembly.functions.removeIf([](const SassFunction& function) { return function.lines.isEmpty(); });
    return disassembly;
}

QByteArray renderSass(const Disassembly& disassembly) {
    QString text;
    for (const SassFunction& function : disassembly.functions) {
        text += fill("%1// %2\n%3:\n", text.isEmpty() ? "" : "\n", demangle(function.name), function.name);
        SourceLine shown;
        for (const SassLine& line : function.lines) {
            if (line.kind == SassLine::Kind::Label) {
                text += line.text + ":\n";
                continue;
            }
            if (!line.origin.isEmpty() && std::exchange(shown, line.origin.first()) != line.origin.first())
                text += fill("    // %1:%2\n", shown.file, shown.line);
            const QString code =
                fill("    /*%1*/  %2 ;", QString::number(line.address, 16).rightJustified(4, '0'), line.text);
            text +=
                line.liveRegisters ? fill("%1 // %2 live\n", code.leftJustified(72), *line.liveRegisters) : code + '\n';
        }
    }
    return text.toUtf8();
}

} // namespace warpdesk
