/* Running a job in a worker.
 *
 * The caller's Job stands in for the worker's. It is charged with the worker's memory, and gets its
 * progress, warnings and problem, all checked. Failing it, from any thread, kills the worker. */
#pragma once

#include "base/list.h"
#include "diff/difference.h"
#include "input/files/source.h"
#include "supervisor/workers.h"

/* The files that a worker may ask for. The calls are those of Disk, but `open` stands for `read`:
 * it returns a descriptor, or fails the job and returns -1. */
typedef struct FileBroker FileBroker;
struct FileBroker {
    bool (*has)(FileBroker *broker, const char *path);
    int (*open)(FileBroker *broker, const char *path, size_t *size);
    const PathIndex *(*list)(FileBroker *broker, Reach reach);

    /* Among brokers with one serial, an index with the same address is the same index. */
    size_t serial;
};

typedef struct Run Run;
struct Run {
    Job *job;
    Action action;
    const Options *options;

    /* An input on the disk, if there is a broker... */
    FileBroker *broker;
    const char *input;
    FileBroker *earlier_broker; /* with a second input, for the actions that compare */
    const char *earlier_input;
    /* ...or else an upload, with which the job is already charged. */
    Bytes content_type;
    int body;
    size_t body_size;

    /* Called every few milliseconds while the worker is at it. It may fail or pause the job. */
    void (*watch)(Run *run);
    void *context;

    /* The time that the work has taken so far, less what other load has added to it. */
    double seconds_worked;

    /* What the action yields, in the job's memory. JSON is an object, in UTF-8, with no control
     * characters but the tabs and line ends that indent it. */
    LIST(Bytes) pictures, documents;
    NameList names;
    LIST(SourceFile) files;
    bool has_difference;
    Difference difference; /* its numbers are finite */

    struct Attempt *attempt;
};

bool run_in_worker(Workers *workers, Run *run);

/* For `watch`: stops the worker until `wait` returns. */
void run_pause(Run *run, void (*wait)(Run *run));
