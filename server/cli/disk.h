/* The disk as a job's file source. A job may read its input, and the plain files in its reach. */
#pragma once

#include "base/names.h"
#include "supervisor/run.h"

/* One file to render or inspect. */
typedef struct {
    const char *path, *name; /* as given, and as path_resolve spells it */
    const char *root;        /* the folder that was named, or else the file's own */
    const char *real_root;   /* see real_path */
    bool named;              /* on the command line, and so readable wherever it lies */
    const char *output, *real_output;
    Bytes held_back;      /* the picture, while it waits for the run's end; see output.h */
    const char *obstacle; /* why it can't be rendered, if that is known beforehand */
} Input;

/* What the jobs of one command share. */
typedef struct {
    Job *arena;
    const char *root, *real_root;  /* from --root, or NULL */
    NameTable outputs;             /* real paths */
    const Input *_Atomic *readers; /* for each of them, an input that has read what is there */
    pthread_mutex_t lock;          /* for the rest */
    NameTable index_keys;
    LIST(PathIndex *) indexes;
} Workspace;

bool workspace_begin(Workspace *workspace, Job *arena, const char *root);

/* One job's view. */
typedef struct {
    FileBroker broker;
    Options options;
    Job *job;
    Workspace *workspace;
    const Input *input;
    bool output_is_source; /* the input names the file that its picture would replace */
    const char *withheld;  /* a remark on the first file that exists but may not be read */
} DiskView;

void disk_view_begin(DiskView *view, Job *job, Workspace *workspace, const Input *input);
