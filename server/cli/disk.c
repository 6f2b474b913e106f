#include "cli/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/disk_index.h"
#include "cli/paths.h"
#include "cli/reach.h"

enum { BYTES_A_READ = 2 << 20 };

static bool is_input(const DiskView *view, const char *path) {
    return strcmp(path, view->file.name) == 0;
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
    if (!is_in_reach(view, real) && !(input->named && is_input(view, path)))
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

static bool has(const Disk *disk, const char *path) {
    DiskView *view = (DiskView *)disk;
    const char *why, *real = admit(view, path, &why);
    if (!real && why && !view->withheld)
        view->withheld = text_printed(view->job, "%s was not read: %s", path, why);
    job_free(view->job, real);
    return real;
}

typedef struct {
    int file;
    char *data;
    size_t size;
    atomic_int error;
} Reading;

static void read_part(void *context, size_t index, size_t worker) {
    (void)worker;
    Reading *reading = context;
    size_t at = index * BYTES_A_READ;
    size_t end = reading->size - at < BYTES_A_READ ? reading->size : at + BYTES_A_READ;
    while (at < end) {
        ssize_t got = pread(reading->file, reading->data + at, end - at, (off_t)at);
        if (got <= 0) {
            reading->error = got ? errno : ENODATA;
            return;
        }
        at += (size_t)got;
    }
}

/* Returns 0 or an errno. The job may have failed either way. */
static int read_whole(Job *job, const char *real, Bytes *content) {
    Reading reading = {.file = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
    if (reading.file < 0)
        return errno;
    struct stat status;
    if (fstat(reading.file, &status) != 0) {
        reading.error = errno;
    } else {
        reading.size = (size_t)status.st_size;
        reading.data = job_alloc(job, reading.size, 1);
        job_parallel(job, (reading.size + BYTES_A_READ - 1) / BYTES_A_READ, read_part, &reading);
    }
    close(reading.file);
    *content = (Bytes){reading.data, reading.size};
    return reading.error;
}

static bool read_file(const Disk *disk, Job *job, const char *path, Bytes *content) {
    const char *why, *real = admit((DiskView *)disk, path, &why);
    int error = real ? read_whole(job, real, content) : ENOENT;
    job_free(job, real);
    if (error)
        job_fail(job, FAULT_MISSING_FILE, (Place){path, 0}, "can't read the file: %s",
                 !real && why ? why : strerror(error));
    return job_continues(job);
}

static const PathIndex *list(const Disk *disk, Job *job, Reach reach) {
    return disk_index((const DiskView *)disk, job, reach);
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
        .disk = {.has = has, .read = read_file, .list = list},
        .source = {.files = &view->file, .count = 1, .disk = &view->disk},
        .file.name = input->name,
        .job = job,
        .workspace = workspace,
        .input = input,
    };
}
