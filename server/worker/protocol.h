/* What a supervisor and its worker say to each other, over a socket and a shared page.
 *
 * The worker sends a Greeting. For each job it gets an Order, and sends Messages up to MESSAGE_END.
 * Those that ask something wait for a Response. Only the greeting, which precedes all input, is
 * trusted. */
#pragma once

#include <sys/types.h>

#include "input/files/source.h"
#include "scene/options.h"
#include "worker/loader.h"

/* The worker's end of the socket, and the only descriptor that it holds between jobs. */
enum { CHANNEL = 3 };

typedef struct {
    atomic_size_t threads; /* the job's share of the CPUs, which the supervisor keeps current */
    Job job;               /* the supervisor copies its progress and problem, and nothing else */
} SharedPage;

typedef struct {
    pid_t pid;
    bool ready, confined;
} Greeting;

typedef enum {
    ACTION_RENDER,             /* yields a picture */
    ACTION_RENDER_WITH_ROLES,  /* yields a picture, and one line of JSON on its files */
    ACTION_RENDER_WITH_REPORT, /* yields a picture and a report */
    ACTION_UNPACK, /* yields files, and as names the name and value of each option in the body */
    ACTION_READ_RULES, /* yields RULE_WORDS names a rule: its line, pattern, option and value */
    ACTION_INSPECT,    /* yields a report */
    ACTION_LIST_PARTS, /* yields the names of a scene's models and included files */
    /* These compare two inputs, and yield a Difference, as does a render with `against`. */
    ACTION_COMPARE,
    ACTION_DIFF,            /* and a picture */
    ACTION_DIFF_IF_CHANGED, /* and a picture, if there is a change */
} Action;

/* It is followed by a text: an upload's content type, or the name of an input on the disk,
 * and after a NUL that of an earlier one, if any. An upload's body comes with it as a descriptor.
 */
typedef struct {
    Action action;
    Options options;
    bool from_disk;
    bool is_last; /* the worker will be killed, so it need not tidy up */
    size_t text_size, body_size;
    size_t credit, credit_step; /* see MESSAGE_MEMORY */
} Order;

typedef enum {
    /* The worker would like to hold `number` bytes from now on: what it needs, and a credit_step
     * more. It waits only if that is more than it had. A refusal is a SIGKILL. */
    MESSAGE_MEMORY,
    /* It is about to use library `number`. If it lacks that, it exits. */
    MESSAGE_LIBRARY,

    /* For the earlier of two inputs, the `number` of these three has ASKS_FOR_EARLIER added. */
    MESSAGE_HAS,  /* a path. The response is 0 or 1 */
    MESSAGE_OPEN, /* a path. The response is the file's size, with a descriptor */
    MESSAGE_LIST, /* of Reach `number`. The response is a Listing */

    MESSAGE_PICTURE, /* a job may yield any number of these three */
    MESSAGE_JSON,
    MESSAGE_NAME,
    MESSAGE_DIFFERENCE,
    MESSAGE_FILE,    /* the content of the file that the last MESSAGE_NAME named */
    MESSAGE_WARNING, /* at line `number`: a file's name, a NUL and the text */
    MESSAGE_END,     /* `number` counts the warnings that weren't sent */
} MessageKind;

typedef struct {
    size_t kind, number;
    size_t size; /* of what follows */
} Message;

typedef struct {
    size_t number;
    size_t size; /* of what follows */
} Response;

typedef enum {
    LISTING_NONE,
    LISTING_SAME, /* as this worker last got for that reach */
    LISTING_NEW,  /* each entry follows: a PathEntry, and its path and key with their NULs */
} Listing;

enum { MAX_ORDER_TEXT = 32 << 10, REACH_COUNT = REACH_ROOT + 1, ASKS_FOR_EARLIER = REACH_COUNT };
enum { RULE_WORDS = 4 };
