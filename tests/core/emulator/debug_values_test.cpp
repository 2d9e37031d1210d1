#include "tests/core/emulator/debugged.h"

#include <QRegularExpression>

namespace warpdesk::test {

class DebugValuesTest : public QObject {
    Q_OBJECT

    /// cuda-gdb gives a float nine digits, and we give it the fewest that tell it from the next.
    static bool isSameValue(const QString& ours, const QString& theirs) {
        static const QRegularExpression separator("[{}=, ]+");
        return std::ranges::equal(
            ours.split(separator), theirs.split(separator), [](const QString& a, const QString& b) {
                const bool isFraction = a.contains('.') && b.contains('.');
                return a == b ||
                       (isFraction && (a.size() > 12 ? a.toDouble() == b.toDouble() : a.toFloat() == b.toFloat()));
            });
    }

    static QStringList lanesOf(const DebugStop& stop, const QString& expression) {
        const auto row = std::ranges::find(stop.variables, expression, &VariableRow::expression);
        return row != stop.variables.end() ? row->values : QStringList();
    }

private Q_SLOTS:
    void variablesEqualCudaGdbs() {
        const QStringList recorded =
            toString(readFile(sourcePath("tests/data/debug/cuda-gdb.tsv")).value()).split('\n');
        const QRegularExpression mark("stop ([0-9]+) ([0-9]+) ([0-9]+): (.*)");
        const QStringList lines = toString(readFile(DebugKernels::path()).value()).split('\n');
        int stops = 0;
        for (int line = 1; line <= lines.size(); ++line) {
            const QRegularExpressionMatch stop = mark.match(lines[line - 1]);
            if (!stop.hasMatch())
                continue;
            // A function stands above its kernel.
            const auto isKernel = [](const QString& text) { return text.startsWith("KERNEL("); };
            const auto opening = std::find_if(std::make_reverse_iterator(lines.begin() + line), lines.rend(),
                                              [](const QString& text) { return !text.startsWith(' '); });
            const QString kernel =
                std::find_if(opening.base() - 1, lines.end(), isKernel)->section('(', 1).section(')', 0, 0);
            Debugged run(DebugKernels::module(), DebugKernels::launch(kernel), DebugKernels::path());
            const QStringList expressions = stop.captured(4).split("; ");
            const auto trace = Debugged::known(run.debugger->trace(
                {{DebugKernels::path(), line}, stop.captured(1).toInt(), stop.captured(2).toInt(), expressions}));
            for (qsizetype index = 0; index < expressions.size(); ++index) {
                const QString ours = trace.visits.value(stop.captured(3).toInt() - 1).value(index);
                const QStringList theirs = recorded.filter(
                    QRegularExpression(fill("^%1\t%2\t", line, QRegularExpression::escape(expressions[index]))));
                QVERIFY2(
                    theirs.size() == 1 && isSameValue(ours, theirs.first().section('\t', 2)),
                    qPrintable(fill("%1 on line %2 is %3, not %4", expressions[index], line, ours, theirs.value(0))));
            }
            ++stops;
        }
        QCOMPARE(stops, 20);
        QVERIFY(!isSameValue("{1.5, 2}", "{1.50000012, 2}"));
    }

