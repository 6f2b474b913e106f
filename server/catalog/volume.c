#include "catalog/volume.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "catalog/paths.h"

/* Some file systems don't give the type with the name. */
static unsigned type_of(DIR *listing, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type == DT_UNKNOWN &&
        fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return IFTODT(status.st_mode);
    return entry->d_type;
}

static bool list_folder(const Volume *volume, Job *job, const char *folder, NameList *folders,
                        FoundList *found) {
    (void)volume;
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

static const char *real_of(const Volume *volume, Job *job, const char *path) {
    (void)volume;
    return real_path(job, path);
}

static NodeType node_type(const Volume *volume, const char *real) {
    (void)volume;
    struct stat status;
    return lstat(real, &status) != 0 ? NODE_NONE : S_ISREG(status.st_mode) ? NODE_FILE : NODE_OTHER;
}

static int open_file(const Volume *volume, const char *real, size_t *size) {
    (void)volume;
    struct stat status;
    int file = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    *size = file >= 0 && fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    return file;
}

static bool is_ours(const Volume *volume, const char *path) {
    (void)volume;
    return occupant_of(path) == OCCUPANT_OURS;
}

const Volume DISK = {real_of, node_type, open_file, is_ours, list_folder};

NodeType volume_type_at(const Volume *volume, Job *job, const char *path) {
    const char *real = volume->real_path(volume, job, path);
    NodeType type = real ? volume->type(volume, real) : NODE_NONE;
    job_free(job, real);
    return type;
}

bool volume_walk(const Volume *volume, Job *job, const char *folder, size_t most,
                 FoundList *found) {
    NameList folders = {0};
    if (!list_push(job, &folders, folder))
        return false;
    /* A level that doesn't fit is dropped whole, so the order of a listing never matters. */
    size_t level_end = 1, whole_levels = 0;
    for (size_t i = 0; i < folders.count; i++) {
        if (!volume->list(volume, job, folders.items[i], &folders, found))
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
