/* The zip archive that holds a workbook's parts, read through libzip. */
#include "read/workbook_zip.h"

#if ROWCAST_WITH_LIBZIP
#include <zip.h>

#ifndef ZIP_ER_TRUNCATED_ZIP /* Since libzip 1.11. */
#define ZIP_ER_TRUNCATED_ZIP 35
#endif

/* Large enough that zlib stays in its fast loop, and small enough to stay in cache. */
#define CHUNK_SIZE ((size_t)64 << 10)

#define PASSWORD_PROTECTED "the workbook is password-protected; save it without a password"

/* The file as a source for libzip ------------------------------------------------------------ */

static bool read_at(rc_archive *archive, uint64_t offset, void *into, size_t size)
{
    uint64_t fresh = RC_MIN(size, archive->file.size - archive->counted);
    archive->counted += fresh;
    if (!rc_progress_step(archive->progress, fresh))
        archive->status = ROWCAST_CANCELLED;
    else if (size && archive->status == ROWCAST_OK)
        archive->status = rc_file_read(&archive->file, offset, into, size);
    return archive->status == ROWCAST_OK;
}

static zip_int64_t source_read(rc_archive *archive, void *into, uint64_t wanted)
{
    size_t size = (size_t)RC_MIN(wanted, archive->file.size - archive->offset);
    if (!read_at(archive, archive->offset, into, size))
        return -1;
    archive->offset += size;
    return (zip_int64_t)size;
}

static zip_int64_t source_seek(rc_archive *archive, void *arguments, uint64_t size)
{
    zip_int64_t offset =
        zip_source_seek_compute_offset(archive->offset, archive->file.size, arguments, size, NULL);
    if (offset < 0)
        return -1;
    archive->offset = (uint64_t)offset;
    return 0;
}

static zip_int64_t source_stat(const rc_archive *archive, zip_stat_t *stat)
{
    zip_stat_init(stat);
    stat->size = archive->file.size;
    stat->valid = ZIP_STAT_SIZE;
    return sizeof *stat;
}

