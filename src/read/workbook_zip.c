/* The zip archive that holds a workbook's parts, read through libzip. */
#include "read/workbook_parts.h"

#if ROWCAST_WITH_LIBZIP
#include <errno.h>
#include <zip.h>

#ifndef ZIP_ER_TRUNCATED_ZIP /* Since libzip 1.11. */
#define ZIP_ER_TRUNCATED_ZIP 35
#endif

/* Large enough that zlib stays in its fast loop, and small enough to stay in cache. */
#define CHUNK_SIZE ((size_t)64 << 10)

#define IN_THE_LIST RC_DAMAGED "its list of parts: "
#define PASSWORD_PROTECTED "the workbook is password-protected; save it without a password"

/* The file as a source for libzip ------------------------------------------------------------ */

static bool read_at(rc_archive *archive, uint64_t offset, void *into, size_t size)
{
    int earlier = errno; /* Kept for lacks_memory, whatever the host's hooks do to it. */
    uint64_t fresh = RC_MIN(size, archive->file.size - archive->counted);
    archive->counted += fresh;
    if (!rc_progress_step(archive->progress, fresh))
        archive->status = ROWCAST_CANCELLED;
    else if (size && archive->status == ROWCAST_OK)
        archive->status = rc_file_read(&archive->file, offset, into, size);
    errno = earlier;
    return archive->status == ROWCAST_OK;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    rc_archive *archive = context;
    uint64_t offset = archive->offset;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN: archive->offset = 0; return 0;
    case ZIP_SOURCE_TELL: return (zip_int64_t)offset;
    case ZIP_SOURCE_READ:
        size = RC_MIN(size, archive->file.size - offset);
        archive->offset += size;
        return read_at(archive, offset, data, (size_t)size) ? (zip_int64_t)size : -1;
    case ZIP_SOURCE_SEEK: {
        zip_int64_t to =
            zip_source_seek_compute_offset(offset, archive->file.size, data, size, NULL);
        archive->offset = to < 0 ? offset : (uint64_t)to;
        return to < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = archive->file.size};
        return sizeof(zip_stat_t);
    /* Either the archive points outside the file, or `status` knows better. */
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_INCONS}, data, size);
    default: return command == ZIP_SOURCE_CLOSE || command == ZIP_SOURCE_FREE ? 0 : -1;
    }
}

/* Saying what is wrong ----------------------------------------------------------------------- */

static bool report_unreadable(rc_archive *archive)
{
    if (archive->status == ROWCAST_CANCELLED || archive->status == ROWCAST_ERROR_MEMORY)
        return rc_report_fail(archive->report, archive->status);
    rc_report_error(archive->report, ROWCAST_CODE_SOURCE, &archive->place,
                    "the file cannot be read");
    return rc_report_fail(archive->report, ROWCAST_ERROR_IO);
}

/*
 * libzip passes some failed allocations off as damage, its own and zlib's. Only errno tells, so
 * clear that before each call.
 */
static bool lacks_memory(const zip_error_t *error)
{
    return zip_error_code_zip(error) == ZIP_ER_MEMORY || errno == ENOMEM;
}

static bool report_zip_error(rc_archive *archive, const char *preamble, zip_error_t *error)
{
    if (archive->status != ROWCAST_OK)
        return report_unreadable(archive);
    if (lacks_memory(error))
        return rc_report_fail(archive->report, ROWCAST_ERROR_MEMORY);
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP: return rc_archive_refuse(archive, PASSWORD_PROTECTED);
    default:
        return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place, "%s%s",
                               preamble, zip_error_strerror(error));
    }
}

/*
 * Old and encrypted workbooks are both compound files. The second kind has a stream of this name,
 * and each stream's name starts a 128-byte entry.
 */
static bool refuse_compound_file(rc_archive *archive)
{
    static const char name[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    char block[4096];
    for (uint64_t offset = 0; offset < archive->file.size; offset += sizeof block) {
        size_t size = (size_t)RC_MIN(sizeof block, archive->file.size - offset);
        if (!read_at(archive, offset, block, size))
            return report_unreadable(archive);
        for (size_t at = 0; at + sizeof name <= size; at += 128) {
            if (memcmp(block + at, name, sizeof name) == 0)
                return rc_archive_refuse(archive, PASSWORD_PROTECTED);
        }
    }
    return rc_archive_refuse(archive, "this is an old .xls workbook; save it as .xlsx");
}

/* Opening ------------------------------------------------------------------------------------ */

static bool open_zip(rc_archive *archive, bool starts_as_zip)
{
    zip_error_t error;
    zip_error_init(&error);
    errno = 0;
    zip_source_t *source = zip_source_function_create(serve, archive, &error);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip) {
        zip_source_free(source);
        int code = zip_error_code_zip(&error);
        bool has_no_list = code == ZIP_ER_NOZIP || code == ZIP_ER_TRUNCATED_ZIP;
        if (!has_no_list || archive->status != ROWCAST_OK || lacks_memory(&error))
            report_zip_error(archive, IN_THE_LIST, &error);
        else if (starts_as_zip)
            rc_archive_refuse(archive, "the workbook is truncated: its end is missing");
        else
            rc_archive_refuse(archive, "the file is not an xlsx workbook; save it as one");
    }
    zip_error_fini(&error);
    return archive->zip != NULL;
}

