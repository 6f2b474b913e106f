#include "cli/site_files.h"

#include <stdlib.h>
#include <unistd.h>

#include "catalog/manifest.h"
#include "cli/output.h"
#include "json.h"

enum { HEAD_BYTES = 256 };

/* Someone else's file may be huge, so one that doesn't name raypost at its start is left unread. */
static Bytes read_if_ours(Job *job, const char *path) {
    size_t size;
    int file = DISK.type(&DISK, path) == NODE_FILE ? DISK.open(&DISK, path, &size) : -1;
    if (file < 0)
        return (Bytes){0};
    char head[HEAD_BYTES] = "";
    bool names_us = pread(file, head, sizeof head - 1, 0) > 0 && strstr(head, "raypost");
    char *data = names_us ? job_alloc(job, size, 1) : NULL;
    ssize_t got = data ? read(file, data, size) : 0;
    close(file);
    return (Bytes){data, got > 0 ? (size_t)got : 0};
}

/* Git may have changed the line ends. */
static bool starts_with(Bytes content, const char *start) {
    for (size_t i = 0; i < content.size && *start; i++)
        if (content.data[i] != '\r' && content.data[i] != *start++)
            return false;
    return !*start;
}

static bool settle(Job *job, SiteFile *file, Bytes content, bool is_ours, const char *otherwise) {
    file->kept |= is_ours;
    if (is_ours)
        file->digest = digest_of(content);
    job_free(job, content.data);
    if (is_ours || !file->kept || DISK.type(&DISK, file->path) == NODE_NONE)
        return job_continues(job);
    return job_fail(job, FAULT_AMBIGUOUS, (Place){file->path, 0},
                    "%s, so it won't be replaced; remove it, or choose another --out-dir",
                    otherwise);
}

static const char FOREIGN[] = "raypost didn't write this file";

bool site_read_file(Job *job, SiteFile *file, const char *start) {
    Bytes content = read_if_ours(job, file->path);
    return settle(job, file, content, starts_with(content, start), FOREIGN);
}

/* One that a merge has garbled is known by its start, and one that was reformatted by its tree. */
bool site_read_manifest(Job *job, SiteFile *file, cJSON **tree) {
    Bytes content = read_if_ours(job, file->path);
    *tree = cJSON_ParseWithLength(content.data, content.size);
    bool is_rayposts = strcmp(json_string(*tree, "generator"), "raypost") == 0;
    double format = cJSON_GetNumberValue(json_member(*tree, "format"));
    bool is_ours =
        *tree ? is_rayposts && format == MANIFEST_FORMAT : starts_with(content, MANIFEST_START);
    return settle(job, file, content, is_ours,
                  is_rayposts && format > MANIFEST_FORMAT ? "a newer raypost wrote this file"
                                                          : FOREIGN);
}

bool site_write_file(Job *job, SiteFile *file, Bytes content) {
    Digest digest = digest_of(content);
    if (strcmp(digest.text, file->digest.text) == 0)
        return true;
    file->digest = digest;
    int error = output_replace_file(job, file->path, content);
    return !error ||
           job_fail(job, FAULT_REQUEST, NOWHERE, "can't write %s: %s", file->path, strerror(error));
}
