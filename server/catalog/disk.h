/* A volume as a job's file source. A job may read its input, and the plain files in its reach. */
#pragma once

#include "base/names.h"
#include "catalog/volume.h"
#include "digest.h"
#include "supervisor/run.h"

enum { MAX_OPTIONS = 64 };

/* Render options as they were written, in the order of OPTION_TABLE; NULL where none is given. */
typedef struct {
    const char *of[MAX_OPTIONS];
} OptionTexts;

/* One file to render or inspect. */
typedef struct {
    const Volume *volume;
    const char *archive;     /* the one on the disk that the volume came from, or NULL */
    const char *path, *name; /* as given, and as path_resolve spells it */
    const char *root;        /* the folder that was named, or else the file's own */
    const char *real_root;   /* see real_path */
    bool named;              /* on the command line, and so readable wherever it lies */
    const char *base, *key;  /* the folder that the manifest's paths start from, and its own path */
    const OptionTexts *rules; /* what rules files set, or NULL */
    const char *obstacle;     /* why it can't be rendered, if that is known beforehand */

    const char *picture; /* below the output folder */
    const char *output, *real_output;
    Bytes held_back;   /* the picture, while it waits for the run's end; see cli/output.h */
    const char *entry; /* its line of the manifest, once that is true */
    bool failed;       /* so its entry has no picture */
    bool unchanged;    /* since the manifest was written */
} Input;

/* What the jobs of one catalogue share. */
typedef struct {
    Job *arena;
    size_t serial;                 /* tells it from every other of this process */
    const char *root, *real_root;  /* from --root, or NULL */
    const char *environment;       /* a file on the disk that the user has named, or NULL */
    NameTable outputs;             /* real paths */
    const Input *_Atomic *readers; /* for each of them, an input that has read what is there */
    pthread_mutex_t lock;          /* for the rest */
    NameTable index_keys, parents, digested;
    LIST(PathIndex *) indexes;
    LIST(NameList) texture_folders; /* of each of the parents */
    LIST(Digest) digests;
} Workspace;

bool workspace_begin(Workspace *workspace, Job *arena, const char *root);

/* All that a job has asked of the volume; see dependencies.h. */
typedef struct {
    NameTable paths;      /* from the input's base */
    LIST(Digest) digests; /* empty for a file that is absent */
    bool searched[REACH_COUNT];
} Dependencies;

/* One job's view. */
typedef struct {
    FileBroker broker;
    Options options;
    Job *job;
    Workspace *workspace;
    Input *input;
    bool output_is_source; /* the input names the file that its picture would replace */
    const char *withheld;  /* a remark on the first file that exists but may not be read */
    bool tracks;           /* its dependencies */
    Dependencies dependencies;
    const char *entry; /* for the input, if the job ends well */
} DiskView;

void disk_view_begin(DiskView *view, Job *job, Workspace *workspace, Input *input);

/* The digest of a file that the job may read, and otherwise an empty one. */
Digest disk_digest(DiskView *view, const char *path);
