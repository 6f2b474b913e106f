#include "cli/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/disk_index.h"
#include "cli/paths.h"
#include "cli/reach.h"
#include "input/files/path.h"

static bool is_input(const DiskView *view, const char *path) {
    return strcmp(path, view->input->name) == 0;
}

static bool is_named_by_user(const DiskView *view, const char *path) {
    Path environment;
    return (view->input->named && is_input(view, path)) ||
           (path_resolve("", bytes_of(view->options.environment), &environment) &&
            strcmp(path, environment.text) == 0);
}

/* The real place of a file, if the job may read it; or else `why` not. */
static const char *admit(DiskView *view, const char *path, const char **why) {
    const Input *input = view->input;
    const char *real = real_path(view->job, is_input(view, path) ? input->path : path);
    struct stat status;
    if (real && input->real_output && strcmp(real, input->real_output) == 0)
        view->output_is_source = true;
    if (!real || lstat(real, &status) != 0) {
        *why = NULL;
        return NULL;
    }
    uint32_t output = names_find(&view->workspace->outputs, bytes_of(real));
    if (!is_in_reach(view, real) && !is_named_by_user(view, path))
        *why = "it lies outside the input's folder; to allow it, pass --root with a folder that "
               "holds it";
    else if (!S_ISREG(status.st_mode))
        *why = "it is not a plain file";
    else if (output != NO_INDEX && !view->output_is_source && occupant_of(real) == OCCUPANT_OURS)
        *why = "it is a picture that this command writes";
    else
        *why = NULL;
    if (!*why && output != NO_INDEX)
        view->workspace->readers[output] = input;
    return *why ? NULL : real;
}

static bool has(FileBroker *broker, const char *path) {
    DiskView *view = (DiskView *)broker;
    const char *why, *real = admit(view, path, &why);
    if (!real && why && !view->withheld)
        view->withheld = text_printed(view->job, "%s was not read: %s", path, why);
    job_free(view->job, real);
    return real;
}

/* Sets errno if it returns -1. */
static int open_real(const char *real, size_t *size) {
    struct stat status;
    int file = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    *size = file >= 0 && fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    return file;
}

static int open_file(FileBroker *broker, const char *path, size_t *size) {
    DiskView *view = (DiskView *)broker;
    const char *why, *real = admit(view, path, &why);
    int file = real ? open_real(real, size) : -1;
    if (file < 0)
        job_fail(view->job, FAULT_MISSING_FILE, (Place){path, 0}, "can't read the file: %s",
                 why ? why : strerror(real ? errno : ENOENT));
    job_free(view->job, real);
    return file;
}

static const PathIndex *list(FileBroker *broker, Reach reach) {
    const DiskView *view = (const DiskView *)broker;
    return disk_index(view, view->job, reach);
}

bool workspace_begin(Workspace *workspace, Job *arena, const char *root) {
    *workspace = (Workspace){.arena = arena,
                             .root = root,
                             .real_root = root ? real_path(arena, root) : NULL,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    return job_continues(arena);
}

void disk_view_begin(DiskView *view, Job *job, Workspace *workspace, const Input *input) {
    *view = (DiskView){
        .broker = {.has = has, .open = open_file, .list = list},
        .job = job,
        .workspace = workspace,
        .input = input,
    };
}
