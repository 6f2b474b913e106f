/* Writing pictures: whole or not at all, and never over what the user would miss. */
#pragma once

#include "catalog/batch.h"
#include "cli/invocation.h"

/* Makes the signals that end a process wait for the pictures being written. Call it once, first. */
void output_guard_signals(void);

bool output_is_standard(const char *output);

/* Checks that -o names a place for a picture, and takes the format from its extension, if it has
 * one. False after a complaint. */
bool output_choose(const char *output, Options *options);

/* Fails the job if the picture would replace a file that it shouldn't. It is worth asking before
 * the render, but only afterwards is it known which files the input uses. */
bool output_is_free(const Invocation *invocation, const DiskView *view);

/* A picture that would replace someone else's file is only held back in its Input, since another
 * input may yet turn out to use that file. */
bool output_write(const Invocation *invocation, const DiskView *view, Bytes picture);

/* Once all the inputs have been read: writes those pictures, and concludes their inputs again. */
void output_release_held_back(const Invocation *invocation, Catalog *catalog, Step step);

/* Writes any file whole or not at all, and makes its folders. Returns 0 or an errno. */
int output_replace_file(Job *job, const char *path, Bytes content);
