/* Running a request's job, in its turn. */
#pragma once

#include "http/request.h"

/* Does the job with the upload, and leaves its product in request->result. */
typedef bool Work(Request *request, const Upload *upload);

Work work_render, work_inspect;

/* For a request that has joined admission. Waits for its turn, and does the work. It makes no call
 * to libmicrohttpd, so any thread may run it. */
bool work_run(Request *request, Work *work);

/* Frees what a slow reader shouldn't pin. Of the job, only request->result is sure to remain. */
void work_release(Request *request);
