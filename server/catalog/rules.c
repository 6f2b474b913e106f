#include "catalog/rules.h"

#include <stdlib.h>

#include "catalog/glob.h"
#include "catalog/paths.h"

typedef struct {
    const char *pattern;
    const OptionInfo *option; /* NULL for `skip` */
    const char *value;
} Rule;

typedef LIST(Rule) Rules;

struct RuleBook {
    NameTable folders;
    LIST(Rules) rules;
};

/* The words are a line's number, a pattern, a name and a value. */
static bool add_rule(Job *arena, Job *job, const char *file, const char *const *words,
                     Rules *rules) {
    Place place = {file, strtoul(words[0], NULL, 10)};
    Bytes name = bytes_of(words[2]), value = bytes_of(words[3]);
    const OptionInfo *option = option_find(name);
    if (strcmp(name.data, "skip") == 0) {
        if (strcmp(value.data, "true") != 0 && strcmp(value.data, "false") != 0)
            return job_fail(arena, FAULT_OPTION, place, "skip stands alone, or is true or false");
    } else if (!options_set(job, &(Options){0}, name, value)) {
        return job_fail(arena, FAULT_OPTION, place, "%s", job->problem.detail);
    } else if (option->kind == OPTION_FILE_NAME && strcmp(name.data, "environment") != 0) {
        return job_fail(arena, FAULT_OPTION, place, "%s can't be set for a pattern; remove it",
                        option->name);
    }
    FilePath path;
    if (option && option->kind == OPTION_FILE_NAME && value.size &&
        path_resolve(file, value, &path))
        value = bytes_of(path.text);
    Rule rule = {job_string(arena, bytes_of(words[1])), option, job_string(arena, value)};
    return list_push(arena, rules, rule) && job_continues(arena);
}

static bool read_rules(Catalog *catalog, const Input *model, const char *file, Rules *rules) {
    Job job, *arena = catalog->arena;
    DiskView view;
    Run run;
    Input input = *model;
    input.path = input.name = file;
    input.named = false;
    catalog_begin_job(catalog, &input, &job, &view);
    if (!catalog_run(catalog, &view, ACTION_READ_RULES, &run))
        job_fail_with(arena, &job.problem);
    for (size_t i = 0; i + RULE_WORDS <= run.names.count && job_continues(arena); i += RULE_WORDS)
        add_rule(arena, &job, file, run.names.items + i, rules);
    job_end(&job);
    return job_continues(arena);
}

static const Rules *rules_in(Catalog *catalog, const Input *input, const char *file) {
    Job *arena = catalog->arena;
    RuleBook *book = catalog->rule_book;
    const char *key = text_printed(arena, "%p %s", (const void *)input->volume, file);
    uint32_t index = key ? names_add(arena, &book->folders, bytes_of(key)) : NO_INDEX;
    if (index == NO_INDEX)
        return NULL;
    if (index < book->rules.count) {
        job_free(arena, key);
        return &book->rules.items[index];
    }
    Rules rules = {0};
    bool read = volume_type_at(input->volume, arena, file) == NODE_NONE ||
                read_rules(catalog, input, file, &rules);
    return read && list_push(arena, &book->rules, rules) ? &book->rules.items[index] : NULL;
}

static bool apply(Job *arena, const Rules *rules, const char *path, OptionTexts **texts,
                  bool *skipped) {
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = &rules->items[i];
        if (!glob_matches(rule->pattern, path))
            continue;
        if (!rule->option)
            *skipped = strcmp(rule->value, "true") == 0;
        else if (*texts || (*texts = job_calloc(arena, 1, sizeof **texts)))
            (*texts)->of[rule->option - OPTION_TABLE] = *rule->value ? rule->value : NULL;
    }
    return job_continues(arena);
}

/* The input's path from the outermost folder whose rules count. */
static const char *path_from_top(Catalog *catalog, const Input *input) {
    const char *top = catalog->workspace.real_root, *below = path_below(input->root, input->name);
    const char *between = top ? path_below(top, input->real_root) : NULL;
    return path_join(catalog->arena, between ? between : "",
                     below ? below : path_base(input->name));
}

bool rules_apply(Catalog *catalog, Input *input, bool *skipped) {
    Job *arena = catalog->arena;
    if (!catalog->rule_book && !(catalog->rule_book = job_calloc(arena, 1, sizeof(RuleBook))))
        return false;
    OptionTexts *texts = NULL;
    const char *whole = path_from_top(catalog, input);
    *skipped = false;
    for (const char *rest = whole; rest; rest = strchr(rest, '/'), rest += rest != NULL) {
        const char *folder = folder_holding(arena, input->name, rest);
        const char *file = folder ? path_join(arena, folder, RULES_FILE_NAME) : NULL;
        const Rules *rules = file ? rules_in(catalog, input, file) : NULL;
        if (!rules || !apply(arena, rules, rest, &texts, skipped))
            return false;
        job_free(arena, folder);
        job_free(arena, file);
    }
    job_free(arena, whole);
    input->rules = texts;
    return job_continues(arena);
}
