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
    missing->unreadable_count += flaw != NULL;
    return true;
}

bool missing_check(const MissingFiles *missing) {
    if (!missing->listing.count)
        return true;
    Problem problem;
    problem_format(&problem, FAULT_MISSING_FILE, missing->first, "%s; supply %s",
                   missing->listing.text, missing->listing.count == 1 ? "it" : "them");
    problem_suggest(&problem, "missing", "skip");
    for (size_t i = 0; i < missing->needed.names.count; i++)
        problem_add_name(&problem, missing->needed.names.items[i]);
    problem.unreadable_count = missing->unreadable_count;
    return job_fail_with(missing->job, &problem);
}
