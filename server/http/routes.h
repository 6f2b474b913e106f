/* The paths, and what answers each. */
#pragma once

#include "http/request.h"

/* Sends the reply. False means that the connection should close. */
typedef bool Answer(Request *request);

struct Route {
    const char *path;
    bool is_job; /* it takes a POST with files; the others take GET and HEAD */
    bool is_catalog;
    bool needs_token;
    Answer *answer;
};

/* NULL if nothing is there. */
const Route *route_find(const char *path);

/* The value of an Allow header. */
const char *route_methods(const Route *route);

Answer answer_render, answer_inspect, answer_catalog, answer_asset, answer_preflight;
bool asset_exists(const char *path);
