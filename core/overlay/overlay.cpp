// Replaces the C library's calls by which gcc, clang and NVRTC find and read files. See layout.h.
// It runs inside other programs, so it uses neither Qt nor the C++ library, and allocates nothing.
#undef _FORTIFY_SOURCE // It would define open inline.

#include "core/overlay/layout.h"

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpdesk::file_overlay {
namespace {

class PathBuffer {
public:
    /// False if the result is too long for a path.
    __attribute__((format(printf, 2, 3))) bool print(const char* format, ...) {
        va_list values;
        va_start(values, format);
        const int length = std::vsnprintf(text, sizeof text, format, values);
        va_end(values);
        return length >= 0 && length < PATH_MAX;
    }

    char text[PATH_MAX];
};

// The "at" calls are not replaced, so they reach the real files.
bool isOnDisk(const char* path) {
    return ::faccessat(AT_FDCWD, path, F_OK, 0) == 0;
}

/// Files from Windows often have backslashes in their #include lines. A folder's real name may have them too.
void mendBackslashes(PathBuffer& path) {
    if (std::strchr(path.text, '\\') == nullptr || isOnDisk(path.text))
        return;
    PathBuffer guess = path;
    while (char* last = std::strrchr(guess.text, '\\')) {
        *last = '/';
        if (isOnDisk(guess.text)) {
            path = guess;
            return;
        }
    }
}

/// Where the file lies that the compiler means by this path.
bool locate(const char* root, const char* path, PathBuffer& place) {
    const char* plain = std::strncmp(path, "./", 2) == 0 ? path + 2 : path;
    const std::size_t length = std::strlen(copyFolder);
    const bool isBesideCopy = std::strncmp(plain, copyFolder, length) == 0 && plain[length] == '/';
    const char* name = isBesideCopy ? plain + length + 1 : nullptr;
    const bool isNeighbour = isBesideCopy && (std::strchr(name, '/') != nullptr || *name == '.' || !isOnDisk(path));
    if (!(isNeighbour ? place.print("%s/%s/%s", root, sourceFolderLink, name) : place.print("%s", path)))
        return false;
    mendBackslashes(place);
    return true;
}

bool findStandIn(const char* root, PathBuffer& place, PathBuffer& standIn) {
    struct stat file{};
    const char* name = "";
    if (::fstatat(AT_FDCWD, place.text, &file, 0) != 0) {
        char* slash = std::strrchr(place.text, '/');
        if (slash == nullptr)
            return false;
        *slash = '\0';
        const bool hasFolder = ::fstatat(AT_FDCWD, slash == place.text ? "/" : place.text, &file, 0) == 0;
        *slash = '/';
        if (!hasFolder)
            return false;
        name = slash + 1;
    }
    return standIn.print("%s/%s/%llu-%llu%s%s", root, standInFolder, static_cast<unsigned long long>(file.st_dev),
                         static_cast<unsigned long long>(file.st_ino), *name == '\0' ? "" : "-", name) &&
           isOnDisk(standIn.text);
}

void trace(const char* root, const char* path) {
    PathBuffer buffer;
    if (!buffer.print("%s/%s", root, traceFile))
        return;
    const int file = ::openat(AT_FDCWD, buffer.text, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return;
    // A trace with a gap would pass for a whole one, and a missing one does not.
    const bool fits = buffer.print("%d %s", ::getpid(), path);
    const auto size = static_cast<ssize_t>(std::strlen(buffer.text) + 1);
    if (fits && ::write(file, buffer.text, static_cast<std::size_t>(size)) != size &&
        buffer.print("%s/%s", root, traceFile))
        ::unlink(buffer.text);
    ::close(file);
}

enum class Use { Look, Read, Write };

/// The path to give the C library in place of the compiler's.
class Redirected {
public:
    Redirected(const char* path, Use use) : path_(path) {
        const char* root = std::getenv(rootVariable);
        if (root == nullptr || path == nullptr || use == Use::Write || !locate(root, path, place_))
            return;
        path_ = findStandIn(root, place_, standIn_) ? standIn_.text : place_.text;
        if (use == Use::Read || !isOnDisk(path_))
            trace(root, place_.text);
    }

    [[nodiscard]] const char* path() const { return path_; }

private:
    const char* path_;
    PathBuffer place_;
    PathBuffer standIn_;
};

int openFile(const char* path, int flags, va_list rest) {
    const bool hasMode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    const Redirected file(path, (flags & O_ACCMODE) == O_RDONLY && !hasMode ? Use::Read : Use::Write);
    return ::openat(AT_FDCWD, file.path(), flags, hasMode ? va_arg(rest, mode_t) : 0);
}

FILE* openStream(const char* path, const char* mode) {
    const auto next = reinterpret_cast<decltype(&::fopen)>(::dlsym(RTLD_NEXT, "fopen"));
    const bool reads = *mode == 'r' && std::strchr(mode, '+') == nullptr;
    return next(Redirected(path, reads ? Use::Read : Use::Write).path(), mode);
}

int lookAt(const char* path, void* status) {
    static_assert(sizeof(struct stat) == sizeof(struct stat64));
    return ::fstatat(AT_FDCWD, Redirected(path, Use::Look).path(), static_cast<struct stat*>(status), 0);
}

} // namespace
} // namespace warpdesk::file_overlay

using namespace warpdesk::file_overlay;

extern "C" {

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = openFile(path, flags, rest);
    va_end(rest);
    return file;
}
int open64(const char*, int, ...) __attribute__((alias("open"), nonnull(1)));

FILE* fopen(const char* path, const char* mode) {
    return openStream(path, mode);
}
FILE* fopen64(const char* path, const char* mode) {
    return openStream(path, mode);
}

int stat(const char* path, struct stat* status) noexcept {
    return lookAt(path, status);
}
int stat64(const char* path, struct stat64* status) noexcept {
    return lookAt(path, status);
}

// What programs built for an older C library call, such as NVRTC and conda's g++.
int __xstat(int /*version*/, const char* path, struct stat* status) noexcept {
    return lookAt(path, status);
}
int __xstat64(int /*version*/, const char* path, struct stat64* status) noexcept {
    return lookAt(path, status);
}

} // extern "C"
