#include "catalog/catalog.h"

#include "catalog/paths.h"

static bool add_pattern(Job *job, NameList *patterns, Bytes pattern) {
    if (patterns->count == MAX_RULES)
        return job_fail(job, FAULT_OPTION, NOWHERE, "there are more than %d patterns", MAX_RULES);
    const char *copy = job_string(job, pattern);
    return copy && (!*copy || list_push(job, patterns, copy));
}

bool catalog_options_set(Job *job, CatalogOptions *options, Bytes name, Bytes value) {
    if (bytes_equal(name, bytes_of("include")))
        return add_pattern(job, &options->include, value);
    if (bytes_equal(name, bytes_of("exclude")))
        return add_pattern(job, &options->exclude, value);
    if (!options_set(job, &options->options, name, value))
        return false;
    if (value.size)
        options->texts.of[option_find(name) - OPTION_TABLE] = job_string(job, value);
    return job_continues(job);
}

bool catalog_begin(Catalog *catalog, Job *arena, Budget *budget, const CatalogOptions *options,
                   FrontEnd *front) {
    *catalog = (Catalog){.arena = arena, .budget = budget, .options = options, .front = front};
    const char *root = options->root ? path_tidied(arena, options->root) : NULL;
    if (!workspace_begin(&catalog->workspace, arena, root))
        return false;
    if (front->has_disk && *options->options.environment)
        catalog->workspace.environment = path_tidied(arena, options->options.environment);
    return !root || list_push(arena, &catalog->sources, ((Source){&DISK, root}));
}

static bool is_option(size_t index, const char *name) {
    return strcmp(OPTION_TABLE[index].name, name) == 0;
}

const char *catalog_option(const Catalog *catalog, const Input *input, size_t index) {
    const char *given = catalog->options->texts.of[index];
    if (given)
        return input->named || !is_option(index, "main") ? given : NULL;
    const char *ruled = input->rules ? input->rules->of[index] : NULL;
    return ruled && catalog->options->output && is_option(index, "format") ? NULL : ruled;
}

void catalog_begin_job(Catalog *catalog, Input *input, Job *job, DiskView *view) {
    job_begin(job, catalog->budget, NULL, catalog->arena->limits);
    disk_view_begin(view, job, &catalog->workspace, input);
    view->options = catalog->options->options;
    if (!input->named)
        *view->options.main = '\0'; /* it has picked the input from a folder, if anything */
    for (size_t i = 0; input->rules && i < OPTION_COUNT; i++) {
        const char *text = catalog_option(catalog, input, i);
        if (text && text == input->rules->of[i])
            options_set(job, &view->options, bytes_of(OPTION_TABLE[i].name), bytes_of(text));
    }
    if (input->obstacle)
        job_fail(job, FAULT_REQUEST, NOWHERE, "%s", input->obstacle);
}

static Run run_for(DiskView *view, Action action) {
    return (Run){.job = view->job,
                 .action = action,
                 .options = &view->options,
                 .broker = &view->broker,
                 .input = view->input->name};
}

bool catalog_run(const Catalog *catalog, DiskView *view, Action action, Run *run) {
    *run = run_for(view, action);
    return job_continues(view->job) && catalog->front->run(catalog->front, run);
}

bool catalog_compare(const Catalog *catalog, DiskView *earlier, DiskView *later, Action action,
                     Run *run) {
    *run = run_for(later, action);
    run->earlier_broker = &earlier->broker;
    run->earlier_input = earlier->input->name;
    bool done = job_continues(later->job) && catalog->front->run(catalog->front, run);
    later->output_is_source |= earlier->output_is_source;
    later->withheld = later->withheld ? later->withheld : earlier->withheld;
    return done;
}
