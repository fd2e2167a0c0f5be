/* The zip archive that holds a workbook's parts. */
#ifndef RC_READ_WORKBOOK_ZIP_H
#define RC_READ_WORKBOOK_ZIP_H

#include "read/sax.h"

#define RC_DAMAGED "the workbook is damaged: "
#define RC_NO_PART UINT64_MAX

/** Set the first five members and leave the rest zero. It must not move while it is open. */
typedef struct rc_archive {
    rc_heap *heap;
    rc_file file;
    rc_progress *progress;
    rowcast_report *report;
    rc_place place;

    struct zip *zip;
    uint64_t offset;       /**< Where libzip reads next. */
    uint64_t counted;      /**< How much of the file `progress` has heard of. */
    rowcast_status status; /**< Why the file could not be read. */
} rc_archive;

/** Reports what is wrong with the file as a whole. Returns false. */
static inline bool rc_archive_refuse(const rc_archive *archive, const char *message)
{
    return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place, "%s", message);
}

/** If the file is no sound archive, reports what it is instead. Close it even if this fails. */
bool rc_archive_open(rc_archive *archive);
void rc_archive_close(rc_archive *archive);

/** The number of the part with this path, in any letter case, or RC_NO_PART. */
uint64_t rc_archive_find(rc_archive *archive, const char *path);

/** Takes the next bytes of a part. Returns how many at their end to put before the next ones. */
typedef size_t rc_scan_fn(void *context, rc_text bytes);

/** Unpacks a whole part for `scan`, which may keep back 1 KiB at most. */
bool rc_archive_scan(rc_archive *archive, uint64_t part, rc_scan_fn *scan, void *context);

/** rc_sax_parse on a part. `sax` needs only its three callbacks, and a `place.sheet` if any. */
bool rc_archive_parse(rc_archive *archive, uint64_t part, rc_sax *sax);

#endif
