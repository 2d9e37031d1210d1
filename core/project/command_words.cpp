#include "core/project/command_words.h"

#include <optional>
#include <utility>

namespace warpdesk {
namespace {

class ShellSplitter {
public:
    explicit ShellSplitter(QStringView text) : rest_(text) {}

    Result<ShellLine> split() {
        while (!rest_.isEmpty()) {
            const QChar character = take();
            if (character == '\'' || character == '"')
                WD_TRY(readQuoted(character));
            else
                readUnquoted(character);
        }
        endCommand();
        return line_;
    }

private:
    QChar take() {
        const QChar first = rest_.first();
        rest_ = rest_.sliced(1);
        return first;
    }

    QString& word() { return word_ ? *word_ : word_.emplace(); }

    void appendExpandable(QChar character) {
        const bool startsName =
            !rest_.isEmpty() && (rest_.first().isLetter() || QStringView(u"_{(").contains(rest_.first()));
        line_.expands |= character == '`' || (character == '$' && startsName);
        word() += character;
    }

    void appendEscaped() {
        if (const QChar escaped = take(); escaped != '\n')
            word() += escaped;
    }

    Result<> readQuoted(QChar quote) {
        word();
        while (!rest_.isEmpty()) {
            const QChar character = take();
            if (character == quote)
                return {};
            if (quote == '\'')
                word() += character;
            else if (character == '\\' && !rest_.isEmpty() && QStringView(u"$`\"\\\n").contains(rest_.first()))
                appendEscaped();
            else
                appendExpandable(character);
        }
        return fail(ErrorKind::BadInput, fill("A %1 is never closed.", QString(quote)));
    }

    void readUnquoted(QChar character) {
        if (character == '\\' && !rest_.isEmpty())
            appendEscaped();
        else if (character == '<' || character == '>')
            startRedirection();
        else if (QStringView(u"&|;\n").contains(character))
            endCommand();
        else if (character.isSpace())
            endWord();
        else
            appendExpandable(character);
    }

    void startRedirection() {
        // The number in "2>" is a stream's, not an argument.
        if (word_ == "1" || word_ == "2")
            word_.reset();
        endWord();
        if (rest_.startsWith('&'))
            take();
        isRedirecting_ = true;
    }

    void endWord() {
        if (word_ && !std::exchange(isRedirecting_, false))
            command_.append(*word_);
        word_.reset();
    }

    void endCommand() {
        endWord();
        if (!command_.isEmpty())
            line_.commands.append(std::exchange(command_, {}));
    }

    QStringView rest_;
    ShellLine line_;
    QStringList command_;
    std::optional<QString> word_;
    bool isRedirecting_ = false;
};

/// Cuts at each separator that is neither escaped nor between double quotes. Empty parts are left out.
QStringList splitOutsideQuotes(const QString& text, QStringView separators) {
    QStringList parts{QString()};
    bool isQuoted = false;
    for (qsizetype index = 0; index < text.size(); ++index) {
        const QChar character = text[index];
        isQuoted ^= character == '"';
        if (character == '\\' && index + 1 < text.size())
            parts.last() += text[++index];
        else if (!isQuoted && separators.contains(character))
            parts.append(QString());
        else
            parts.last() += character;
    }
    parts.removeAll(QString());
    return parts;
}

} // namespace

QStringList ShellLine::words() const {
    QStringList all;
    for (const QStringList& command : commands)
        all += command;
    return all;
}

Result<ShellLine> splitShellLine(const QString& text) {
    return ShellSplitter(text).split();
}

QStringList splitOptionsFile(const QString& text) {
    QStringList words = splitOutsideQuotes(text, u" \t\r\n");
    for (QString& word : words)
        word.remove('"');
    return words;
}

QStringList splitNvccList(const QString& value) {
    return splitOutsideQuotes(value, u",");
}

} // namespace warpdesk