/* The sizes are only what the archive claims, but no part is unpacked past its own. */
static bool check_unpacked_size(rc_archive *archive)
{
    uint64_t room = RC_MAX_SOURCE;
    uint64_t count = (uint64_t)zip_get_num_entries(archive->zip, 0);
    for (uint64_t part = 0; part < count; part++) {
        zip_stat_t stat;
        errno = 0;
        if (zip_stat_index(archive->zip, part, 0, &stat) != 0)
            return report_zip_error(archive, IN_THE_LIST, zip_get_error(archive->zip));
        if (stat.size > room)
            return rc_report_error(archive->report, ROWCAST_CODE_LIMIT, &archive->place,
                                   "unpacked, " RC_TOO_LARGE);
        room -= stat.size;
    }
    return true;
}

bool rc_archive_open(rc_archive *archive)
{
    char start[4] = {0};
    if (archive->file.size == 0)
        return rc_archive_refuse(archive, "the file is empty, and so is not an xlsx workbook");
    if (!read_at(archive, 0, start, (size_t)RC_MIN(sizeof start, archive->file.size)))
        return report_unreadable(archive);
    if (memcmp(start, "\xD0\xCF\x11\xE0", sizeof start) == 0)
        return refuse_compound_file(archive);
    return open_zip(archive, memcmp(start, "PK\3\4", sizeof start) == 0) &&
           check_unpacked_size(archive);
}

void rc_archive_close(rc_archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
    rc_progress_step(archive->progress, archive->file.size - archive->counted);
}

/** Some programs on Windows write a part's path with backslashes. */
static bool is_same_path(const char *name, const char *path)
{
    while (*name && (*name == '\\' ? *path == '/' : rc_lower(*name) == rc_lower(*path)))
        name++, path++;
    return !*name && !*path;
}

uint64_t rc_archive_find(rc_archive *archive, const char *path)
{
    /*
     * Only the exact search is hashed. Neither search allocates, so neither can fail: libzip is
     * told the path's encoding, and it converted every part's name for check_unpacked_size.
     */
    zip_int64_t exact = zip_name_locate(archive->zip, path, ZIP_FL_ENC_UTF_8);
    if (exact >= 0)
        return (uint64_t)exact;
    uint64_t count = (uint64_t)zip_get_num_entries(archive->zip, 0);
    for (uint64_t part = 0; part < count; part++) {
        const char *name = zip_get_name(archive->zip, part, 0);
        if (name && is_same_path(name, path))
            return part;
    }
    return RC_NO_PART;
}

/* Unpacking ---------------------------------------------------------------------------------- */

bool rc_part_open(rc_part *part, rc_archive *archive, uint64_t number)
{
    zip_stat_t stat;
    if (archive->report->status != ROWCAST_OK)
        return false;
    errno = 0;
    if (zip_stat_index(archive->zip, number, 0, &stat) != 0)
        return report_zip_error(archive, IN_THE_LIST, zip_get_error(archive->zip));
    *part = (rc_part){archive, zip_fopen_index(archive->zip, number, 0), .left = stat.size,
                      .chunk.heap = archive->heap};
    (void)snprintf(part->preamble, sizeof part->preamble,
                   RC_DAMAGED "%s: ", rc_quote(rc_text_of(stat.name)).text);
    return part->file || report_zip_error(archive, part->preamble, zip_get_error(archive->zip));
}

void rc_part_close(rc_part *part)
{
    zip_fclose(part->file);
    rc_buffer_free(&part->chunk);
}

/* libzip checks the CRC in the call that returns 0. */
static bool unpack_chunk(rc_part *part)
{
    rc_archive *archive = part->archive;
    size_t room = (size_t)RC_MIN(CHUNK_SIZE, part->left + 1);
    if (!rc_buffer_reserve(&part->chunk, room))
        return rc_report_fail(archive->report, ROWCAST_ERROR_MEMORY);
    errno = 0;
    int64_t count = zip_fread(part->file, part->chunk.data, room);
    if (count < 0)
        return report_zip_error(archive, part->preamble, zip_file_get_error(part->file));
    if ((uint64_t)count > part->left || (count == 0 && part->left != 0))
        return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place,
                               "%sit does not have the size that it claims", part->preamble);
    part->left -= (uint64_t)count;
    part->unread = (rc_text){part->chunk.data, (size_t)count};
    return true;
}

int rc_part_read(void *context, char *into, int size)
{
    rc_part *part = context;
    if (!part->unread.length && !unpack_chunk(part))
        return -1;
    size_t count = RC_MIN((size_t)size, part->unread.length);
    memcpy(into, part->unread.data, count);
    part->unread = rc_text_after(part->unread, count);
    return (int)count;
}

#else

bool rc_archive_open(rc_archive *archive)
{
    return rc_report_error(archive->report, ROWCAST_CODE_UNSUPPORTED, &archive->place,
                           "workbooks need a build of rowcast with ROWCAST_WITH_LIBZIP on");
}

void rc_archive_close(rc_archive *archive)
{
    (void)archive;
}

/* No archive opens, so none has a part. */

uint64_t rc_archive_find(rc_archive *archive, const char *path)
{
    (void)archive, (void)path;
    return RC_NO_PART;
}

bool rc_part_open(rc_part *part, rc_archive *archive, uint64_t number)
{
    (void)part, (void)number;
    return rc_archive_open(archive);
}

void rc_part_close(rc_part *part)
{
    (void)part;
}

int rc_part_read(void *context, char *into, int size) /* NOLINT(readability-non-const-parameter) */
{
    (void)context, (void)into, (void)size;
    return -1;
}

#endif
