/* Many models at once: the files of an upload or an archive, and the rules that a folder sets. */
#pragma once

#include "input/files/source.h"

#define RULES_FILE_NAME "raypost.options"
enum { MAX_RULES = 1000 };

/* Gets a file, which lasts for the call. */
typedef void FileVisitor(const char *path, Bytes content);

/* Visits each file of a source, with its archives unpacked. A scene, MTL or lone model that came
 * without a name gets one that tells its kind. */
bool collection_unpack(Job *job, const FileSource *source, FileVisitor *visit);

/* One word of a line such as `chairs/oak.* azimuth=215 strict`. Alone, a name means `true`. */
typedef struct {
    size_t line;
    Bytes pattern, name, value;
} RuleText;

typedef LIST(RuleText) RuleTexts;

/* Splits the rules file that is the source's input on a disk. It doesn't judge names or values. */
bool collection_read_rules(Job *job, const FileSource *source, RuleTexts *rules);
