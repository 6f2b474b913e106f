#include "input/files/missing.h"

#include "input/files/path.h"

static const char *encoding_hint(Bytes name) {
    return is_utf8(name) ? "" : " (this name isn't UTF-8; save the file that holds it as UTF-8)";
}

bool missing_add(MissingFiles *missing, Place named_at, Bytes name, const Problem *flaw,
                 bool needed) {
    Job *job = missing->job;
    bool fatal = needed && !missing->skip;
    NameTable *seen = fatal ? &missing->needed : &missing->warned;
    if (names_find(seen, name) != NO_INDEX)
        return true;
    const char *text = job_string(job, name);
    if (!text || names_add(job, seen, (Bytes){text, name.size}) == NO_INDEX)
        return false;

    if (!fatal && flaw)
        return job_warn(job, named_at, "'%s' can't be read (%s), so it is left out; save it again",
                        text, flaw->detail);
    if (!fatal)
        return job_warn(job, named_at,
                        "'%s' is missing%s, so it is left out; add the file, or remove this line",
                        text, encoding_hint(name));
    if (!missing->listing.count)
        missing->first = flaw ? (Place){text, flaw->line} : named_at;
    if (flaw)
        listing_add(&missing->listing, "'%s' can't be read (%s)", text, flaw->detail);
    else
        listing_add(&missing->listing, "'%s' is missing%s", text, encoding_hint(name));
    return list_push(job, &job->missing, text);
}

bool missing_check(const MissingFiles *missing) {
    const char *them = missing->listing.count == 1 ? "it" : "them";
    return !missing->listing.count ||
           job_fail(missing->job, FAULT_MISSING_FILE, missing->first,
                    "%s; supply %s, or render without %s with the option missing=skip",
                    missing->listing.text, them, them);
}
