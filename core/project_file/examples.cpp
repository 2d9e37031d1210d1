#include "core/project_file/examples.h"

#include "core/os/files.h"
#include "core/serial/table.h"
#include "core/sweep/sweep.h"

namespace warpdesk {
namespace {

void addExampleLaunch(const TableRow& row, LaunchPlans& plans) {
    const auto words = [&](const char* column) { return row[column].split(' ', Qt::SkipEmptyParts); };
    plans.launches.append({.kernel = row["kernel"],
                           .size = Dim3::parse(row["size"]),
                           .block = Dim3::parse(row["block"]),
                           .perThread = words("perThread"),
                           .arguments = words("arguments")});
    for (const QString& axis : words("sweep"))
        plans.sweeps[row["kernel"]].axes.append(parseAxis(axis).value());
}

} // namespace

QList<Example> examples() {
    const QList<TableRow> launches = readTable(":/tables/example-launches.tsv");
    QList<Example> all;
    for (const TableRow& row : readTable(":/examples/examples.tsv")) {
        Example& example =
            all.emplace_back(Example{row["file"], row["title"], readResource(":/examples/" + row["file"])});
        if (const auto architecture = Architecture::parse(row["architecture"]))
            example.architectures = {*architecture};
        for (const TableRow& launch : launches)
            if (launch["file"] == example.file)
                addExampleLaunch(launch, example.plans);
    }
    return all;
}

} // namespace warpdesk
