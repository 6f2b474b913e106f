/* The work itself. What it yields is sent to the supervisor, and a failure stays in the job. */
#pragma once

#include "raypost.h"
#include "worker/protocol.h"

bool action_on_files(Job *job, const Kernel *kernel, Action action, const FileSource *source,
                     const Options *options);

/* The sources are as for raypost_diff. */
bool action_compare(Job *job, const Kernel *kernel, Action action, const FileSource *earlier,
                    const FileSource *later, const Options *options);

/* The body's own options win over those given. */
bool action_on_upload(Job *job, const Kernel *kernel, Action action, Bytes content_type, Bytes body,
                      const Options *options);