    void eachLaneHasItsOwnValueOrNone() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("branches"), DebugKernels::path());
        const DebugStop& stop = run.goToVisit(0, 5, DebugKernels::lineOf("counts[bin] +="));
        QCOMPARE(lanesOf(stop, "index").mid(0, 7), QStringList({"0", "1", "2", "3", "4", "5", "6"}));
        QVERIFY(std::popcount(stop.activeLanes) < 32);
        // Lane 0 never enters the loop.
        QCOMPARE(lanesOf(stop, "bin").value(0, "missing"), "");
        QCOMPARE(lanesOf(stop, "steps").value(0), "0");
        QVERIFY(std::ranges::count(stop.groups, 0, &LaneGroup::warp) > 1);
    }

    void membersOpenAsRows() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("particles"), DebugKernels::path());
        run.view.expanded = {"own", "own.place", "in"};
        const DebugStop& stop = run.goToVisit(0, 2, DebugKernels::lineOf("energy(*own"));
        QCOMPARE(lanesOf(stop, "own.place.z").value(2), "-3");
        QCOMPARE(lanesOf(stop, "own.shade").mid(0, 2), QStringList({"Dark", "Light"}));
        QCOMPARE(lanesOf(stop, "in[1]").value(31), "-0.25");
    }

    void expressionsCountAsInC_data() {
        QTest::addColumn<QString>("text");
        const std::initializer_list<std::pair<const char*, const char*>> cases{
            {"1 + 2 * 3 << 1", "14"},
            {"-7 / 2 + 7 % 4", "0"},
            {"0x10 | 3 & ~1", "18"},
            {"1 / 3.0f", "0.33333334"},
            {"1e2", "100"},
            {"lane == 2 && !false ? n : 0", "2"},
            {"0 && 1 / 0", "false"},
            {"next", "&in[3]"},
            {"next - in", "3"},
            {"&next[2] + 1", "&in[6]"},
            {"*(in + 1)", "-0.25"},
            {"abs(in[0])", "2"},
            {"isnan(0.0 / 0)", "true"},
            {"narrow == total", "true"},
            {"&pairs[1].y", "&pairs[1][1]"},
            {"blockDim", "{x = 64, y = 1, z = 1}"},
            {"1 / 0", "<division by zero>"},
            {"in[256]", "<out of bounds>"},
            {"&lane", "<not in memory>"},
            {"wide", "<There is no wide here.>"},
            {"lane = 2", "<\"lane = 2\" cannot have \"=\" there.>"},
            {"in[1", "<\"in[1\" ends too early.>"},
            {"lane.x", "<int has no member x.>"},
            {"blockDim + 1", "<A value of type uint3 is no number.>"}};
        for (const auto& [expression, text] : cases)
            QTest::newRow(expression) << text;
    }

    void expressionsCountAsInC() {
        QFETCH(QString, text);
        Debugged run(DebugKernels::module(), DebugKernels::launch("shuffles"), DebugKernels::path());
        run.goToVisit(0, 2, DebugKernels::lineOf("if (lane == 0)"));
        QCOMPARE(run.valueOf(QTest::currentDataTag()), text);
    }

    void anyTextGivesAValueOrSaysWhyNot() {
        Debugged run(DebugKernels::module(), DebugKernels::launch("particles"), DebugKernels::path());
        run.goToVisit(0, 2, DebugKernels::lineOf("energy(*own"));
        const QStringList tokens = QString("own particle in index field . -> [ ] ( ) * & - % / << 0 1 "
                                           "9223372036854775807 1e999 place x level ? : ä")
                                       .split(' ');
        QRandomGenerator random(3);
        while (run.view.watches.size() < 900)
            run.view.watches.append(
                tabulate(random.bounded(1, 7), [&](int) { return tokens[random.bounded(tokens.size())]; }).join(' '));
        run.view.watches.append(QString(5000, '('));
        for (const VariableRow& row : run.move({}).variables)
            QVERIFY2(!row.values.value(2).isEmpty(), qPrintable(row.expression));
    }

    void plainPtxShowsItsRegisters() {
        Debugged run(kernelAround("cvt.rn.f32.u32 %f1, %r0;\nsetp.gt.u32 %p1, %r0, 1;\nst.global.f32 [%rd1], %f1;"),
                     {.kernel = "k", .block = {4}, .parameters = {bufferOf("out", QList<float>(4))}});
        QVERIFY(!run.debugger->describe().hasVariables);
        const DebugStop& stop = run.goToVisit(0, 3, firstBodyLine + 2);
        QCOMPARE(stop.variables.value(0).values.mid(0, 5), QStringList({"false", "false", "true", "true", ""}));
        QCOMPARE(run.valueOf("%f1 / 2"), "1.5");
    }
};

WD_REGISTER_TEST(DebugValuesTest)

} // namespace warpdesk::test

#include "debug_values_test.moc"
