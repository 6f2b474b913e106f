#include "input/text/chunks.h"

#include "base/pool.h"

enum { CHUNKS_WANTED = 64, SMALLEST_CHUNK = 32 << 10, LARGEST_CHUNK = 256 << 10 };

enum { READINGS = 2 }; /* one to count, and one to store */

bool chunks_cut(Job *job, const char *file, Bytes text, Chunks *chunks) {
    *chunks = (Chunks){.job = job, .file = file};
    job->progress.total += READINGS * text.size;
    size_t size = text.size / CHUNKS_WANTED;
    size = size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
    while (text.size) {
        Chunk chunk = {.text = {text.data, lexer_cut_after(text, size)}};
        if (!job_continues(job) || !list_push(job, &chunks->list, chunk))
            return false;
        text = (Bytes){text.data + chunk.text.size, text.size - chunk.text.size};
    }
    return true;
}

typedef struct {
    Chunks *chunks;
    ChunkReader *reader;
    void *context;
    atomic_size_t refused; /* the index of some refused chunk: later ones need no reading */
} Reading;

static void read_chunk(Reading *reading, size_t index, bool quiet) {
    Chunk *chunk = &reading->chunks->list.items[index];
    Lexer lexer = lexer_start(reading->chunks->job, reading->chunks->file, chunk->text);
    lexer.lines_read = chunk->lines_before;
    lexer.quiet = quiet;
    chunk->refused = !reading->reader(reading->context, index, &lexer);
    chunk->line_count = lexer.lines_read - chunk->lines_before;
    if (chunk->refused)
        reading->refused = index;
    else
        lexer.job->progress.done += chunk->text.size;
}

static void read_quietly(void *context, size_t index, size_t worker) {
    (void)worker;
    Reading *reading = context;
    if (index < reading->refused)
        read_chunk(reading, index, true);
}

bool chunks_read(Chunks *chunks, ChunkReader *reader, void *context) {
    Reading reading = {chunks, reader, context, SIZE_MAX};
    if (!job_parallel(chunks->job, chunks->list.count, read_quietly, &reading))
        return false;
    for (size_t i = 0, lines = 0; i < chunks->list.count; i++) {
        Chunk *chunk = &chunks->list.items[i];
        chunk->lines_before = lines;
        if (chunk->refused) {
            read_chunk(&reading, i, false);
            return false;
        }
        lines += chunk->line_count;
    }
    return true;
}
