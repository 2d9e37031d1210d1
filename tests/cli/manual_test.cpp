#include "tests/cli/program.h"
#include "tests/support/builds.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace warpdesk::test {

/// The manual page and the completions, as the real man and shells read them.
class ManualTest : public QObject {
    Q_OBJECT

    Files files_;

    [[nodiscard]] QString outputOf(const QString& program, const QStringList& arguments) const {
        const auto result =
            run({program, arguments, files_.path(), {{"HOME", files_.path()}, {"MANWIDTH", "400"}}}, {});
        return result ? result->messages() : result.error().text();
    }

    [[nodiscard]] static QStringList captures(const char* pattern, const QByteArray& text) {
        QStringList found;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(toString(text)))
            found.append(match.captured(1));
        return found;
    }

private Q_SLOTS:
    void initTestCase() {
        for (const char* program : {"man", "zsh", "fish"})
            if (QStandardPaths::findExecutable(program).isEmpty())
                QSKIP("man, zsh or fish is not installed; packaging/setup --tests installs them.");
        files_.write("warpdesk-cli.1", cli({"manual"}).output);
        files_.write("completion.bash", cli({"manual", "--as", "bash"}).output);
        files_.write("functions/_warpdesk-cli", cli({"manual", "--as", "zsh"}).output);
        files_.write("completion.fish", cli({"manual", "--as", "fish"}).output);
        files_.write("kernel.cu", {});
        // zsh completes only at a terminal.
        files_.write("drive.zsh", R"(zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell 'fpath=(./functions $fpath); autoload compinit; compinit -u -D; warpdesk-cli() { print "GOT:$*:" }'
            zpty -w shell "$1"$'\t'
            zpty -r shell seen '*GOT:[a-z]*:*'; print -r -- ${seen##*GOT:})");
    }

    void thePageHasEveryCommandAndOption() {
        const QString page = outputOf("man", {"--warnings", "--local-file", "warpdesk-cli.1"});
        QVERIFY2(!page.contains("troff:"), qPrintable(page.right(400)));
        const QStringList commands = captures(R"(^  ([a-z][a-z-]+)  )", cli({"--help"}).output);
        QVERIFY(commands.size() > 10);
        for (const QString& command : commands) {
            QVERIFY2(page.contains("\n   " + command), qPrintable(command));
            for (const QString& option :
                 captures(R"(^  (?:-\w,)?(--(?!help)[a-z-]+))", cli({command, "--help"}).output))
                QVERIFY2(page.contains(option), qPrintable(option));
        }
    }

    void eachShellCompletes_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("completed");
        QTest::newRow("command") << "occu" << "occupancy";
        QTest::newRow("option") << "compile --max-sp" << "--max-spill-bytes";
        QTest::newRow("word") << "compile --compiler nvr" << "nvrtc";
        QTest::newRow("folder") << "compile -I fun" << "functions";
        QTest::newRow("file") << "compile kern" << "kernel.cu";
    }
    void eachShellCompletes() {
        QFETCH(QString, typed);
        QFETCH(QString, completed);
        const QString line = "warpdesk-cli " + typed;
        const QString inBash = R"(. ./completion.bash; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _warpdesk_cli warpdesk-cli "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")";
        QCOMPARE(outputOf("bash", {"-c", inBash, "bash", line}).trimmed(), completed);
        WD_VERIFY_CONTAINS(
            outputOf("fish", {"-c", "function warpdesk-cli; end; source completion.fish; complete -C $argv[1]", line}),
            completed);
        WD_VERIFY_CONTAINS(outputOf("zsh", {"-f", "drive.zsh", line}), completed);
    }
};

WD_REGISTER_TEST(ManualTest)

} // namespace warpdesk::test

#include "manual_test.moc"
