#include "catalog/disk_index.h"

#include "catalog/paths.h"
#include "catalog/reach.h"
#include "input/files/path.h"

/* So that a model in a home folder doesn't wait for all of it. */
enum { MOST_NAMES_SEARCHED = 50000 };

typedef struct {
    const DiskView *view;
    const Volume *volume;
    Job *arena;
    PathIndex *index;
} Indexer;

static bool may_be_ours(const char *path) {
    return picture_format_by_name(path) != FORMAT_AUTO;
}

/* Earlier thumbnails are left out, or they would be taken for textures that are missing. */
static bool add_file(const Indexer *indexer, const Found *file) {
    if (file->error || strlen(file->path) > MAX_NAME_BYTES)
        return true;
    const Volume *volume = indexer->volume;
    const char *real = file->is_link ? real_path(indexer->arena, file->path) : file->path;
    if (!real)
        return false;
    if ((file->is_link &&
         !(is_in_reach(indexer->view, real) && volume->type(volume, real) == NODE_FILE)) ||
        (may_be_ours(file->path) && volume->is_ours(volume, real)))
        return true;
    return path_index_add(indexer->arena, indexer->index, file->path);
}

static bool add_files(const Indexer *indexer, const FoundList *found, bool pictures) {
    for (size_t i = 0; i < found->count; i++)
        if (may_be_ours(found->items[i].path) == pictures && !add_file(indexer, &found->items[i]))
            return false;
    return true;
}

/* `most` is as for volume_walk. */
static bool add_folder(const Indexer *indexer, const char *folder, size_t most) {
    FoundList found = {0};
    if (!volume_walk(indexer->volume, indexer->arena, folder, most, &found) ||
        !add_files(indexer, &found, false))
        return false;
    /* Each picture has to be opened, and beside the input one matters only as its sole company. */
    bool pictures_matter = most > 0 || indexer->index->count <= 2;
    bool added = !pictures_matter || add_files(indexer, &found, true);
    job_free(indexer->arena, found.items);
    return added;
}

static bool add_texture_folder(const Indexer *indexer, const char *folder, const char *real_own) {
    const char *real = indexer->volume->real_path(indexer->volume, indexer->arena, folder);
    const char *inside = real ? path_join(indexer->arena, real, "") : NULL;
    return inside && (lies_within(real, real_own) || !is_in_reach(indexer->view, inside) ||
                      add_folder(indexer, folder, MOST_NAMES_SEARCHED));
}

/* All the folders in a parent ask this, so it is listed once. */
static const NameList *texture_folders_in(const Indexer *indexer, const char *parent) {
    Job *arena = indexer->arena;
    Workspace *workspace = indexer->view->workspace;
    const char *key = text_printed(arena, "%p %s", (const void *)indexer->volume, parent);
    uint32_t index = key ? names_add(arena, &workspace->parents, bytes_of(key)) : NO_INDEX;
    if (index < workspace->texture_folders.count)
        return &workspace->texture_folders.items[index];
    NameList folders = {0}, kept = {0};
    FoundList others = {0};
    if (index == NO_INDEX ||
        !indexer->volume->list(indexer->volume, arena, parent, &folders, &others))
        return NULL;
    for (size_t i = 0; i < folders.count + others.count; i++) {
        Found found =
            i < folders.count ? (Found){.path = folders.items[i]} : others.items[i - folders.count];
        if ((i < folders.count || found.is_link) &&
            is_texture_folder(bytes_of(path_base(found.path))) &&
            !list_push(arena, &kept, found.path))
            return NULL;
    }
    return list_push(arena, &workspace->texture_folders, kept)
               ? &workspace->texture_folders.items[workspace->texture_folders.count - 1]
               : NULL;
}

static bool add_texture_folders_beside(const Indexer *indexer, const char *own) {
    FilePath parent;
    const char *real_own = indexer->volume->real_path(indexer->volume, indexer->arena, own);
    if (!real_own || !path_resolve(indexer->view->input->name, bytes_of(".."), &parent))
        return real_own;
    const NameList *folders = texture_folders_in(indexer, parent.text);
    for (size_t i = 0; folders && i < folders->count; i++)
        if (!add_texture_folder(indexer, folders->items[i], real_own))
            return false;
    return folders;
}

/* The first part of a path below the folder, with its slash; empty for a file right in it. */
static Bytes branch_of(const char *folder, const char *path) {
    path += strlen(folder);
    path += *path == '/';
    const char *slash = strchr(path, '/');
    return (Bytes){path, slash ? (size_t)(slash + 1 - path) : 0};
}