static zip_int64_t source_error(void *into, uint64_t size)
{
    /* Either the archive points outside the file, or `status` knows better. */
    zip_error_t error;
    zip_error_init_with_code(&error, ZIP_ER_INCONS);
    return zip_error_to_data(&error, into, size);
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    rc_archive *archive = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN: archive->offset = 0; return 0;
    case ZIP_SOURCE_READ: return source_read(archive, data, size);
    case ZIP_SOURCE_SEEK: return source_seek(archive, data, size);
    case ZIP_SOURCE_TELL: return (zip_int64_t)archive->offset;
    case ZIP_SOURCE_STAT: return source_stat(archive, data);
    case ZIP_SOURCE_ERROR: return source_error(data, size);
    case ZIP_SOURCE_CLOSE:
    case ZIP_SOURCE_FREE: return 0;
    default: return -1;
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

static bool report_zip_error(rc_archive *archive, const char *what, zip_error_t *error)
{
    if (archive->status != ROWCAST_OK)
        return report_unreadable(archive);
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_MEMORY: return rc_report_fail(archive->report, ROWCAST_ERROR_MEMORY);
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP: return rc_archive_refuse(archive, PASSWORD_PROTECTED);
    default:
        return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place,
                               RC_DAMAGED "%s: %s", what, zip_error_strerror(error));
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
    zip_source_t *source = zip_source_function_create(serve, archive, &error);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip) {
        zip_source_free(source);
        int code = zip_error_code_zip(&error);
        if ((code != ZIP_ER_NOZIP && code != ZIP_ER_TRUNCATED_ZIP) || archive->status != ROWCAST_OK)
            report_zip_error(archive, "its list of parts", &error);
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
        if (zip_stat_index(archive->zip, part, 0, &stat) != 0)
            return report_zip_error(archive, "its list of parts", zip_get_error(archive->zip));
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
    /* Only the exact search is hashed. */
    zip_int64_t exact = zip_name_locate(archive->zip, path, 0);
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

typedef struct part_stream {
    rc_archive *archive;
    rc_phrase name;
    zip_file_t *file;
    uint64_t left; /**< Of the size that the archive claims. */
    char *chunk;
    size_t capacity;
    rc_text unread;
} part_stream;

static bool stream_open(part_stream *stream, rc_archive *archive, uint64_t part)
{
    zip_stat_t stat;
    *stream = (part_stream){.archive = archive};
    if (zip_stat_index(archive->zip, part, 0, &stat) == 0) {
        stream->name = rc_quote(rc_text_of(stat.name));
        stream->left = stat.size;
        stream->file = zip_fopen_index(archive->zip, part, 0);
    }
    if (!stream->file) {
        report_zip_error(archive, stream->name.text, zip_get_error(archive->zip));
        return false;
    }
    stream->capacity = (size_t)RC_MIN(CHUNK_SIZE, stream->left + 1);
    stream->chunk = rc_allocate(archive->heap, stream->capacity);
    if (!stream->chunk)
        rc_report_fail(archive->report, ROWCAST_ERROR_MEMORY);
    return stream->chunk != NULL;
}

static void stream_close(part_stream *stream)
{
    if (stream->file)
        zip_fclose(stream->file);
    rc_release(stream->archive->heap, stream->chunk);
}

/* Unpacks more behind what is unread. libzip checks the CRC in the call that returns 0. */
static int64_t stream_fill(part_stream *stream)
{
    rc_archive *archive = stream->archive;
    size_t kept = stream->unread.length;
    if (kept)
        memmove(stream->chunk, stream->unread.data, kept);
    int64_t count = zip_fread(stream->file, stream->chunk + kept, stream->capacity - kept);
    if (count < 0) {
        report_zip_error(archive, stream->name.text, zip_file_get_error(stream->file));
        return -1;
    }
    if ((uint64_t)count > stream->left || (count == 0 && stream->left != 0)) {
        rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place,
                        RC_DAMAGED "%s does not have the size that it claims", stream->name.text);
        return -1;
    }
    stream->left -= (uint64_t)count;
    stream->unread = (rc_text){stream->chunk, kept + (size_t)count};
    return count;
}

static int stream_read(void *source, char *into, int size)
{
    part_stream *stream = source;
    if (stream->unread.length == 0 && stream_fill(stream) < 0)
        return -1;
    size_t count = RC_MIN((size_t)size, stream->unread.length);
    memcpy(into, stream->unread.data, count);
    stream->unread = rc_text_after(stream->unread, count);
    return (int)count;
}

bool rc_archive_scan(rc_archive *archive, uint64_t part, rc_scan_fn *scan, void *context)
{
    part_stream stream;
    int64_t count = stream_open(&stream, archive, part) ? stream_fill(&stream) : -1;
    for (; count > 0; count = stream_fill(&stream)) {
        size_t kept = scan(context, stream.unread);
        stream.unread = rc_text_after(stream.unread, stream.unread.length - kept);
    }
    stream_close(&stream);
    return count == 0;
}

bool rc_archive_parse(rc_archive *archive, uint64_t part, rc_sax *sax)
{
    part_stream stream;
    bool whole = stream_open(&stream, archive, part);
    if (whole) {
        char preamble[sizeof RC_DAMAGED + sizeof stream.name + 2];
        (void)snprintf(preamble, sizeof preamble, RC_DAMAGED "%s: ", stream.name.text);
        sax->read = stream_read;
        sax->source = &stream;
        sax->report = archive->report;
        sax->place.file = archive->place.file;
        sax->place.rank = archive->place.rank;
        sax->preamble = preamble;
        whole = rc_sax_parse(sax);
        sax->source = NULL;
        sax->preamble = NULL;
    }
    stream_close(&stream);
    return whole;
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

bool rc_archive_scan(rc_archive *archive, uint64_t part, rc_scan_fn *scan, void *context)
{
    (void)part, (void)scan, (void)context;
    return rc_archive_open(archive);
}

bool rc_archive_parse(rc_archive *archive, uint64_t part, rc_sax *sax)
{
    (void)part, (void)sax;
    return rc_archive_open(archive);
}

#endif
