/* One request, from its headers to its line in the log. */
#pragma once

#include "http/microhttpd.h"
#include "http/pace.h"
#include "http/service.h"
#include "supervisor/run.h"
#include "upload/upload.h"

enum { MAX_REQUEST_ID = 64 };

/* What a problem document says in its `status` and `code`. */
typedef struct {
    unsigned status;
    const char *code;
} Refusal;

typedef struct Route Route;
typedef struct Stream Stream;
typedef struct CatalogRequest CatalogRequest;

/* One job's way through admission. */
typedef struct {
    Admission *admission;
    Ticket ticket;
    Pace pace;
} Turn;

typedef struct {
    Service *service;
    Connection *connection;
    struct MHD_Connection *http;
    const char *method, *path;
    const Route *route; /* NULL if there is none */
    char id[MAX_REQUEST_ID + 1];
    double started;

    Job job;         /* any failure is recorded here */
    Refusal refusal; /* its kind, when that is HTTP's own and no Fault */
    bool accepted;   /* as a job, which draining waits for */
    Bytes content_type;
    Options query;
    Body body;
    size_t received;
    Turn turn;
    Stream *stream;
    CatalogRequest *catalog; /* NULL unless it asks for one */
    Run run;
    Cost cost;

    bool mid_body;   /* the client is sending a body, so libmicrohttpd can't reply */
    Refusal outcome; /* its status is 0 until there is a reply; its code is NULL for success */
    size_t reply_bytes;
} Request;

/* NULL if memory ran out. */
Request *request_begin(Service *service, Connection *connection, struct MHD_Connection *http,
                       const char *method, const char *path, const char *version);
void request_end(Request *request);

/* NULL if it is absent. */
const char *request_header(const Request *request, const char *name);

void request_enter(Request *request, Stage stage);

/* Fails the request for one of HTTP's own reasons, and returns false. */
bool request_refuse(Request *request, Refusal refusal, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Records the outcome, if there is none yet, before the client can learn of it. */
void request_settle(Request *request, Refusal outcome);
