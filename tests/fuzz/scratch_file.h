#pragma once

#include <QFile>
#include <QTemporaryDir>

namespace warpdesk::fuzz {

/// For readers that take a path. The file's folder lasts as long as the fuzzer.
inline QString fileHolding(const QString& name, const QByteArray& bytes) {
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("The fuzzer cannot write its input.");
    return file.fileName();
}

} // namespace warpdesk::fuzz
