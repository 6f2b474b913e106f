#include "catalog/paths.h"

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

const char *path_tidied(Job *job, const char *path) {
    FilePath tidy;
    return text_printed(job, "%s", path_resolve("", bytes_of(path), &tidy) ? tidy.text : path);
}

static bool leads_out(const char *path) {
    return *path == '/' || strncmp(path, "../", 3) == 0 || strcmp(path, "..") == 0;
}

bool path_is_inside(const char *path) {
    FilePath tidy;
    return *path && !leads_out(path) && path_resolve("", bytes_of(path), &tidy) &&
           strcmp(tidy.text, path) == 0;
}

const char *path_below(const char *folder, const char *path) {
    size_t size = strlen(folder);
    if (strncmp(path, folder, size) != 0)
        return NULL;
    const char *rest = path + size;
    bool needs_slash = size && folder[size - 1] != '/' && *rest;
    if (needs_slash && *rest != '/')
        return NULL;
    return leads_out(rest + needs_slash) ? NULL : rest + needs_slash;
}

static const char *absolute(Job *job, const char *path) {
    const char *here = *path == '/' ? "" : real_path(job, "");
    const char *joined = here ? path_join(job, here, path) : NULL;
    return joined ? path_tidied(job, joined) : NULL;
}

const char *path_relative(Job *job, const char *folder, const char *path) {
    const char *below = path_below(folder, path), *up = "";
    if (below)
        return job_string(job, bytes_of(below));
    folder = absolute(job, folder);
    path = absolute(job, path);
    while (folder && path && up && !(below = path_below(folder, path)) && *path_base(folder)) {
        folder = folder_of(job, folder);
        up = path_join(job, up, "..");
    }
    if (!folder || !path || !up)
        return NULL;
    return below && *below ? path_join(job, up, below) : job_string(job, bytes_of(up));
}

const char *folder_holding(Job *job, const char *file, const char *ending) {
    FilePath folder, up = {"."};
    size_t size = 1;
    for (; (ending = strchr(ending, '/')) && size + 3 < sizeof up.text; ending++)
        size = (size_t)(stpcpy(up.text + size, "/..") - up.text);
    return job_string(job,
                      bytes_of(path_resolve(file, bytes_of(up.text), &folder) ? folder.text : ""));
}
