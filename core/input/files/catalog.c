/* The entries are sorted by their keys read backwards, so those that end alike stand together. */
#include "input/files/catalog.h"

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
} Comparison;

static Comparison compare_ends(Bytes a, Bytes b) {
    size_t parts = 0;
    for (size_t back = 0;; back++) {
        int left = sort_key(a, back), right = sort_key(b, back);
        parts += left < 0 && right < 0;
        if (left != right || left == PATH_START)
            return (Comparison){left - right, parts};
    }
}

static int compare_entries(const void *left, const void *right) {
    const CatalogEntry *a = left, *b = right;
    int order = compare_ends(a->key, b->key).order;
    return order ? order : strcmp(a->path.data, b->path.data);
}

bool catalog_add(Job *job, Catalog *catalog, const char *path) {
    Path buffer;
    const char *key = path_folded(path, &buffer);
    if (key != path && !(key = job_string(job, bytes_of(key))))
        return false;
    CatalogEntry entry = {
        .path = bytes_of(path), .key = bytes_of(key), .kind = file_type_by_name(path).kind};
    return list_push(job, catalog, entry);
}

void catalog_sort(Catalog *catalog) {
    if (catalog->count)
        qsort(catalog->items, catalog->count, sizeof *catalog->items, compare_entries);
}

/* The first entry that doesn't sort before the path. */
static size_t place_of(const Catalog *catalog, Bytes path) {
    size_t low = 0, high = catalog->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_ends(catalog->items[middle].key, path).order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An index out of range, such as the one before 0, shares nothing. */
static size_t shared_parts(const Catalog *catalog, size_t index, Bytes path) {
    return index < catalog->count ? compare_ends(catalog->items[index].key, path).shared_parts : 0;
}

static Matches entries_between(const Catalog *catalog, size_t first, size_t end, size_t parts) {
    return first < end ? (Matches){catalog->items + first, end - first, parts} : (Matches){0};
}

Matches catalog_find_ending(const Catalog *catalog, const char *path) {
    Path buffer;
    Bytes wanted = bytes_of(path_folded(path, &buffer));
    size_t first = place_of(catalog, wanted), end = first;
    size_t before = shared_parts(catalog, first - 1, wanted);
    size_t after = shared_parts(catalog, end, wanted);
    size_t most = before > after ? before : after;
    while (most && shared_parts(catalog, first - 1, wanted) == most)
        first--;
    while (most && shared_parts(catalog, end, wanted) == most)
        end++;
    return entries_between(catalog, first, end, most);
}

Matches catalog_find_whole(const Catalog *catalog, const char *path) {
    Path buffer;
    Bytes wanted = bytes_of(path_folded(path, &buffer));
    size_t first = place_of(catalog, wanted), end = first;
    while (end < catalog->count && compare_ends(catalog->items[end].key, wanted).order == 0)
        end++;
    return entries_between(catalog, first, end, SIZE_MAX);
}
