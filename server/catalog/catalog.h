/* A catalogue: which models there are, with which options, and where each one's picture goes. It is
 * the same behind the command line and HTTP, which differ only in their FrontEnd.
 *
 * Begin it, add folders, files or unpacked archives, plan it, and then run a Step on each input. A
 * function that returns false has failed the arena. */
#pragma once

#include "catalog/disk.h"

/* What the user asked for, whether by flags, in a query or in a form. */
typedef struct {
    Options options;
    OptionTexts texts; /* of those */
    NameList include, exclude;
    const char *root, *out_dir, *output; /* NULL unless given */
} CatalogOptions;

/* Sets a render option, `include` or `exclude`, as options_set does. */
bool catalog_options_set(Job *job, CatalogOptions *options, Bytes name, Bytes value);

typedef struct FrontEnd FrontEnd;
struct FrontEnd {
    bool has_disk; /* the user may name files there, and the pictures go there */
    size_t runners;

    /* Does a run in a worker, under the front end's limits on time. Any thread may call it. */
    bool (*run)(FrontEnd *front, Run *run);
};

/* A folder that inputs come from. */
typedef struct {
    const Volume *volume;
    const char *folder;
} Source;

/* Files in a format that raypost doesn't read. */
typedef struct {
    const char *format;
    size_t count;
} Skipped;

typedef struct RuleBook RuleBook;

typedef struct {
    Job *arena; /* failing it ends the work */
    Budget *budget;
    const CatalogOptions *options;
    FrontEnd *front;
    Workspace workspace;
    RuleBook *rule_book;

    LIST(Input) inputs;
    LIST(Source) sources;
    LIST(Skipped) skipped;
    bool has_folders;
    bool has_gaps;    /* a path led to nothing, so a model that isn't seen may not be gone */
    bool admits_none; /* set it if a folder without models is no failure */
} Catalog;

/* The inputs' jobs have the arena's limits, and draw on the budget. */
bool catalog_begin(Catalog *catalog, Job *arena, Budget *budget, const CatalogOptions *options,
                   FrontEnd *front);

/* A file or folder on the disk. One that leads nowhere becomes an input with an obstacle. */
bool catalog_add_path(Catalog *catalog, const char *path);

/* The files of ACTION_UNPACK, which must outlive the catalogue, as a folder. If they all lie in
 * one, that is the folder. `archive` is for messages, and may be NULL. */
bool catalog_add_unpacked(Catalog *catalog, const Run *unpacked, const char *archive);

/* Drops the files that were found in folders and that a scene names. */
bool catalog_drop_parts(Catalog *catalog);

/* Names the pictures. Inputs whose pictures would land in one place get an obstacle. */
bool catalog_name_pictures(Catalog *catalog);

/* The text of an option, by its place in OPTION_TABLE, as it holds for one input; or NULL. */
const char *catalog_option(const Catalog *catalog, const Input *input, size_t index);

/* Begins a job on one input. If that has an obstacle, the job has failed already. */
void catalog_begin_job(Catalog *catalog, Input *input, Job *job, DiskView *view);

/* Fills in `run`, which then holds what the action yields, in the memory of the view's job. */
bool catalog_run(const Catalog *catalog, DiskView *view, Action action, Run *run);

/* The same for an action that compares. The views share a job, and each has its own reach. */
bool catalog_compare(const Catalog *catalog, DiskView *earlier, DiskView *later, Action action,
                     Run *run);
