/* The disk as a job's file source. A job may read its input, and the plain files that really lie,
 * whatever links lead to them, in the working directory or the input's folder. */
#pragma once

#include "base/names.h"
#include "raypost.h"

/* One file to render or inspect. */
typedef struct {
    const char *path, *name; /* as given, and as path_resolve spells it */
    const char *root;        /* the folder that was named, or else the file's own */
    const char *real_root;   /* see real_path */
    bool named;              /* on the command line, and so readable wherever it lies */
    const char *output, *real_output;
    const char *obstacle; /* why it can't be rendered, if that is known beforehand */
} Input;

/* What the jobs of one command share. */
typedef struct {
    Job *arena;
    const char *real_directory; /* the working one */
    NameTable outputs;          /* real places */
    pthread_mutex_t lock;       /* for the rest */
    NameTable index_keys;
    LIST(PathIndex *) indexes;
} Workspace;

bool workspace_begin(Workspace *workspace, Job *arena);

/* One job's view. It points into itself, so it can't be copied. */
typedef struct {
    Disk disk;
    FileSource source;
    SourceFile file;
    Options options;
    Job *job;
    Workspace *workspace;
    const Input *input;
    bool output_is_source; /* the input names the file that its picture would replace */
    const char *withheld;  /* a remark on the first file that exists but may not be read */
} DiskView;

void disk_view_begin(DiskView *view, Job *job, Workspace *workspace, const Input *input);
