/* The frame around a snapshot's body: its header, its sections and its checksums. */
#ifndef RC_SNAPSHOT_FRAME_H
#define RC_SNAPSHOT_FRAME_H

#include "base/files.h"
#include "schema/compiled.h"
#include "snapshot/format.h"

/** An open snapshot whose header and sections are sound. Its body has not been read. */
typedef struct rc_snapshot {
    rc_file file;
    rc_place place;
    rowcast_report *report;
    rc_snapshot_header header;
    rc_buffer sections;
} rc_snapshot;

/** Whether a file starts as a snapshot does. */
bool rc_is_snapshot(const rc_file *file);

/** Faults go to `report`, now and later. Close the snapshot even if this fails. */
bool rc_snapshot_open(rc_snapshot *snapshot, rc_files *files, const char *path,
                      rowcast_report *report);
void rc_snapshot_close(rc_snapshot *snapshot);

/** A section's bytes, which are aligned. `data` is NULL if there is none. */
rc_text rc_snapshot_section(const rc_snapshot *snapshot, const char *tag);

/** Whether it was baked under this very schema, on a platform with this one's layout. */
bool rc_snapshot_fits(const rc_snapshot *snapshot, const rowcast_schema *schema);

/** The schema that it holds, laid out for `model`, to free with rowcast_schema_free. Or NULL. */
rowcast_schema *rc_snapshot_schema(const rc_snapshot *snapshot, rc_data_model model);

static inline rc_data_model rc_snapshot_model(const rc_snapshot *snapshot)
{
    return (rc_data_model){snapshot->header.pointer_size, snapshot->header.wide_alignment};
}

/** Reports that the snapshot is damaged, and how. Returns false. */
bool rc_snapshot_damaged(const rc_snapshot *snapshot, const char *how);

/** Reports that reading its file gave `status`. Returns false. */
bool rc_snapshot_unread(const rc_snapshot *snapshot, rowcast_status status);

static inline size_t rc_block_count(size_t body_end)
{
    return (body_end + RC_SNAPSHOT_BLOCK - 1) / RC_SNAPSHOT_BLOCK;
}

/** `bytes` is the start of the file. */
uint64_t rc_block_checksum(const char *bytes, size_t body_end, size_t block);

uint64_t rc_frame_checksum(const rc_snapshot_header *header, rc_text sections);

/* Writing. A failure shows in the buffer. ---------------------------------------------------- */

static inline rc_text rc_text_in(const rc_buffer *buffer)
{
    return (rc_text){buffer->data, buffer->size};
}

/** Appends zeroes up to a multiple of `alignment`. */
void rc_pad(rc_buffer *bytes, size_t alignment);

void rc_section_add(rc_buffer *sections, const char *tag, rc_text content);

/** The same, and it empties `content`. */
void rc_section_move(rc_buffer *sections, const char *tag, rc_buffer *content);

/** Appends the compiled schema's text, as the section holds it. */
void rc_schema_text(rc_buffer *into, const rowcast_schema *schema);

#endif