/* Half the models in a library have a diffuse.png. A subfolder with a model in it keeps its files
 * from a neighbour that lacks one, unless that names the subfolder too. */
static bool reserve_models_files(const Indexer *indexer, const char *folder, size_t first) {
    PathIndex *index = indexer->index;
    NameTable taken = {0};
    for (size_t i = first; i < index->count; i++) {
        Bytes branch = branch_of(folder, index->items[i].path.data);
        if (index->items[i].kind == FILE_MODEL && branch.size &&
            names_add(indexer->arena, &taken, branch) == NO_INDEX)
            return false;
    }
    for (size_t i = first; i < index->count; i++) {
        PathEntry *entry = &index->items[i];
        Bytes branch = branch_of(folder, entry->path.data);
        if (names_find(&taken, branch) != NO_INDEX)
            for (const char *part = branch.data; part; part = strchr(part + 1, '/'))
                entry->least_parts++;
    }
    names_free(indexer->arena, &taken);
    return true;
}

static bool is_for_model(const DiskView *view) {
    return file_type_by_name(view->input->name).kind == FILE_MODEL;
}

static bool add_root(const Indexer *indexer, const char *folder) {
    size_t first = indexer->index->count;
    return add_folder(indexer, folder, MOST_NAMES_SEARCHED) &&
           (!is_for_model(indexer->view) || reserve_models_files(indexer, folder, first));
}

/* The folder that was named and --root, or just the outer one if one holds the other. */
static bool add_roots(const Indexer *indexer) {
    const Input *input = indexer->view->input;
    const Workspace *workspace = indexer->view->workspace;
    bool named = !input->named, flagged = workspace->root && input->volume == &DISK;
    named &= !(flagged && lies_within(input->real_root, workspace->real_root));
    flagged = flagged && !(named && lies_within(workspace->real_root, input->real_root));
    return (!named || add_root(indexer, input->root)) &&
           (!flagged || add_root(indexer, workspace->root));
}

static PathIndex *make_index(const DiskView *view, Reach reach, const char *own) {
    Job *arena = view->workspace->arena;
    Indexer indexer = {view, view->input->volume, arena, job_calloc(arena, 1, sizeof(PathIndex))};
    bool made =
        indexer.index && (reach == REACH_FOLDER ? add_folder(&indexer, own, 0)
                          : reach == REACH_TREE ? add_folder(&indexer, own, MOST_NAMES_SEARCHED) &&
                                                      add_texture_folders_beside(&indexer, own)
                                                : add_roots(&indexer));
    if (!made)
        return NULL;
    path_index_sort(indexer.index);
    return indexer.index;
}

/* Called with the lock held. The key has all that the listing depends on. */
static const PathIndex *shared_index(const DiskView *view, Reach reach, const char *own) {
    Workspace *workspace = view->workspace;
    Job *arena = workspace->arena;
    bool whole = reach == REACH_ROOT;
    char *key = text_printed(arena, "%p %d %d %d %s//%s", (const void *)view->input->volume, reach,
                             view->input->named, whole && is_for_model(view), view->input->root,
                             whole ? "" : own);
    uint32_t known = key ? names_find(&workspace->index_keys, bytes_of(key)) : NO_INDEX;
    if (known != NO_INDEX) {
        job_free(arena, key);
        return workspace->indexes.items[known];
    }
    PathIndex *index = key ? make_index(view, reach, own) : NULL;
    bool kept = index && list_push(arena, &workspace->indexes, index) &&
                names_add(arena, &workspace->index_keys, bytes_of(key)) != NO_INDEX;
    return kept && job_continues(arena) ? index : NULL;
}

const PathIndex *disk_index(const DiskView *view, Job *job, Reach reach) {
    FilePath own;
    path_resolve(view->input->name, bytes_of("."), &own);
    bool root_adds_nothing = view->input->named || strcmp(own.text, view->input->root) == 0;
    if (reach >= REACH_ROOT && !view->workspace->root && root_adds_nothing)
        return NULL;
    pthread_mutex_lock(&view->workspace->lock);
    const PathIndex *index = shared_index(view, reach, own.text);
    pthread_mutex_unlock(&view->workspace->lock);
    if (!index)
        job_fail(job, FAULT_MEMORY, NOWHERE, "there is no memory to list the folder");
    return index;
}
