/* `raypost diff` on two folders. Models are paired by their paths. The catalogue's inputs are the
 * later folder's models, and those that only the earlier one has. */
#include <stdlib.h>

#include "catalog/dependencies.h"
#include "catalog/entry.h"
#include "catalog/paths.h"
#include "cli/diff.h"
#include "cli/output.h"
#include "cli/site_files.h"
#include "cli/summary.h"
#include "cli/watch.h"
#include "cli/work.h"
#include "commands.h"
#include "escape.h"
#include "flags.h"
#include "json.h"

typedef struct {
    Input *earlier; /* NULL if the model was added or removed */
    bool removed;
    cJSON *change; /* NULL if there is none */
} Pair;

typedef struct {
    Invocation *invocation;
    Catalog catalog;
    Pair *pairs; /* for each input */
    Watch watch;
    SiteFile markdown, json;
} Comparison;

static int by_key(const void *left, const void *right) {
    return strcmp(((const Input *)left)->key, ((const Input *)right)->key);
}

static bool gather(Catalog *catalog, const char *folder) {
    if (!catalog_add_path(catalog, folder) || !catalog_drop_parts(catalog))
        return false;
    if (catalog->inputs.count)
        qsort(catalog->inputs.items, catalog->inputs.count, sizeof(Input), by_key);
    return true;
}

static Input *find(Input *inputs, size_t count, const Input *namesake) {
    return count ? bsearch(namesake, inputs, count, sizeof *inputs, by_key) : NULL;
}

/* A model that is still there, but is now skipped or part of a scene, was not removed. */
static bool pair_up(Comparison *comparison) {
    Catalog *catalog = &comparison->catalog;
    Job *arena = catalog->arena;
    const char *const *folders = comparison->invocation->paths.items;
    catalog->admits_none = true;
    if (!gather(catalog, folders[0]))
        return false;
    Input *earlier = catalog->inputs.items;
    size_t earlier_count = catalog->inputs.count;
    memset(&catalog->inputs, 0, sizeof catalog->inputs);
    catalog->skipped.count = 0;
    if (!gather(catalog, folders[1]))
        return false;
    size_t later_count = catalog->inputs.count;
    for (size_t i = 0; i < earlier_count && job_continues(arena); i++) {
        const char *path = path_join(arena, folders[1], earlier[i].key);
        if (path && !find(catalog->inputs.items, later_count, &earlier[i]) &&
            (earlier[i].obstacle || volume_type_at(&DISK, arena, path) == NODE_NONE))
            (void)list_push(arena, &catalog->inputs, earlier[i]);
    }
    if (catalog->inputs.count)
        qsort(catalog->inputs.items, catalog->inputs.count, sizeof(Input), by_key);
    comparison->pairs = job_calloc(arena, catalog->inputs.count, sizeof(Pair));
    if (!job_continues(arena) ||
        (comparison->invocation->wanted.out_dir && !catalog_name_pictures(catalog)))
        return false;
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const Input *input = &catalog->inputs.items[i];
        Input *namesake = find(earlier, earlier_count, input);
        bool removed = namesake && namesake->path == input->path;
        comparison->pairs[i] = (Pair){.earlier = removed ? NULL : namesake, .removed = removed};
    }
    return true;
}

static Pair *pair_of(const Comparison *comparison, const DiskView *view) {
    return &comparison->pairs[view->input - comparison->catalog.inputs.items];
}

static cJSON *begin_change(const Comparison *comparison, const DiskView *view, const char *status) {
    Pair *pair = pair_of(comparison, view);
    cJSON_Delete(pair->change);
    cJSON *change = cJSON_CreateObject();
    pair->change = json_if(json_add(change, "model", json_text(view->input->key)) &&
                               cJSON_AddStringToObject(change, "status", status),
                           change);
    if (!pair->change)
        json_fail(comparison->catalog.arena);
    return pair->change;
}

