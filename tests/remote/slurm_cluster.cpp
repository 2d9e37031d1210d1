#include "tests/remote/slurm_cluster.h"

#include <QDir>
#include <QRandomGenerator>

#include <sched.h>
#include <unistd.h>

namespace warpdesk::test {
namespace {

constexpr auto slurmConfiguration = R"(ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=%1/munge.socket
StateSaveLocation=%1/state
SlurmdSpoolDir=%1/spool
SlurmctldPidFile=%1/slurmctld.pid
SlurmdPidFile=%1/slurmd.pid
SlurmctldLogFile=%1/slurmctld.log
SlurmdLogFile=%1/slurmd.log
SlurmctldDebug=error
SlurmdDebug=error
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2
PartitionName=test Nodes=ALL Default=YES
)";

QString slurmSays(const QString& program, const QStringList& arguments) {
    const auto result = run({program, arguments}, {});
    return (result ? result->messages() : result.error().text()).trimmed();
}

Result<> enterLoopbackNetwork() {
    const QByteArray name = "localhost";
    if (::unshare(CLONE_NEWNET | CLONE_NEWUTS) != 0 || ::sethostname(name.constData(), name.size()) != 0)
        return fail(ErrorKind::Missing, "Cannot make a network of the test's own: " + qt_error_string());
    // With 127.0.0.1 alone, the resolver tells Slurm that there is no IPv4.
    const QString said = slurmSays("sh", {"-c", "ip link set lo up && ip address add 127.0.0.2/8 dev lo"});
    if (!said.isEmpty())
        return fail(ErrorKind::ToolFailed, said);
    return {};
}

} // namespace

QString SlurmCluster::obstacle() {
    if (!QFile::exists("/usr/sbin/slurmctld"))
        return "Slurm is not installed; packaging/setup --slurm installs it.";
    return ::geteuid() == 0 ? QString() : "The Slurm test needs root.";
}

Result<> SlurmCluster::start() {
    WD_TRY(enterLoopbackNetwork());
    const QString root = files_.path();
    std::array<quint32, 16> key{};
    QRandomGenerator::system()->generate(key.begin(), key.end());
    QFile::setPermissions(files_.write("munge.key", {reinterpret_cast<const char*>(key.data()), sizeof key}),
                          QFile::ReadOwner);
    files_.write("gres.conf", "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");
    qputenv("SLURM_CONF", files_.write("slurm.conf", fill(slurmConfiguration, root).toUtf8()).toUtf8());
    for (const char* name : {"state", "spool"})
        QDir(root).mkdir(name);

    QStringList forMunge{"--foreground", "--force"};
    for (const char* option : {"--socket=%1/munge.socket", "--key-file=%1/munge.key", "--pid-file=%1/munge.pid",
                               "--seed-file=%1/munge.seed"})
        forMunge.append(fill(option, root));
    daemons_.push_back(WD_TRY(ChildProcess::start({"/usr/sbin/munged", forMunge})));
    if (!QTest::qWaitFor([&] { return QFile::exists(root + "/munge.socket"); }, 30'000))
        return fail(ErrorKind::ToolFailed, "munged did not start.");
    for (const char* daemon : {"/usr/sbin/slurmctld", "/usr/sbin/slurmd"})
        daemons_.push_back(WD_TRY(ChildProcess::start({daemon, {"-D"}})));
    if (QTest::qWaitFor([] { return slurmSays("sinfo", {"--noheader", "--format=%t"}) == "idle"; }, 60'000))
        return {};
    return fail(ErrorKind::ToolFailed,
                "The node is not ready: " + slurmSays("cat", {root + "/slurmctld.log", root + "/slurmd.log"}));
}

SlurmCluster::~SlurmCluster() {
    for (; !daemons_.empty(); daemons_.pop_back()) {
        daemons_.back()->terminate();
        for (const QDeadlineTimer deadline(10'000);
             daemons_.back()->wait(deadline, {}) == ChildProcess::Event::Progress;) {
        }
    }
}

Remote SlurmCluster::remote(const QString& name, int gpus) const {
    return {name, fill("srun --gres=gpu:%1 --export=ALL,TMPDIR=%2", gpus, folder.path()), defaultWorkerProgram()};
}

QStringList SlurmCluster::jobs(bool alsoEnded) {
    return slurmSays("squeue", {"--noheader", "--sort=i", "--format=%i %T", alsoEnded ? "--states=all" : "--all"})
        .split('\n', Qt::SkipEmptyParts);
}

} // namespace warpdesk::test
