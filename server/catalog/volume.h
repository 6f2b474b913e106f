/* Where inputs lie: on the disk, or among the files that a worker has unpacked. All the rules on
 * which files a model finds are written against this, so both give the same pictures. */
#pragma once

#include "raypost.h"

typedef struct {
    const char *path;
    bool is_link;
    int error; /* if not 0, the path is a folder that can't be listed */
} Found;

typedef LIST(Found) FoundList;

typedef enum { NODE_NONE, NODE_FILE, NODE_OTHER } NodeType;

/* Results live in the job's memory; NULL or false means that it ran out. */
typedef struct Volume Volume;
struct Volume {
    /* One name for a place, however it is spelled, that no other volume has. */
    const char *(*real_path)(const Volume *volume, Job *job, const char *path);
    NodeType (*type)(const Volume *volume, const char *real);

    /* Sets errno if it returns -1. */
    int (*open)(const Volume *volume, const char *real, size_t *size);

    /* Whether a file that `list` gave, or that its link leads to, is a picture of raypost's. */
    bool (*is_ours)(const Volume *volume, const char *path);

    /* Adds what is right in a folder, in no order. Names that start with a dot and __MACOSX are
     * left out. Links are not followed. */
    bool (*list)(const Volume *volume, Job *job, const char *folder, NameList *folders,
                 FoundList *found);
};

extern const Volume DISK;

/* The files must outlive the volume. Fails the job for a path that no unpacking gives. */
const Volume *volume_in_memory(Job *job, const SourceFile *files, size_t count);

NodeType volume_type_at(const Volume *volume, Job *job, const char *path);

/* Adds all but the folders below a folder, level by level. It goes no deeper once it has met more
 * than `most` names. */
bool volume_walk(const Volume *volume, Job *job, const char *folder, size_t most, FoundList *found);
