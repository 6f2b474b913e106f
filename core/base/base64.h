/* Standard base64 (RFC 4648), decoded on all workers. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Decodes into the job's memory. White space and a lack of padding are tolerated. If the text is
 * something else, `content` gets no data, and the job goes on. */
bool base64_decode(Job *job, Bytes text, Bytes *content);
