/* libarchive. */
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "libraries/library.h"

// clang-format off
#define ARCHIVE_FUNCTIONS(F) \
    F(archive_entry_filetype) \
    F(archive_entry_free) \
    F(archive_entry_hardlink) \
    F(archive_entry_is_encrypted) \
    F(archive_entry_new) \
    F(archive_entry_pathname) \
    F(archive_entry_set_mode) \
    F(archive_entry_set_mtime) \
    F(archive_entry_set_pathname) \
    F(archive_entry_set_size) \
    F(archive_entry_size) \
    F(archive_error_string) \
    F(archive_format_name) \
    F(archive_read_data) \
    F(archive_read_free) \
    F(archive_read_new) \
    F(archive_read_next_header) \
    F(archive_read_open) \
    F(archive_read_set_seek_callback) \
    F(archive_read_support_format_tar) \
    F(archive_read_support_format_zip_seekable) \
    F(archive_write_close) \
    F(archive_write_data) \
    F(archive_write_free) \
    F(archive_write_header) \
    F(archive_write_new) \
    F(archive_write_open_memory) \
    F(archive_write_set_format_zip) \
    F(archive_write_set_options)
// clang-format on

LIBRARY(archive, ArchiveLibrary, ARCHIVE_FUNCTIONS)
