#include "ui/shell/file_commands.h"

#include "core/build/result/triton_entry.h"
#include "core/counters/ncu.h"
#include "core/project_file/examples.h"

#include "ui/widgets/save_dialog.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/projects.h"

#include <QFileDialog>
#include <QMessageBox>

#include <algorithm>

namespace warpdesk {
namespace {

int ask(const QString& title, const QString& text, QMessageBox::StandardButtons answers, QWidget* window) {
    QMessageBox question(QMessageBox::Question, title, text, answers, window);
    question.setTextFormat(Qt::PlainText);
    return question.exec();
}

/// The Python comes to the front, and the PTX stays what is built.
void openTritonEntry(const QString& ptxPath, Documents& documents) {
    if (const Document* ptx = documents.open(ptxPath))
        if (const QStringList sources = pythonSourcesOf(ptx::parse(ptx->text())); !sources.isEmpty())
            documents.open(sources.first());
}

} // namespace

FileCommands::FileCommands(Workspace& workspace, Projects& projects, QWidget* window)
    : QObject(window), workspace_(workspace), projects_(projects), window_(window) {}

QString FileCommands::folder() const {
    const Documents& documents = workspace_.documents;
    const bool isOnDisk = documents.current() != nullptr && documents.current()->kind() != Document::Kind::Untitled;
    return isOnDisk || documents.folder().isEmpty() ? folderNear(documents.current()) : documents.folder();
}

void FileCommands::createKernel() {
    workspace_.documents.create("untitled.cu", "__global__ void kernel(float* data, int n) {\n"
                                               "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                               "    if (i < n)\n"
                                               "        data[i] = 0;\n"
                                               "}\n");
}

void FileCommands::openExample(const QString& name) {
    for (const Example& example : examples()) {
        if (example.file != name)
            continue;
        Document* const document = workspace_.documents.create(name, example.text);
        if (!example.architectures.isEmpty())
            document->changeOptions([&](BuildOptions& options) { options.architectures = example.architectures; });
        document->changePlans([&](LaunchPlans& plans) { plans = example.plans; });
    }
}

void FileCommands::open() {
    const QString filters =
        "Kernels, projects and binaries (*.warpdesk *.cu *.cuh *.h *.hpp *.ptx *.cl *.cubin *.fatbin *.o *.a *.so "
        "*.so.* *.cdfy *.ncu-rep);;All files (*)";
    for (const QString& path : QFileDialog::getOpenFileNames(window_, "Open", folder(), filters))
        openPath(path);
}

void FileCommands::openFolder() {
    if (const QString path = QFileDialog::getExistingDirectory(window_, "Open Folder", folder()); !path.isEmpty())
        openPath(path);
}

void FileCommands::openPath(const QString& path) {
    Documents& documents = workspace_.documents;
    if (const QString ptx = ptxOfTritonEntry(path); isTritonPtx(ptx)) {
        openTritonEntry(ptx, documents);
    } else if (QFileInfo(path).isDir()) {
        if (documents.setFolder(path))
            Q_EMIT folderOpened(documents.folder());
    } else if (isProjectPath(path)) {
        projects_.open(path);
    } else if (isNcuReportPath(path)) {
        workspace_.profiler->openReport(path);
    } else {
        documents.open(path);
    }
}

bool FileCommands::mayReplace(const QString& path) {
    return ask("Changed on Disk",
               fill("Another program has changed %1. Save over its changes?", QFileInfo(path).fileName()),
               QMessageBox::Save | QMessageBox::Cancel, window_) == QMessageBox::Save;
}

bool FileCommands::save(Document* document) {
    if (document == nullptr || document->kind() != Document::Kind::Saved)
        return saveAs(document);
    document->followDisk();
    if (document->isModified() && ((document->conflictsWithDisk() && !mayReplace(document->path())) ||
                                   !workspace_.documents.save(*document, document->path())))
        return false;
    projects_.followDisk(*document);
    const ProjectLink link = projects_.linkOf(document);
    return !projects_.isModified(*document) ||
           ((!link.conflictsWithDisk || mayReplace(link.path)) && projects_.save(*document, link.path));
}

bool FileCommands::saveProjectAs(Document* document) {
    // A project refers to its source by path, so the source must be saved first.
    if (document == nullptr || (document->kind() != Document::Kind::Saved && !saveAs(document)))
        return false;
    const QString own = projects_.linkOf(document).path;
    const QString beside = QDir(folder()).filePath(QFileInfo(document->path()).completeBaseName() + projectEnding);
    const QString path = askWhereToSave(*window_, "Save Project As", own.isEmpty() ? beside : own,
                                        {fill("Warpdesk projects (*%1)", projectEnding)});
    if (path.isEmpty())
        return false;
    if (!isProjectPath(path)) {
        Q_EMIT failed({ErrorKind::BadInput, fill("%1 would not open as a project.", path),
                       fill("Choose a name that ends in %1.", projectEnding)});
        return false;
    }
    if (document != workspace_.builder.subject())
        return projects_.save(*document, path);
    Launches& launches = *workspace_.launches;
    launches.keepSpec();
    if (!projects_.save(*document, path))
        return false;
    // The launch gets its default arguments only once the kernel's types are read.
    launches.whenSignatureIsRead(*this, [this, document] {
        if (projects_.isModified(*document))
            projects_.save(*document, projects_.linkOf(document).path);
    });
    return true;
}

bool FileCommands::saveAs(Document* document) {
    if (document == nullptr || document->kind() == Document::Kind::Binary)
        return false;
    const QString path = askWhereToSave(*window_, "Save As", QDir(folder()).filePath(document->name()));
    return !path.isEmpty() && workspace_.documents.save(*document, path);
}

bool FileCommands::mayDiscard(Document* document) {
    QStringList changed;
    if (document->isModified())
        changed.append(document->name());
    if (projects_.isModified(*document))
        changed.append(QFileInfo(projects_.linkOf(document).path).fileName());
    if (changed.isEmpty())
        return true;
    workspace_.documents.setCurrent(document);
    const int answer = ask("Unsaved Changes", fill("Save the changes to %1?", changed.join(" and ")),
                           QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(document));
}

bool FileCommands::close(Document* document) {
    if (document == nullptr || !mayDiscard(document))
        return false;
    workspace_.documents.close(document);
    return true;
}

bool FileCommands::mayQuit() {
    const QList<Document*> all = workspace_.documents.all();
    if (!std::ranges::all_of(all, [this](Document* document) { return mayDiscard(document); }))
        return false;
    for (Document* document : all) {
        if (projects_.isModified(*document))
            projects_.revert(*document);
        if (document->isModified() && !document->revert())
            workspace_.documents.close(document);
    }
    return true;
}

bool FileCommands::canExport(Output output) const {
    // An exported file would carry no label that says "stale" or "preview".
    const Snapshot latest = workspace_.builder.target().latest;
    return latest && !workspace_.builder.isStale(latest) && !latest->isPreview &&
           !(output == Output::Ptx ? latest->ptx() : latest->cubin).isEmpty();
}

void FileCommands::exportOutput(Output output) {
    if (!canExport(output))
        return;
    const Snapshot latest = workspace_.builder.target().latest;
    const bool isPtx = output == Output::Ptx;
    const QString name = fill("%1.%2.%3", QFileInfo(latest->file).completeBaseName(),
                              latest->architecture ? latest->targetTag() : "opencl", isPtx ? "ptx" : "cubin");
    const QString path = askWhereToSave(*window_, isPtx ? "Export PTX" : "Export Cubin", QDir(folder()).filePath(name));
    if (path.isEmpty())
        return;
    if (const auto written = writeFile(path, isPtx ? latest->ptx() : latest->cubin); !written)
        Q_EMIT failed(written.error());
}

} // namespace warpdesk
