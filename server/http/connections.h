/* The open connections, and the deadlines that keep slow clients from holding them. */
#pragma once

#include <sys/queue.h>

#include "settings.h"

typedef enum {
    STAGE_NEW,        /* before its first request's headers have come */
    STAGE_IDLE,       /* the same for a later request */
    STAGE_RECEIVING,  /* a body */
    STAGE_DISCARDING, /* a body that isn't wanted */
    STAGE_WORKING,    /* admission keeps the deadlines here */
    STAGE_SENDING,
    STAGE_COUNT,
} Stage;

typedef struct Connection {
    TAILQ_ENTRY(Connection) link;
    int socket;
    Stage stage;
    double since;
    bool is_early;             /* it opened before draining began, and has made no request yet */
    _Atomic double last_heard; /* while receiving */
    atomic_bool too_slow;      /* its upload missed a deadline, so its reading side was shut */
} Connection;

typedef struct {
    const Settings *settings;
    pthread_mutex_t lock;
    TAILQ_HEAD(, Connection) all; /* by the time they entered their stage */
    size_t counts[STAGE_COUNT];
} Connections;

typedef struct {
    size_t open, fresh, idle;
    size_t busy; /* with a request that is being served */
} ConnectionCounts;

void connections_begin(Connections *connections, const Settings *settings);

/* NULL if memory ran out. */
Connection *connection_open(Connections *connections, int socket);
void connection_close(Connections *connections, Connection *connection);
void connection_enter(Connections *connections, Connection *connection, Stage stage);

/* Lets a client send this much without waiting for the receive window to open. */
void connection_expect(const Connection *connection, size_t bytes);

ConnectionCounts connections_count(Connections *connections);

/* Shuts those past a deadline, and past --max-connections the oldest of those that aren't busy. */
void connections_watch(Connections *connections);
