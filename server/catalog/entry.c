#include "catalog/entry.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/json_text.h"
#include "catalog/dependencies.h"
#include "catalog/paths.h"
#include "json.h"
#include "remedy.h"

/* A folder as messages spell it, and what the manifest has in its place. */
typedef struct {
    const char *folder, *relative;
} Rebase;

enum { REBASES = 4 };

typedef struct {
    Rebase items[REBASES];
} Rebases;

static Rebases rebases_for(const Catalog *catalog, Job *job, const Input *input,
                           bool with_outputs) {
    const char *root = input->volume == &DISK ? catalog->workspace.root : NULL;
    const char *out_dir = catalog->options->out_dir;
    const char *parent = input->named ? folder_of(job, input->root) : NULL;
    return (Rebases){{{input->base, ""},
                      {with_outputs ? out_dir : NULL, ""},
                      {parent, parent ? path_relative(job, input->base, parent) : NULL},
                      {root, root ? path_relative(job, input->base, root) : NULL}}};
}

/* Writes the start of a path anew, and returns the rest. */
static const char *rebase_path(FILE *out, const Rebases *rebases, const char *text) {
    for (const Rebase *rebase = rebases->items; rebase < rebases->items + REBASES; rebase++) {
        size_t size = rebase->folder && rebase->relative ? strlen(rebase->folder) : 0;
        size -= size && rebase->folder[size - 1] == '/';
        if (size && strncmp(text, rebase->folder, size) == 0 && text[size] == '/') {
            fprintf(out, "%s%s", rebase->relative, *rebase->relative ? "/" : "");
            return text + size + 1;
        }
    }
    return text;
}

/* In a sentence, a path may start after any space or quotation mark. */
static bool rebase_text(const Rebases *rebases, cJSON *item, bool is_sentence) {
    const char *text = cJSON_GetStringValue(item);
    char *rebased;
    size_t written;
    FILE *out = text ? open_memstream(&rebased, &written) : NULL;
    if (!out)
        return !text;
    while (*text) {
        text = rebase_path(out, rebases, text);
        size_t size = strcspn(text, is_sentence ? " '(" : "");
        size += text[size] != '\0';
        fwrite(text, 1, size, out);
        text += size;
    }
    bool whole = fclose(out) == 0 && cJSON_SetValuestring(item, rebased);
    free(rebased);
    return whole;
}

static bool rebase_message(const Rebases *rebases, const cJSON *message) {
    return rebase_text(rebases, json_member(message, "file"), false) &&
           rebase_text(rebases, json_member(message, "detail"), true);
}

static bool rebase_all(const Rebases *rebases, const cJSON *entry) {
    const cJSON *report = json_member(entry, "inspect");
    bool whole = rebase_text(rebases, json_member(report, "main"), false);
    cJSON *item;
    cJSON_ArrayForEach(item, json_member(report, "textures")) whole &=
        rebase_text(rebases, item, false);
    cJSON_ArrayForEach(item, json_member(report, "unused_files")) whole &=
        rebase_text(rebases, item, false);
    cJSON_ArrayForEach(item, json_member(entry, "warnings")) whole &= rebase_message(rebases, item);
    return whole;
}

static bool pass_string(void *context, Bytes string) {
    (void)context, (void)string;
    return true;
}

cJSON *entry_parse_report(Job *job, Bytes report) {
    size_t values;
    if (!json_text_survey(job, report, pass_string, NULL, &values) ||
        !job_charge(job, json_text_cost(report, values)))
        return NULL;
    cJSON *tree = cJSON_ParseWithLength(report.data, report.size);
    if (!tree)
        job_fail(
            job, FAULT_CRASH, NOWHERE,
            "the process that worked on this sent an invalid report; the input may be damaged");
    return tree;
}

/* Takes the entry. */
static const char *printed(const Catalog *catalog, cJSON *entry, bool whole) {
    const char *line = json_line(catalog->arena, whole ? entry : NULL);
    cJSON_Delete(entry);
    return line;
}

bool entry_draw(const Catalog *catalog, DiskView *view, Bytes *picture) {
    Job *job = view->job;
    const Input *input = view->input;
    Run run;
    if (*view->options.against)
        return job_fail(job, FAULT_OPTION, NOWHERE,
                        "a catalogue compares nothing; leave out against");
    view->tracks = true;
    cJSON *report = catalog_run(catalog, view, ACTION_RENDER_WITH_REPORT, &run)
                        ? entry_parse_report(job, *run.documents.items)
                        : NULL;
    if (!report)
        return false;
    *picture = *run.pictures.items;
    cJSON_DeleteItemFromObjectCaseSensitive(report, "warnings");
    cJSON_DeleteItemFromObjectCaseSensitive(report, "warning_count");
    Rebases rebases = rebases_for(catalog, job, input, false);
    cJSON *entry = cJSON_CreateObject();
    bool whole = json_add(entry, "model", json_text(input->key)) &&
                 json_add(entry, "picture", json_text(input->picture)) &&
                 cJSON_AddStringToObject(entry, "picture_sha256", digest_of(*picture).text);
    whole &= json_add(entry, "inspect", report);
    view->entry = printed(catalog, entry,
                          whole && json_add_warnings(entry, job) && rebase_all(&rebases, entry) &&
                              dependencies_describe(catalog, view, entry));
    return view->entry ? job_continues(job) : json_fail(job);
}

bool entry_add_error(const Catalog *catalog, const DiskView *view, cJSON *object) {
    const Problem *problem = &view->job->problem;
    Rebases rebases = rebases_for(catalog, catalog->arena, view->input, true);
    cJSON *error = cJSON_AddObjectToObject(object, "error");
    return json_add_place(error, (Place){problem->file, problem->line}) &&
           json_add(error, "detail", json_text(explanation_start(problem).text)) &&
           rebase_message(&rebases, error);
}

void entry_conclude(const Catalog *catalog, DiskView *view) {
    if (view->job->failed) {
        cJSON *entry = cJSON_CreateObject();
        view->entry = printed(catalog, entry,
                              json_add(entry, "model", json_text(view->input->key)) &&
                                  entry_add_error(catalog, view, entry));
    }
    view->input->failed = view->job->failed;
    view->input->entry = view->entry;
}
