/* Loads an upload in every way that it can fail. Each try restarts the job, which finds any leak.
 */
#pragma once

#include "uploads.h"

/* Under each failing allocation, and each cancelling checkpoint. */
void sweep_upload(Job *job, const FileSource *source);

/* With one of its files cut to each length. */
void sweep_cuts(Job *job, const FileSource *source, SourceFile *file);
