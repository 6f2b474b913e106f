#include "input/files/missing.h"

#include "input/files/path.h"

static const char *encoding_hint(const MissingFiles *missing, Bytes name) {
    if (!is_utf8(name))
        return " (this name isn't UTF-8; save the file that holds it as UTF-8)";
    if (!is_ascii(name) && missing->fileset && missing->fileset->unpacker.has_legacy_names)
        return " (the zip's names are in an old code page; pack it again with UTF-8 names)";
    return "";
}

static bool warn(const MissingFiles *missing, Place named_at, const char *name,
                 const Problem *flaw) {
    if (flaw)
        return job_warn(missing->job, named_at, "'%s' can't be read, so it is left out: %s", name,
                        flaw->detail);
    return job_warn(missing->job, named_at, "'%s' is missing%s, so it is left out; add the file%s",
                    name, encoding_hint(missing, bytes_of(name)),
                    named_at.line ? ", or remove this line" : "");
}

static bool add(MissingFiles *missing, Place named_at, const char *field, Bytes name,
                const Problem *flaw, bool needed) {
    Job *job = missing->job;
    bool fatal = needed && !missing->skip;
    NameTable *seen = fatal ? &missing->needed : &missing->warned;
    if (names_find(seen, name) != NO_INDEX)
        return true;
    const char *text = job_string(job, name);
    if (!text || names_add(job, seen, (Bytes){text, name.size}) == NO_INDEX)
        return false;
    if (!fatal)
        return warn(missing, named_at, text, flaw);

    if (!missing->listing.count)
        missing->first = named_at;
    missing->unreadable_count += flaw != NULL;
    if (field)
        listing_add(&missing->listing, "'%s' (%s) is missing%s", text, field,
                    encoding_hint(missing, name));
    else if (!flaw)
        listing_add(&missing->listing, "'%s' is missing%s", text, encoding_hint(missing, name));
    else if (flaw->line)
        listing_add(&missing->listing, "'%s' can't be read (line %zu: %s)", text, flaw->line,
                    flaw->detail);
    else
        listing_add(&missing->listing, "'%s' can't be read (%s)", text, flaw->detail);
    return true;
}

bool missing_add(MissingFiles *missing, Place named_at, Bytes name, const Problem *flaw,
                 bool needed) {
    return add(missing, named_at, NULL, name, flaw, needed);
}

bool missing_add_part(MissingFiles *missing, Place named_at, const char *field, Bytes name) {
    return add(missing, named_at, field, name, NULL, true);
}

bool missing_check(const MissingFiles *missing) {
    size_t count = missing->listing.count, unreadable = missing->unreadable_count;
    if (!count)
        return true;
    const char *remedy = !unreadable          ? "supply"
                         : unreadable < count ? "supply or replace"
                                              : "replace";
    Problem problem;
    const char *them = count == 1 ? "it" : "them", *user = missing->main_file;
    if (unreadable && user && missing->first.file != user)
        problem_format(&problem, FAULT_MISSING_FILE, missing->first, "%s, and '%s' needs %s; %s %s",
                       missing->listing.text, user, them, remedy, them);
    else
        problem_format(&problem, FAULT_MISSING_FILE, missing->first, "%s; %s %s",
                       missing->listing.text, remedy, them);
    problem_suggest(&problem, "missing", "skip");
    for (size_t i = 0; i < missing->needed.names.count; i++)
        problem_add_name(&problem, missing->needed.names.items[i]);
    problem.unreadable_count = unreadable;
    return job_fail_with(missing->job, &problem);
}
