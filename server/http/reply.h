/* Putting a reply together, and sending it. */
#pragma once

#include "http/request.h"

enum { MAX_REPLY_HEADER_BYTES = 4096 };

typedef struct {
    Refusal outcome;
    Bytes body;
    bool body_lasts; /* as long as the request, so that it needs no copy */
    size_t headers_size;
    char headers[MAX_REPLY_HEADER_BYTES]; /* names and values in turn, each terminated */
} Reply;

/* Starts a reply with the headers that all have. The type is NULL if there is no body. */
void reply_begin(Reply *reply, const Request *request, Refusal outcome, const char *type);

/* The value must be printable ASCII. */
void reply_header(Reply *reply, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* False means that the connection should close. */
bool reply_send(Reply *reply, Request *request);

/* The same for a body that `read` produces piece by piece. It settles no outcome. */
bool reply_stream(Reply *reply, Request *request, MHD_ContentReaderCallback read);

#define SUCCESS ((Refusal){MHD_HTTP_OK, NULL})
