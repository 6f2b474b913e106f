/* The entries are sorted by their keys read backwards, so those that end alike stand together. */
#include "input/files/path_index.h"

#include <stdlib.h>
#include <string.h>

#include "input/files/path.h"

enum { PATH_START = -2, PART_START = -1 };

/* The byte `back` places before the last, in lower case. */
static int sort_key(Bytes path, size_t back) {
    if (back >= path.size)
        return PATH_START;
    unsigned char c = (unsigned char)path.data[path.size - 1 - back];
    return c == '/' ? PART_START : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

typedef struct {
    int order;           /* as from strcmp */
    size_t shared_parts; /* counted from the end */
} PathComparison;

static PathComparison compare_ends(Bytes a, Bytes b) {
    size_t parts = 0;
    for (size_t back = 0;; back++) {
        int left = sort_key(a, back), right = sort_key(b, back);
        parts += left < 0 && right < 0;
        if (left != right || left == PATH_START)
            return (PathComparison){left - right, parts};
    }
}

static int compare_entries(const void *left, const void *right) {
    const PathEntry *a = left, *b = right;
    int order = compare_ends(a->key, b->key).order;
    return order ? order : strcmp(a->path.data, b->path.data);
}

bool path_index_add(Job *job, PathIndex *path_index, const char *path) {
    FilePath buffer;
    const char *key = path_folded(path, &buffer);
    if (key != path && !(key = job_string(job, bytes_of(key))))
        return false;
    PathEntry entry = {
        .path = bytes_of(path), .key = path_without_gz(key), .kind = file_type_by_name(path).kind};
    return list_push(job, path_index, entry);
}

void path_index_sort(PathIndex *path_index) {
    if (path_index->count)
        qsort(path_index->items, path_index->count, sizeof *path_index->items, compare_entries);
}

/* The first entry that doesn't sort before the path. */
static size_t place_of(const PathIndex *path_index, Bytes path) {
    size_t low = 0, high = path_index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_ends(path_index->items[middle].key, path).order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An index out of range, such as the one before 0, shares nothing. */
static size_t shared_parts(const PathIndex *path_index, size_t index, Bytes path) {
    return index < path_index->count ? compare_ends(path_index->items[index].key, path).shared_parts
                                     : 0;
}

static Matches entries_between(const PathIndex *path_index, size_t first, size_t end,
                               size_t parts) {
    return first < end ? (Matches){path_index->items + first, end - first, parts} : (Matches){0};
}

Matches path_index_find_ending(const PathIndex *path_index, const char *path) {
    FilePath buffer;
    Bytes wanted = path_without_gz(path_folded(path, &buffer));
    size_t first = place_of(path_index, wanted), end = first;
    size_t before = shared_parts(path_index, first - 1, wanted);
    size_t after = shared_parts(path_index, end, wanted);
    size_t most = before > after ? before : after;
    while (most && shared_parts(path_index, first - 1, wanted) == most)
        first--;
    while (most && shared_parts(path_index, end, wanted) == most)
        end++;
    return entries_between(path_index, first, end, most);
}

Matches path_index_find_whole(const PathIndex *path_index, const char *path) {
    FilePath buffer;
    Bytes wanted = path_without_gz(path_folded(path, &buffer));
    size_t first = place_of(path_index, wanted), end = first;
    while (end < path_index->count && compare_ends(path_index->items[end].key, wanted).order == 0)
        end++;
    return entries_between(path_index, first, end, SIZE_MAX);
}
