#include "cli/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/paths.h"
#include "input/files/path.h"

enum {
    MOST_NAMES_SEARCHED = 50000, /* so that a model in a home folder doesn't wait for all of it */
    BYTES_A_READ = 2 << 20,
};

static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_in_reach(const DiskView *view, const char *real) {
    return lies_within(real, view->input->real_root) ||
           lies_within(real, view->workspace->real_directory);
}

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
    if (!is_in_reach(view, real) && !(input->named && is_input(view, path)))
        *why = "it lies outside the working directory and the input's folder";
    else if (!S_ISREG(status.st_mode))
        *why = "it is not a plain file";
    else if (!view->output_is_source &&
             names_find(&view->workspace->outputs, bytes_of(real)) != NO_INDEX &&
             picture_at(real) == PICTURE_OURS)
        *why = "it is a picture that this command writes";
    else
        return real;
    return NULL;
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

static bool is_png(const Found *file) {
    const char *extension = strrchr(file->path, '.');
    return extension && strcasecmp(extension, ".png") == 0;
}

static bool is_readable(const DiskView *view, const Found *file) {
    if (file->error || strlen(file->path) > MAX_NAME_BYTES)
        return false;
    if (!file->is_link)
        return true;
    const char *real = real_path(view->workspace->arena, file->path);
    return real && is_in_reach(view, real) && is_plain_file(real);
}

/* Earlier thumbnails are left out, or they would be taken for textures that are missing. */
static bool add_files(const DiskView *view, PathIndex *path_index, const FoundList *found,
                      bool pngs) {
    for (size_t i = 0; i < found->count; i++) {
        const Found *file = &found->items[i];
        if (is_png(file) == pngs && is_readable(view, file) &&
            !(pngs && picture_at(file->path) == PICTURE_OURS) &&
            !path_index_add(view->workspace->arena, path_index, file->path))
            return false;
    }
    return true;
}

/* What a path index lists. */
typedef struct {
    const char *folder;
    size_t most;       /* see walk_folder */
    bool among_models; /* the folder lies above a model's own, so it may hold other models' files */
} Search;

/* The first part of a path below the folder, with its slash; empty for a file right in it. */
static Bytes branch_of(const char *folder, const char *path) {
    path += strlen(folder);
    path += *path == '/';
    const char *slash = strchr(path, '/');
    return (Bytes){path, slash ? (size_t)(slash + 1 - path) : 0};
}

/* Half the models in a library have a diffuse.png. A subfolder with a model in it keeps its files
 * from a neighbour that lacks one, unless that names the subfolder too. */
static bool reserve_models_files(Job *arena, const char *folder, PathIndex *path_index) {
    NameTable taken = {0};
    for (size_t i = 0; i < path_index->count; i++) {
        Bytes branch = branch_of(folder, path_index->items[i].path.data);
        if (path_index->items[i].kind == FILE_MODEL && branch.size &&
            names_add(arena, &taken, branch) == NO_INDEX)
            return false;
    }
    for (size_t i = 0; i < path_index->count; i++) {
        PathEntry *entry = &path_index->items[i];
        Bytes branch = branch_of(folder, entry->path.data);
        if (names_find(&taken, branch) != NO_INDEX)
            for (const char *part = branch.data; part; part = strchr(part + 1, '/'))
                entry->least_parts++;
    }
    names_free(arena, &taken);
    return true;
}

static PathIndex *make_index(const DiskView *view, Search search) {
    Job *arena = view->workspace->arena;
    PathIndex *path_index = job_calloc(arena, 1, sizeof *path_index);
    FoundList found = {0};
    if (!path_index || !walk_folder(arena, search.folder, search.most, &found) ||
        !add_files(view, path_index, &found, false))
        return NULL;
    /* Each PNG has to be opened, and beside the input one matters only as its sole company. */
    bool pngs_matter = search.most > 0 || path_index->count <= 2;
    if ((pngs_matter && !add_files(view, path_index, &found, true)) ||
        (search.among_models && !reserve_models_files(arena, search.folder, path_index)))
        return NULL;
    job_free(arena, found.items);
    path_index_sort(path_index);
    return path_index;
}

/* The real folder that no search leaves: the working directory only if the input is part of it. */
static const char *search_limit(const DiskView *view) {
    const char *directory = view->workspace->real_directory, *root = view->input->real_root;
    return strcmp(directory, "/") != 0 && lies_within(root, directory) ? directory : root;
}

/* Each listing is made once, however many inputs share it. Called with the lock held. */
static const PathIndex *shared_index(const DiskView *view, Search search) {
    Workspace *workspace = view->workspace;
    Job *arena = workspace->arena;
    char *key = text_printed(arena, "%zu %d %s//%s", search.most, search.among_models,
                             search_limit(view), search.folder);
    uint32_t index = key ? names_find(&workspace->index_keys, bytes_of(key)) : NO_INDEX;
    if (index != NO_INDEX) {
        job_free(arena, key);
        return workspace->indexes.items[index];
    }
    PathIndex *path_index = key ? make_index(view, search) : NULL;
    bool kept = path_index && list_push(arena, &workspace->indexes, path_index) &&
                names_add(arena, &workspace->index_keys, bytes_of(key)) != NO_INDEX;
    return kept && job_continues(arena) ? path_index : NULL;
}

/* False if the folder that far above the input's own may not be searched. */
static bool find_folder(const DiskView *view, Reach reach, Path *folder) {
    path_resolve(view->file.name, bytes_of("."), folder);
    if (reach <= REACH_TREE)
        return true;
    for (; reach > REACH_TREE; reach--) {
        char *last = (char *)path_base(folder->text);
        if (!*last || strcmp(last, "..") == 0)
            return false;
        last[last > folder->text + 1 ? -1 : 0] = '\0';
    }
    const char *real = real_path(view->job, folder->text);
    bool within = real && lies_within(real, search_limit(view));
    job_free(view->job, real);
    return within;
}

static const PathIndex *list(const Disk *disk, Job *job, Reach reach) {
    const DiskView *view = (const DiskView *)disk;
    Path folder;
    if (!find_folder(view, reach, &folder))
        return NULL;
    Search search = {folder.text, reach == REACH_FOLDER ? 0 : MOST_NAMES_SEARCHED,
                     reach > REACH_TREE && file_type_by_name(view->file.name).kind == FILE_MODEL};
    pthread_mutex_lock(&view->workspace->lock);
    const PathIndex *path_index = shared_index(view, search);
    pthread_mutex_unlock(&view->workspace->lock);
    if (!path_index)
        job_fail(job, FAULT_MEMORY, NOWHERE, "there is no memory to list the folder");
    return path_index;
}

bool workspace_begin(Workspace *workspace, Job *arena) {
    *workspace = (Workspace){
        .arena = arena, .real_directory = real_path(arena, ""), .lock = PTHREAD_MUTEX_INITIALIZER};
    return workspace->real_directory;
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
