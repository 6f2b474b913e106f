/* POST /v1/catalog: the server as a catalogue's front end. */
#pragma once

#include <cjson/cJSON.h>

#include "http/request.h"

/* Makes the request a catalogue's, before its query is read. */
bool catalog_request_begin(Request *request);

/* Sets an option from the query or the body. */
bool catalog_request_set(Request *request, Bytes name, Bytes value);

/* For a request that has joined the admission: waits for its turn, draws all, and leaves. The zip
 * is in the request's memory. */
bool catalog_request_run(Request *request, Bytes *zip);

typedef struct {
    size_t models, failed, skipped;
} CatalogCounts;

CatalogCounts catalog_request_counts(const Request *request);

/* Adds `failures` to a problem document, if models have failed. */
bool catalog_request_add_failures(const Request *request, cJSON *problem);
