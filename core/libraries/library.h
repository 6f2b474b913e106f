/* Large libraries that few jobs need. Core isn't linked to them: each header in this folder lists
 * the functions that it uses of one library, and a job gets them as a table from its front end.
 *
 *     const TiffLibrary *tiff = tiff_library(job);
 *     TIFF *file = tiff ? tiff->TIFFClientOpen(...) : NULL;
 *
 * Ask before any long work, since the front end may have to start the job over to load a library.
 * To add one, write its header and give it a row in rules.mk here. */
#pragma once

#include "base/job.h"

#define LIBRARY_MEMBER(function) __typeof__(function) *(function);
#define LIBRARY_ADDRESS(function) function,

/* The build compiles each header once more, into a module that is linked to the library. */
#ifdef LIBRARY_MODULE
#define LIBRARY_TABLE(Type, FUNCTIONS) const Type library_table = {FUNCTIONS(LIBRARY_ADDRESS)};
#else
#define LIBRARY_TABLE(Type, FUNCTIONS)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
/* Declares the table's type, and `name_library(job)`, which returns it or fails the job. */
#define LIBRARY(name, Type, FUNCTIONS)                                                             \
    typedef struct {                                                                               \
        FUNCTIONS(LIBRARY_MEMBER)                                                                  \
    } Type;                                                                                        \
    LIBRARY_TABLE(Type, FUNCTIONS)                                                                 \
    static inline const Type *name##_library(Job *job) {                                           \
        return job->load_library(job, #name);                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