static bool move_member(cJSON *from, const char *key, cJSON *to) {
    return json_add(to, key, cJSON_DetachItemFromObjectCaseSensitive(from, key));
}

static void keep_picture(const Comparison *comparison, const DiskView *view, const Run *run,
                         cJSON *change) {
    if (run->pictures.count && output_write(comparison->invocation, view, *run->pictures.items) &&
        !json_add(change, "picture", json_text(view->input->picture)))
        json_fail(view->job);
}

/* For a model that has no other version to stand beside. */
static void show_alone(const Comparison *comparison, DiskView *view, const char *status,
                       const char *side) {
    Run run;
    Action action = view->input->output ? ACTION_RENDER_WITH_REPORT : ACTION_INSPECT;
    cJSON *change = begin_change(comparison, view, status);
    cJSON *report = catalog_run(&comparison->catalog, view, action, &run)
                        ? entry_parse_report(view->job, *run.documents.items)
                        : NULL;
    if (!report)
        return;
    cJSON *size = cJSON_AddObjectToObject(change, side);
    if (move_member(report, "dimensions", size) && move_member(report, "unit", size) &&
        move_member(report, "triangles", size))
        keep_picture(comparison, view, &run, change);
    else
        json_fail(view->job);
    cJSON_Delete(report);
}

static void show_difference(Comparison *comparison, DiskView *earlier, DiskView *later) {
    static const char *const FACTS[] = {"before",       "after",          "added_area",
                                        "removed_area", "recolored_area", "hidden_area"};
    Run run;
    Action action = later->input->output ? ACTION_DIFF_IF_CHANGED : ACTION_COMPARE;
    if (!catalog_compare(&comparison->catalog, earlier, later, action, &run) ||
        !difference_found(&run.difference))
        return;
    cJSON *change = begin_change(comparison, later, "changed");
    cJSON *facts = json_difference(&run.difference);
    for (size_t i = 0; i < COUNT_OF(FACTS); i++)
        if (!move_member(facts, FACTS[i], change))
            json_fail(later->job);
    cJSON_Delete(facts);
    keep_picture(comparison, later, &run, change);
}

/* Reads the later model, and sees whether the earlier one has the very same files. */
static bool has_same_files(const Catalog *catalog, DiskView *earlier, DiskView *later) {
    Run run;
    cJSON *entry = cJSON_CreateObject();
    later->tracks = true;
    bool same = catalog_run(catalog, later, ACTION_INSPECT, &run) &&
                dependencies_describe(catalog, later, entry) &&
                dependencies_hold(catalog, earlier, entry);
    later->tracks = false;
    cJSON_Delete(entry);
    return same;
}

/* What was broken before the change is no failure of the change. */
static bool is_broken(Comparison *comparison, Input *input) {
    Job job;
    DiskView view;
    Run run;
    catalog_begin_job(&comparison->catalog, input, &job, &view);
    view.options.strict = SWITCH_OFF;
    bool broken = !catalog_run(&comparison->catalog, &view, ACTION_INSPECT, &run) &&
                  job.problem.fault != FAULT_BUSY;
    job_end(&job);
    return broken;
}

static void compare(Comparison *comparison, Input *before, DiskView *later) {
    DiskView earlier;
    disk_view_begin(&earlier, later->job, later->workspace, before);
    earlier.options = later->options;
    if (has_same_files(&comparison->catalog, &earlier, later)) {
        later->job->warning_count = 0;
    } else if (job_continues(later->job) && is_broken(comparison, before)) {
        show_alone(comparison, later, "changed", "after");
    } else {
        later->options.strict = SWITCH_OFF; /* the later one has passed that test */
        show_difference(comparison, &earlier, later);
    }
}

