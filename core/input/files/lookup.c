/* How a name in a model finds its file, when the path that it gives is not quite right. */
#include "input/files/fileset.h"

#include <stdio.h>
#include <strings.h>

#include "image/formats.h"
#include "image/picture_format.h"
#include "input/files/path.h"
#include "input/text/lexer.h"
#include "input/text/listing.h"

/* One name, as the search needs it. */
typedef struct {
    Place from;
    Bytes name;
    FilePath path;   /* where it leads; empty if that is too long */
    FilePath ending; /* the name alone, tidied */
} WantedName;

/* Takes the last part off a path. */
static Bytes pop_part(Bytes *path) {
    const char *slash = memrchr(path->data, '/', path->size);
    size_t start = slash ? (size_t)(slash + 1 - path->data) : 0;
    Bytes part = {path->data + start, path->size - start};
    path->size = start - (start > 0);
    return part;
}

static bool same_part(Bytes a, Bytes b) {
    return a.size == b.size && strncasecmp(a.data, b.data, a.size) == 0;
}

/* A folder whose name doesn't say whose files it holds. */
static bool is_generic(Bytes folder) {
    static const char *const NAMES[] = {"..",       "tex",       "texture",     "textures",
                                        "map",      "maps",      "img",         "images",
                                        "material", "materials", "sourceimages"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (same_part(folder, bytes_of(NAMES[i])))
            return true;
    return false;
}

/* Takes off the parts that matched and the generic folders before them, and then the folder that
 * says whose file it is. That is empty if there is none. */
static Bytes pop_owner(Bytes *path, size_t matched) {
    while (path->size && matched--)
        pop_part(path);
    Bytes folder;
    do
        folder = pop_part(path);
    while (is_generic(folder));
    return folder;
}

/* textures/oak/diffuse.png doesn't mean textures/elm/diffuse.png. An absolute path tells of another
 * machine's folders, so it rules a file out only if the two folders are siblings, as these are. */
static bool belongs_to_another(const WantedName *query, const PathEntry *entry, size_t matched) {
    Bytes wanted = bytes_of(query->ending.text), found = entry->path;
    Bytes meant = pop_owner(&wanted, matched), owner = pop_owner(&found, matched);
    if (!meant.size || !owner.size || same_part(meant, owner))
        return false;
    size_t owner_end = (size_t)(owner.data + owner.size + 1 - entry->path.data);
    if (query->from.file && strncmp(query->from.file, entry->path.data, owner_end) == 0)
        return false; /* the file that names it lies there too */
    return !path_is_absolute(query->name) ||
           (found.size && same_part(pop_part(&wanted), pop_part(&found)));
}

static bool find_in(FileSet *fileset, const PathIndex *index, const WantedName *query,
                    uint32_t *file) {
    Matches matches = path_index_find_whole(index, query->path.text);
    if (!matches.count)
        matches = path_index_find_ending(index, query->ending.text);
    Listing candidates = {0};
    const char *path = NULL;
    for (const PathEntry *entry = matches.entries; matches.count--; entry++) {
        if (entry->least_parts <= matches.parts &&
            !belongs_to_another(query, entry, matches.parts)) {
            path = entry->path.data;
            listing_add(&candidates, "%s", path);
        }
    }
    if (candidates.count > 1)
        return job_fail(
            fileset->job, FAULT_AMBIGUOUS, query->from,
            "'%.*s' fits several files: %s; give more of its path, or remove the others",
            QUOTE(query->name), candidates.text);
    return !path || fileset_file_at(fileset, path, file);
}

/* Leaves a file that is found already. */
static bool search(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    WantedName query = {.from = from, .name = name};
    if (*file != NO_INDEX || !path_resolve("", name, &query.ending))
        return true;
    if (!path_resolve(from.file ? from.file : "", name, &query.path))
        *query.path.text = '\0';
    for (Reach reach = REACH_TREE; reach <= REACH_ROOT && *file == NO_INDEX; reach++) {
        const PathIndex *index = fileset_index(fileset, reach);
        if (index ? !find_in(fileset, index, &query, file) : !job_continues(fileset->job))
            return false;
    }
    return true;
}

bool fileset_find_exactly(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    FilePath path;
    *file = NO_INDEX;
    if (!path_resolve(from.file ? from.file : "", name, &path))
        return true;
    *file = names_find(&fileset->paths, bytes_of(path.text));
    if (*file == NO_INDEX && fileset->disk && fileset->disk->has(fileset->disk, path.text))
        return fileset_file_at(fileset, path.text, file);
    return true;
}

bool fileset_find(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    if (name.size > MAX_NAME_BYTES)
        return job_fail(fileset->job, FAULT_LIMIT, from,
                        "the file name '%.*s...' is longer than %d bytes; shorten it", QUOTE(name),
                        MAX_NAME_BYTES);
    FilePath recoded;
    return fileset_find_exactly(fileset, from, name, file) && search(fileset, from, name, file) &&
           (*file != NO_INDEX || is_utf8(name) || !path_from_latin1(name, &recoded) ||
            search(fileset, from, bytes_of(recoded.text), file));
}

static bool warn_converted(FileSet *fileset, Place from, Bytes name, uint32_t file) {
    Job *job = fileset->job;
    if (names_find(&fileset->converted, name) != NO_INDEX)
        return true;
    const char *kept = job_string(job, name);
    return kept && names_add(job, &fileset->converted, (Bytes){kept, name.size}) != NO_INDEX &&
           job_warn(job, from, "'%.*s' is missing, so '%s' stands in for it; correct the name",
                    QUOTE(name), fileset_path(fileset, file));
}

/* It only searches, since the indexes leave out the pictures that raypost made. */
bool fileset_find_converted(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    FilePath given, other;
    *file = NO_INDEX;
    if (!path_resolve("", name, &given))
        return true;
    Bytes stem = path_stem(given.text);
    for (const ImageFormat *format = IMAGE_FORMATS; format->name; format++) {
        for (const char *const *extension = format->extensions; *extension; extension++) {
            size_t size = (size_t)snprintf(other.text, sizeof other.text, "%.*s%s", (int)stem.size,
                                           stem.data, *extension);
            if (size < sizeof other.text && !search(fileset, from, bytes_of(other.text), file))
                return false;
        }
    }
    if (*file != NO_INDEX && picture_is_ours(fileset->files.items[*file].content))
        *file = NO_INDEX;
    return *file == NO_INDEX || warn_converted(fileset, from, name, *file);
}
