#include "catalog/disk.h"

#include <errno.h>
#include <string.h>

#include "catalog/dependencies.h"
#include "catalog/disk_index.h"
#include "catalog/paths.h"
#include "catalog/reach.h"

typedef struct {
    const Volume *volume;
    const char *real;    /* NULL unless the job may read it */
    const char *refusal; /* why not, if it is there */
} Access;

static Access admit(DiskView *view, const char *path) {
    const Input *input = view->input;
    const Workspace *workspace = view->workspace;
    bool is_input = strcmp(path, input->name) == 0;
    bool is_environment = workspace->environment && strcmp(path, workspace->environment) == 0;
    const Volume *volume =
        is_environment && volume_type_at(&DISK, view->job, path) ? &DISK : input->volume;
    const char *real = volume->real_path(volume, view->job, is_input ? input->path : path);
    if (real && input->real_output && strcmp(real, input->real_output) == 0)
        view->output_is_source = true;
    NodeType type = real ? volume->type(volume, real) : NODE_NONE;
    if (type == NODE_NONE)
        return (Access){0};
    if (!is_in_reach(view, real) && !is_environment && !(is_input && input->named))
        return (Access){.refusal = "it lies outside the input's folder; to allow it, pass --root "
                                   "with a folder that holds it"};
    if (type != NODE_FILE)
        return (Access){.refusal = "it is not a plain file"};
    uint32_t output = names_find(&workspace->outputs, bytes_of(real));
    if (output != NO_INDEX && !view->output_is_source && volume->is_ours(volume, real))
        return (Access){.refusal = "it is a picture that this command writes"};
    if (output != NO_INDEX)
        workspace->readers[output] = input;
    return (Access){volume, real, NULL};
}

static bool has(FileBroker *broker, const char *path) {
    DiskView *view = (DiskView *)broker;
    if (view->tracks)
        dependencies_add(view, path);
    Access access = admit(view, path);
    if (access.refusal && !view->withheld)
        view->withheld = text_printed(view->job, "%s was not read: %s", path, access.refusal);
    job_free(view->job, access.real);
    return access.real;
}

static int open_file(FileBroker *broker, const char *path, size_t *size) {
    DiskView *view = (DiskView *)broker;
    if (view->tracks)
        dependencies_add(view, path);
    Access access = admit(view, path);
    int file = access.real ? access.volume->open(access.volume, access.real, size) : -1;
    if (file < 0)
        job_fail(view->job, FAULT_MISSING_FILE, (Place){path, 0}, "can't read the file: %s",
                 access.refusal ? access.refusal : strerror(access.real ? errno : ENOENT));
    job_free(view->job, access.real);
    return file;
}

static const PathIndex *list(FileBroker *broker, Reach reach) {
    DiskView *view = (DiskView *)broker;
    view->dependencies.searched[reach] = true;
    return disk_index(view, view->job, reach);
}

static void remember_digest(Workspace *workspace, const char *real, Digest digest) {
    pthread_mutex_lock(&workspace->lock);
    if (list_reserve(workspace->arena, &workspace->digests, 1) &&
        names_add_copy(workspace->arena, &workspace->digested, bytes_of(real)) ==
            workspace->digests.count)
        workspace->digests.items[workspace->digests.count++] = digest;
    pthread_mutex_unlock(&workspace->lock);
}

/* A texture that a thousand models share is read once. */
Digest disk_digest(DiskView *view, const char *path) {
    Workspace *workspace = view->workspace;
    Access access = admit(view, path);
    Digest digest = {""};
    if (!access.real)
        return digest;
    pthread_mutex_lock(&workspace->lock);
    uint32_t known = names_find(&workspace->digested, bytes_of(access.real));
    if (known != NO_INDEX)
        digest = workspace->digests.items[known];
    pthread_mutex_unlock(&workspace->lock);
    if (known == NO_INDEX) {
        digest = digest_of_file(access.volume->open(access.volume, access.real, &(size_t){0}));
        remember_digest(workspace, access.real, digest);
    }
    job_free(view->job, access.real);
    return digest;
}

bool workspace_begin(Workspace *workspace, Job *arena, const char *root) {
    static atomic_size_t serials;
    *workspace = (Workspace){.arena = arena,
                             .serial = ++serials,
                             .root = root,
                             .real_root = root ? real_path(arena, root) : NULL,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    return job_continues(arena);
}

void disk_view_begin(DiskView *view, Job *job, Workspace *workspace, Input *input) {
    *view = (DiskView){
        .broker = {.has = has, .open = open_file, .list = list, .serial = workspace->serial},
        .job = job,
        .workspace = workspace,
        .input = input,
    };
}