static void attempt(void *context, DiskView *view) {
    Comparison *comparison = context;
    const Pair *pair = pair_of(comparison, view);
    if (pair->earlier) {
        compare(comparison, pair->earlier, view);
    } else if (!pair->removed) {
        show_alone(comparison, view, "added", "after");
    } else if (!view->input->obstacle && is_broken(comparison, view->input)) {
        begin_change(comparison, view, "removed");
    } else {
        view->options.strict = SWITCH_OFF;
        show_alone(comparison, view, "removed", "before");
        view->job->warning_count = 0;
    }
}

static void conclude(void *context, DiskView *view) {
    Comparison *comparison = context;
    watch_report(&comparison->watch, view);
    if (view->job->failed &&
        !entry_add_error(&comparison->catalog, view, begin_change(comparison, view, "failed")))
        json_fail(comparison->catalog.arena);
}

/* Takes the changes from the pairs, and prints a line for each. */
static cJSON *sum_up(Comparison *comparison) {
    cJSON *summary = cJSON_CreateObject();
    bool whole = cJSON_AddStringToObject(summary, "generator", "raypost") &&
                 cJSON_AddNumberToObject(summary, "format", 1);
    cJSON *changes = cJSON_AddArrayToObject(summary, "changes");
    size_t unchanged = 0;
    for (size_t i = 0; i < comparison->catalog.inputs.count; i++) {
        cJSON *change = comparison->pairs[i].change;
        unchanged += !change;
        if (!change)
            continue;
        printf("%s: ", json_string(change, "status"));
        escape_write(stdout, comparison->catalog.inputs.items[i].key, ESCAPE_TERMINAL);
        putchar('\n');
        whole &= json_add(changes, NULL, change);
    }
    return json_if(whole && changes &&
                       cJSON_AddNumberToObject(summary, "unchanged", (double)unchanged),
                   summary);
}

static bool claim_summaries(Comparison *comparison, const char *folder) {
    Job *arena = comparison->catalog.arena;
    comparison->markdown = (SiteFile){.path = path_join(arena, folder, "summary.md"), .kept = true};
    comparison->json = (SiteFile){.path = path_join(arena, folder, "summary.json"), .kept = true};
    return job_continues(arena) &&
           site_read_file(arena, &comparison->markdown, SUMMARY_MARKDOWN_START) &&
           site_read_file(arena, &comparison->json, SUMMARY_JSON_START);
}

static bool write_summaries(Comparison *comparison, const cJSON *summary) {
    Job *arena = comparison->catalog.arena;
    char *printed = cJSON_Print(summary);
    const char *json = printed ? text_printed(arena, "%s\n", printed) : NULL;
    free(printed);
    if (!json)
        return json_fail(arena);
    Bytes markdown;
    return summary_print_markdown(arena, summary, &markdown) &&
           site_write_file(arena, &comparison->markdown, markdown) &&
           site_write_file(arena, &comparison->json, bytes_of(json));
}

int diff_folders(Invocation *invocation) {
    const char *out_dir = invocation->wanted.out_dir;
    if (invocation->wanted.output) {
        complain("-o names one picture; for folders, use --out-dir");
        return EXIT_USAGE;
    }
    Comparison comparison = {.invocation = invocation};
    Catalog *catalog = &comparison.catalog;
    int trouble = invocation->exit_code ? EXIT_USAGE : EXIT_FAILURE;
    if (!work_begin_catalog(invocation, catalog) || !pair_up(&comparison) ||
        (out_dir && !claim_summaries(&comparison, out_dir)))
        return trouble;
    output_guard_signals();
    Step step = {attempt, conclude, &comparison};
    bool done = watch_run(&comparison.watch, catalog, step);
    output_release_held_back(invocation, catalog, step);
    print_folded(&comparison.watch.folding);
    print_skipped(catalog);
    cJSON *summary = sum_up(&comparison);
    bool differs = cJSON_GetArraySize(json_member(summary, "changes"));
    done = done && (summary || json_fail(catalog->arena)) &&
           (!out_dir || write_summaries(&comparison, summary));
    cJSON_Delete(summary);
    return !done || comparison.watch.failures ? trouble : invocation->exit_code && differs;
}
