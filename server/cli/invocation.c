#include "cli/invocation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/messages.h"
#include "commands.h"
#include "flags.h"

static const char OUTPUT_HELP[] =
    "Output:\n"
    "  -o, --output FILE           The picture of a single input; - is standard output\n"
    "  --out-dir DIR               The folder for the pictures (the working directory)\n"
    "  --overwrite                 There, also replace files that raypost didn't make\n\n";

static const char INPUT_HELP[] =
    "Input:\n"
    "  --root DIR                  Let the inputs read files anywhere in this folder too\n"
    "  --include GLOB              In a folder, take only the models that match one of these\n"
    "  --exclude GLOB              ...and none of these\n\n";

static const char CATALOG_HELP[] =
    "Catalogue:\n"
    "  --manifest                  Write manifest.json, and draw only what changed since\n"
    "  --gallery                   The same, with index.html, a page to browse\n"
    "  --force                     Draw everything again\n"
    "  --prune                     Remove the pictures of models that are gone\n\n";

static void print_help(const FileCommand *command) {
    printf("%s\n%s%s%sOptions:\n", command->introduction, INPUT_HELP,
           command->writes ? OUTPUT_HELP : "", command->catalogs ? CATALOG_HELP : "");
    for (const OptionInfo *option = OPTION_TABLE; option < OPTION_TABLE + OPTION_COUNT; option++)
        printf("  --%-26s%s\n%32s%s\n", option->name, option->help, "", option_values(option).text);
    puts("\nLimits, which RAYPOST_WORKERS and the like also set:");
    settings_print_help(stdout, SCOPE_JOBS);
}

static bool flag_is(const char *argument, const char *name) {
    Bytes given = flag_name(argument);
    return given.size == strlen(name) && memcmp(given.data, name, given.size) == 0;
}

static bool take_path(char ***cursor, const char **path) {
    const char *flag = **cursor;
    *path = flag_value(cursor, NULL);
    return *path && (**path || complain("%s needs a value", flag));
}

/* A switch may stand alone, so what follows it is its value only if it is true or false. */
static bool take_option(Invocation *invocation, char ***cursor) {
    Bytes name = flag_name(**cursor);
    const OptionInfo *option = option_find(name);
    const char *next = (*cursor)[1];
    bool spelled_out = next && (strcmp(next, "true") == 0 || strcmp(next, "false") == 0);
    bool is_known = option || flag_is(**cursor, "include") || flag_is(**cursor, "exclude");
    bool bare = !is_known || (option && option->kind == OPTION_SWITCH && !spelled_out);
    const char *value = flag_value(cursor, bare ? "true" : NULL);
    if (!value)
        return false;
    Job *job = &invocation->arena;
    return catalog_options_set(job, &invocation->wanted, name, (Bytes){value, strlen(value)}) ||
           complain("%s%s", job->problem.detail, is_known ? "" : "; --help lists the other flags");
}

static bool *switch_for(const FileCommand *command, Invocation *invocation, const char *flag) {
    const struct {
        const char *flag;
        bool applies, *value;
    } switches[] = {
        {"--overwrite", command->writes, &invocation->overwrite},
        {"--exit-code", command->compares, &invocation->exit_code},
        {"--manifest", command->catalogs, &invocation->manifest},
        {"--gallery", command->catalogs, &invocation->gallery},
        {"--force", command->catalogs, &invocation->force},
        {"--prune", command->catalogs, &invocation->prune},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (switches[i].applies && strcmp(flag, switches[i].flag) == 0)
            return switches[i].value;
    return NULL;
}

static bool take_flag(const FileCommand *command, Invocation *invocation, char ***cursor) {
    const char *flag = **cursor;
    if (command->writes && (strcmp(flag, "-o") == 0 || flag_is(flag, "output")))
        return take_path(cursor, &invocation->wanted.output);
    if (command->writes && flag_is(flag, "out-dir"))
        return take_path(cursor, &invocation->wanted.out_dir);
    if (flag_is(flag, "root"))
        return take_path(cursor, &invocation->wanted.root);
    bool *value = switch_for(command, invocation, flag);
    if (value)
        return *value = true;
    if (flag_name(flag).size && !settings_have_flag(SCOPE_ALL, flag))
        return take_option(invocation, cursor);
    return settings_take_flag(&invocation->settings, SCOPE_JOBS, cursor);
}

static bool take_arguments(const FileCommand *command, Invocation *invocation, char **cursor) {
    for (bool flags_ended = false; *cursor; cursor++) {
        if (!flags_ended && strcmp(*cursor, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && **cursor == '-') {
            if (!take_flag(command, invocation, &cursor))
                return false;
        } else if (!list_push(&invocation->arena, &invocation->paths, *cursor)) {
            return complain("out of memory");
        }
    }
    if (invocation->wanted.output && invocation->wanted.out_dir)
        return complain("give -o or --out-dir, not both");
    struct stat status;
    if (invocation->wanted.root &&
        (stat(invocation->wanted.root, &status) != 0 || !S_ISDIR(status.st_mode)))
        return complain("--root takes a folder, and %s is none", invocation->wanted.root);
    return invocation->paths.count || complain("name a scene or model; see --help");
}

/* A worker that lacks a library has to be replaced, which a plain need for one can spare us. */
static LibrarySet libraries_foreseen(const Invocation *invocation) {
    bool is_archive = file_type_by_name(*invocation->paths.items).kind == FILE_ARCHIVE;
    return is_archive ? loader_set_of("archive") : 0;
}

static int run_with_workers(const FileCommand *command, Invocation *invocation,
                            const Kernel *kernel) {
    invocation->arena.limits = invocation->settings.limits;
    invocation->budget.limit = invocation->settings.max_memory;
    WorkerSetup setup = {.kernel = kernel,
                         .threads = invocation->settings.workers,
                         .max_memory = invocation->settings.max_memory,
                         .limits = invocation->settings.limits};
    if (!workers_start(&invocation->workers, setup, libraries_foreseen(invocation)))
        return EXIT_FAILURE;
    int status = command->run(invocation);
    if (invocation->arena.failed)
        print_problem(&invocation->arena.problem);
    for (size_t i = 0; i < invocation->unpackings.count; i++)
        job_end(invocation->unpackings.items[i]);
    workers_stop(&invocation->workers);
    return invocation->arena.failed && status != EXIT_USAGE ? exit_status_of(&invocation->arena)
                                                            : status;
}

int invoke(const FileCommand *command, const Kernel *kernel, char **arguments) {
    for (char **argument = arguments; *argument && strcmp(*argument, "--") != 0; argument++) {
        if (flag_asks_help(*argument)) {
            print_help(command);
            return EXIT_SUCCESS;
        }
    }
    setvbuf(stderr, NULL, _IOLBF, 0); /* whole lines, among those of other processes */
    Invocation invocation = {.arena_budget.limit = SIZE_MAX};
    job_begin(&invocation.arena, &invocation.arena_budget, NULL, DEFAULT_LIMITS);
    bool understood = settings_begin(&invocation.settings, SCOPE_JOBS) &&
                      take_arguments(command, &invocation, arguments);
    int status = understood ? run_with_workers(command, &invocation, kernel) : EXIT_USAGE;
    job_end(&invocation.arena);
    return status;
}
