#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/names.h"
#include "catalog/paths.h"
#include "catalog/volume.h"

typedef struct {
    NameList folders, files;
} Folder;

typedef struct {
    Volume volume;
    const char *prefix; /* of real paths */
    const SourceFile *files;
    NameTable paths, folder_paths; /* numbered as the files and the folders are */
    LIST(Folder) folders;
} Memory;

static const char *real_of(const Volume *volume, Job *job, const char *path) {
    const char *prefix = ((const Memory *)volume)->prefix;
    bool is_outside = *path == '/' || strncmp(path, "../", 3) == 0 || strcmp(path, "..") == 0;
    return text_printed(job, "%s%s%s", prefix, is_outside ? "!" : *path ? "/" : "", path);
}

static const SourceFile *file_at(const Volume *volume, const char *path) {
    const Memory *memory = (const Memory *)volume;
    uint32_t index = names_find(&memory->paths, bytes_of(path));
    return index == NO_INDEX ? NULL : &memory->files[index];
}

static const SourceFile *file_at_real(const Volume *volume, const char *real) {
    const char *path = real + strlen(((const Memory *)volume)->prefix);
    return *path == '/' ? file_at(volume, path + 1) : NULL;
}

static NodeType type_of(const Volume *volume, const char *real) {
    return file_at_real(volume, real) ? NODE_FILE : NODE_NONE;
}

/* A worker gets a copy, so it can't change what the next one reads. */
static int open_copy(const Volume *volume, const char *real, size_t *size) {
    Bytes content = file_at_real(volume, real)->content;
    int file = memfd_create("input", MFD_CLOEXEC);
    *size = content.size;
    if (file < 0 || pwrite(file, content.data, content.size, 0) == (ssize_t)content.size)
        return file;
    close(file);
    errno = ENOMEM;
    return -1;
}

static bool is_ours(const Volume *volume, const char *path) {
    const SourceFile *file = file_at(volume, path);
    return file && picture_is_ours(file->content);
}

static bool list(const Volume *volume, Job *job, const char *path, NameList *folders,
                 FoundList *found) {
    const Memory *memory = (const Memory *)volume;
    uint32_t index = names_find(&memory->folder_paths, bytes_of(path));
    Folder folder = index == NO_INDEX ? (Folder){0} : memory->folders.items[index];
    for (size_t i = 0; i < folder.folders.count; i++)
        if (!list_push(job, folders, folder.folders.items[i]))
            return false;
    for (size_t i = 0; i < folder.files.count; i++)
        if (!list_push(job, found, (Found){.path = folder.files.items[i]}))
            return false;
    return true;
}

/* Enters a path in its folder, and a folder that is new in the one above. */
static bool enter(Job *job, Memory *memory, const char *path) {
    for (bool is_file = true; *path; is_file = false) {
        const char *parent = folder_of(job, path);
        uint32_t index =
            parent ? names_add(job, &memory->folder_paths, bytes_of(parent)) : NO_INDEX;
        bool is_new = index == memory->folders.count;
        if (index == NO_INDEX || (is_new && !list_push(job, &memory->folders, (Folder){0})))
            return false;
        Folder *folder = &memory->folders.items[index];
        NameList *names = is_file ? &folder->files : &folder->folders;
        if (!list_push(job, names, path))
            return false;
        if (!is_new) {
            job_free(job, parent);
            break;
        }
        path = parent;
    }
    return true;
}

const Volume *volume_in_memory(Job *job, const SourceFile *files, size_t count) {
    Memory *memory = job_alloc(job, 1, sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (Memory){.volume = {real_of, type_of, open_copy, is_ours, list},
                       .prefix = text_printed(job, "%p", (void *)memory),
                       .files = files};
    for (size_t i = 0; i < count && job_continues(job); i++) {
        const char *path = files[i].name;
        if (!path_is_inside(path) || names_add(job, &memory->paths, bytes_of(path)) != i)
            job_fail(job, FAULT_REQUEST, NOWHERE, "a file can't be called '%.200s'; rename it",
                     path);
        else
            enter(job, memory, path);
    }
    return job_continues(job) ? &memory->volume : NULL;
}
