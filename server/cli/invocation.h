/* What `render` and `inspect` were asked to do. */
#pragma once

#include "catalog/catalog.h"
#include "settings.h"

typedef struct {
    FrontEnd front;
    Settings settings;
    CatalogOptions wanted;
    NameList paths;
    bool overwrite, manifest, gallery, force, prune, exit_code;

    Job arena; /* owns what lasts as long as the command, outside --max-memory */
    Budget arena_budget, budget;
    Workers workers;
    LIST(Job *) unpackings; /* each holds the files of an archive */
} Invocation;

typedef struct {
    const char *introduction; /* of the help */
    bool writes;              /* takes -o, --out-dir and --overwrite */
    bool compares;            /* takes --exit-code */
    bool catalogs;            /* takes --gallery and the like */
    int (*run)(Invocation *invocation);
} FileCommand;

/* Reads the arguments, runs the command, and returns the exit status. */
int invoke(const FileCommand *command, const Kernel *kernel, char **arguments);
