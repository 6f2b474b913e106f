/* What `render` and `inspect` were asked to do. */
#pragma once

#include "settings.h"
#include "supervisor/workers.h"

typedef struct {
    Settings settings;
    Options options;
    NameList paths;
    const char *output, *out_dir, *root; /* NULL unless given */
    bool overwrite, exit_code;

    Job arena; /* owns what lasts as long as the command, outside --max-memory */
    Budget arena_budget, budget;
    Workers workers;
} Invocation;

typedef struct {
    const char *introduction; /* of the help */
    bool writes;              /* takes -o, --out-dir and --overwrite */
    bool compares;            /* takes --exit-code */
    int (*run)(Invocation *invocation);
} FileCommand;

/* Reads the arguments, runs the command, and returns the exit status. */
int invoke(const FileCommand *command, const Kernel *kernel, char **arguments);
