#include "input/collection.h"

#include <stdio.h>

#include "input/files/fileset.h"
#include "input/files/model_format.h"
#include "input/files/path.h"
#include "input/scene/scene_file.h"
#include "input/text/text.h"

/* The extension that a file's name lacks, or "". NULL if the job failed. */
static const char *missing_extension(FileSet *fileset, uint32_t file) {
    const FileEntry *entry = &fileset->files.items[file];
    if (file_type_by_name(entry->path).kind != FILE_OTHER ||
        (entry->role == ROLE_FILE && fileset->files.count > 1))
        return "";
    Bytes content;
    if (entry->role == ROLE_MTL)
        return ".mtl";
    if (!fileset_read(fileset, file, &content))
        return NULL;
    const ModelFormat *format = model_format_by_content(content);
    if (format)
        return *format->extensions;
    return entry->role == ROLE_SCENE || looks_like_scene(content) ? ".scn" : "";
}

bool collection_unpack(Job *job, const FileSource *source, FileVisitor *visit) {
    FileSet fileset;
    if (!fileset_open(job, source, &fileset))
        return false;
    for (uint32_t file = 0; file < fileset.files.count; file++) {
        const FileEntry *entry = &fileset.files.items[file];
        const char *extension = missing_extension(&fileset, file);
        if (!extension || (!entry->content.data && !fileset_read(&fileset, file, &(Bytes){0})))
            return false;
        FilePath path;
        snprintf(path.text, sizeof path.text, "%s%s", entry->path, extension);
        visit(path.text, entry->content);
        fileset_release(&fileset, file);
    }
    return job_continues(job);
}

static bool is_one_of(Bytes text, const char *characters) {
    return text.size && *text.data && strchr(characters, *text.data);
}

static Bytes take(Bytes *text, size_t size) {
    Bytes taken = {text->data, size};
    *text = (Bytes){text->data + size, text->size - size};
    return taken;
}

static Bytes take_until(Bytes *text, const char *ends) {
    Bytes start = *text;
    while (text->size && !is_one_of(*text, ends))
        take(text, 1);
    return (Bytes){start.data, start.size - text->size};
}

static bool skip(Bytes *text, const char *characters) {
    return is_one_of(*text, characters) && take(text, 1).size;
}

static bool has_more_words(Bytes *line) {
    while (skip(line, " \t"))
        continue;
    return line->size && *line->data != '#';
}

static bool take_word(Job *job, Place place, Bytes *line, Bytes *word) {
    bool quoted = skip(line, "\"");
    *word = take_until(line, quoted ? "\"" : " \t");
    return !quoted || skip(line, "\"") ||
           job_fail(job, FAULT_OPTION, place, "a quotation mark is not closed; add the other");
}

static bool read_line(Job *job, Place place, Bytes line, RuleTexts *rules) {
    RuleText rule = {.line = place.line};
    if (!has_more_words(&line))
        return true;
    if (!take_word(job, place, &line, &rule.pattern))
        return false;
    if (!has_more_words(&line))
        return job_fail(job, FAULT_OPTION, place,
                        "a line needs a pattern and then options, as in `*.stl up=z`");
    do {
        rule.name = take_until(&line, " \t=");
        rule.value = bytes_of("true");
        if (skip(&line, "=") && !take_word(job, place, &line, &rule.value))
            return false;
        if (rules->count == MAX_RULES)
            return job_fail(job, FAULT_LIMIT, place, "this sets more than %d options; set fewer",
                            MAX_RULES);
    } while (list_push(job, rules, rule) && has_more_words(&line));
    return job_continues(job);
}

bool collection_read_rules(Job *job, const FileSource *source, RuleTexts *rules) {
    Place place = {source->files->name, 1};
    Bytes content, text;
    if (!source->disk->read(source->disk, job, place.file, &content) ||
        !text_decode(job, place.file, content, &text))
        return false;
    for (; text.size; place.line++) {
        if (!read_line(job, place, take_until(&text, "\r\n"), rules))
            return false;
        skip(&text, "\r");
        skip(&text, "\n");
    }
    return true;
}
