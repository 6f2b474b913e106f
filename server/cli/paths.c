#include "cli/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image/picture_format.h"
#include "input/files/path.h"

char *text_printed(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = job_alloc(job, size, 1);
    va_start(arguments, format);
    if (text)
        vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *path_join(Job *job, const char *folder, const char *name) {
    bool needs_slash = *folder && *path_base(folder);
    return text_printed(job, "%s%s%s", folder, needs_slash ? "/" : "", name);
}

const char *folder_of(Job *job, const char *path) {
    size_t size = (size_t)(path_base(path) - path);
    return job_string(job, (Bytes){path, size > 1 ? size - 1 : size});
}

const char *real_path(Job *job, const char *path) {
    char existing[PATH_MAX], real[PATH_MAX];
    size_t size = strlen(path);
    for (; size; size = (size_t)(path_base(existing) - existing)) {
        size -= size > 1 && path[size - 1] == '/';
        snprintf(existing, sizeof existing, "%.*s", (int)size, path);
        if (realpath(existing, real))
            break;
    }
    if (!size && !realpath(".", real))
        *real = '\0';
    const char *rest = path + size + strspn(path + size, "/");
    return *rest ? path_join(job, real, rest) : job_string(job, (Bytes){real, strlen(real)});
}

bool lies_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return size && strncmp(path, folder, size) == 0 &&
           (size == 1 || path[size] == '/' || path[size] == '\0');
}

Occupant occupant_of(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return OCCUPANT_NONE;
    int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return OCCUPANT_FOREIGN;
    char start[PICTURE_SIGNED_BYTES];
    ssize_t size = read(file, start, sizeof start);
    close(file);
    Bytes head = {start, size > 0 ? (size_t)size : 0};
    return picture_is_ours(head) ? OCCUPANT_OURS : OCCUPANT_FOREIGN;
}

/* Some file systems don't give the type with the name. */
static unsigned type_of(DIR *listing, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type == DT_UNKNOWN &&
        fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return IFTODT(status.st_mode);
    return entry->d_type;
}

static bool list_folder(Job *job, const char *folder, NameList *folders, FoundList *found) {
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing) {
        Found unreadable = {.path = folder, .error = errno};
        return list_push(job, found, unreadable);
    }
    bool kept = true;
    for (const struct dirent *entry; kept && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || strcmp(entry->d_name, "__MACOSX") == 0)
            continue;
        unsigned type = type_of(listing, entry);
        Found file = {.path = path_join(job, folder, entry->d_name), .is_link = type == DT_LNK};
        kept = file.path &&
               (type == DT_DIR ? list_push(job, folders, file.path) : list_push(job, found, file));
    }
    closedir(listing);
    return kept;
}

bool walk_folder(Job *job, const char *folder, size_t most, FoundList *found) {
    NameList folders = {0};
    if (!list_push(job, &folders, folder))
        return false;
    /* A level that doesn't fit is dropped whole, so the order of a listing never matters. */
    size_t level_end = 1, whole_levels = 0;
    for (size_t i = 0; i < folders.count; i++) {
        if (!list_folder(job, folders.items[i], &folders, found))
            return false;
        bool full = folders.count + found->count > most;
        if (i + 1 == level_end) {
            whole_levels = found->count;
            level_end = folders.count;
        }
        if (full)
            break;
    }
    found->count = whole_levels;
    job_free(job, folders.items);
    return true;
}
