/* The listings in which a job searches for a file that is not where its name says. */
#pragma once

#include "catalog/disk.h"

/* As Disk.list. Each listing is made once, however many inputs share it. */
const PathIndex *disk_index(const DiskView *view, Job *job, Reach reach);
