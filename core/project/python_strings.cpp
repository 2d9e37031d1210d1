#include "core/project/python_strings.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

struct PythonToken {
    enum class Kind { Other, Name, String, Docstring, Line };

    Kind kind = Kind::Other;
    QString text; ///< A string's without its quotes; for a line, its indentation.
    bool isFormatted = false;

    [[nodiscard]] bool is(const char* word) const {
        return (kind == Kind::Other || kind == Kind::Name) && text == word;
    }
};

QList<PythonToken> pythonTokens(const QString& script) {
    static const QRegularExpression token(
        R"re(#[^\n]*|\\\r?\n|(?<prefix>[rRbBfFuU]{0,2})(?:(?<triple>"""|''')[\s\S]*?\k<triple>|)re"
        R"re((?<quoted>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'))|(?<name>[\w.]+)|)re"
        R"re(\n(?<indent>[ \t]*+)(?=[^#\r\n])|(?<other>[=!<>+]=|\S))re");
    static const QRegularExpression escape(R"(\\(["'\\]))");
    using Kind = PythonToken::Kind;
    QList<PythonToken> tokens;
    for (const auto& match : token.globalMatch('\n' + script)) {
        const QString prefix = match.captured(u"prefix").toLower();
        if (match.hasCaptured(u"quoted")) {
            QString text = match.captured(u"quoted").sliced(1).chopped(1);
            const bool isFormatted = prefix.contains('f') && text.contains('{');
            tokens.append({Kind::String, prefix.contains('r') ? text : text.replace(escape, "\\1"), isFormatted});
        } else if (match.hasCaptured(u"triple")) {
            tokens.append({Kind::Docstring});
        } else if (match.hasCaptured(u"name")) {
            tokens.append({Kind::Name, match.captured()});
        } else if (match.hasCaptured(u"indent")) {
            tokens.append({Kind::Line, match.captured(u"indent")});
        } else if (match.hasCaptured(u"other")) {
            tokens.append({Kind::Other, match.captured()});
        }
    }
    return tokens;
}

class PythonStringReader {
public:
    explicit PythonStringReader(const QString& script) : tokens_(pythonTokens(script)) {}

    QList<PythonString> read() {
        for (; position_ < tokens_.size(); ++position_) {
            if (at(0).kind == Kind::Line)
                startLine();
            else if (at(0).kind == Kind::String && !at(1).is(":"))
                addString();
            else if (at(0).kind == Kind::Other)
                readPunctuation();
        }
        return strings_;
    }

private:
    using Kind = PythonToken::Kind;

    struct Block {
        qsizetype indent = 0;
        QString function;
        bool isBranch = false;
        int number = 0;
    };

    struct Bracket {
        int number = 0;
        QString callee;
        QString key; ///< Of the argument or entry being read.
        qsizetype firstString = 0;
    };

    [[nodiscard]] PythonToken at(qsizetype offset) const { return tokens_.value(position_ + offset); }

    /// Every line opens a block, which the next line closes unless it is indented further.
    void startLine() {
        if (!brackets_.isEmpty())
            return;
        const qsizetype indent = at(0).text.size();
        blocks_.removeIf([&](const Block& block) { return block.indent >= indent; });
        const bool isBranch = (at(1).is("if") && !at(2).is("__name__")) || at(1).is("elif") || at(1).is("else");
        blocks_.append({indent, at(1).is("def") ? at(2).text : QString(), isBranch, ++count_});
        variable_ = at(1).kind == Kind::Name ? at(1).text : QString();
    }

    void readPunctuation() {
        if (at(0).is("(") || at(0).is("[") || at(0).is("{")) {
            brackets_.append({++count_, at(-1).kind == Kind::Name ? at(-1).text : QString(), {}, strings_.size()});
        } else if (brackets_.isEmpty()) {
            return;
        } else if (at(0).is(")") || at(0).is("]") || at(0).is("}")) {
            // As in: ["-G"] if debug else []
            const Bracket closed = brackets_.takeLast();
            for (qsizetype index = closed.firstString; index < strings_.size(); ++index)
                strings_[index].isChosen |= at(1).is("if") || closed.callee == "else";
        } else if (at(0).is("=") || at(0).is(":")) {
            brackets_.last().key = at(-1).text;
        } else if (at(0).is(",")) {
            brackets_.last().key.clear();
        }
    }

    [[nodiscard]] PythonToken neighbour(qsizetype step) const {
        qsizetype offset = step;
        while (!brackets_.isEmpty() && at(offset).kind == Kind::Line)
            offset += step;
        return at(offset);
    }

    void addString() {
        PythonString string{at(0).text};
        for (const Block& block : std::as_const(blocks_)) {
            string.names.append(block.function);
            if (block.isBranch)
                string.branches.append(block.number);
        }
        string.names.append(variable_);
        for (const Bracket& bracket : std::as_const(brackets_)) {
            string.names << bracket.callee << bracket.key;
            string.brackets.append(bracket.number);
        }
        string.names.removeAll(QString());
        const PythonToken next = neighbour(1);
        string.isComputed = at(0).isFormatted || next.is("+") || next.is("%") || next.is(".format");
        string.isChosen = next.is("if") || neighbour(-1).is("else");
        strings_.append(string);
    }

    QList<PythonToken> tokens_;
    qsizetype position_ = 0;
    int count_ = 0;
    QList<Block> blocks_;
    QList<Bracket> brackets_;
    QString variable_; ///< The first word of the statement.
    QList<PythonString> strings_;
};

} // namespace

QList<PythonString> pythonStrings(const QString& script) {
    return PythonStringReader(script).read();
}

} // namespace warpdesk
