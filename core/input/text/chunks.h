/* Reads a long text on all workers. The cuts follow from the text alone. */
#pragma once

#include "base/list.h"
#include "input/text/lexer.h"

typedef struct {
    Bytes text;          /* whole directives */
    size_t lines_before; /* 0 until the chunks have been read once */
    size_t line_count;
    bool refused;
} Chunk;

typedef struct {
    Job *job;
    const char *file;
    LIST(Chunk) list;
} Chunks;

/* Reads chunk `index` to its end, or fails through the lexer. It is called again for the first
 * chunk that fails, and must then fail in the same way. */
typedef bool ChunkReader(void *context, size_t index, Lexer *lexer);

/* The job's progress then expects the chunks to be read twice. */
bool chunks_cut(Job *job, const char *file, Bytes text, Chunks *chunks);

/* Of several errors, the job gets the one on the earliest line. */
bool chunks_read(Chunks *chunks, ChunkReader *reader, void *context);
