#include <string.h>

#include "fuzz.h"
#include "upload/upload.h"

/* The first line is the Content-Type, so JSON and raw bodies are within reach too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *line_end = size ? memchr(text, '\n', size) : NULL;
    if (!line_end)
        return 0;
    Trial trial;
    trial_begin(&trial, size);
    Bytes type = {text, (size_t)(line_end - text)}, body = {line_end + 1, size - type.size - 1};
    Upload upload = {.options = trial.options};
    bool read = upload_read(&trial.job, type, body, &upload);
    FileSource source = upload_source(&upload);
    trial.options = upload.options;
    trial_finish(&trial, read ? &source : NULL);
    return 0;
}
