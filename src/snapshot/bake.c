/* Making a whole snapshot of a db. */
#include "snapshot/bake.h"

#include <rowcast/snapshot.h>

#include "base/checksum.h"
#include "base/platform.h"
#include "snapshot/body.h"
#include "snapshot/frame.h"
#include "snapshot/verify.h"
#include "untyped/print.h"

/**
 * It follows from the content, so that a process can map several snapshots where they ask to be.
 * The ranges are free on the usual systems, those with 39 bits of address included.
 */
static uint64_t preferred_address(rc_text body)
{
    uint64_t checksum = rc_checksum(body.data, body.length, 0);
    if (sizeof(void *) == 4)
        return 0x30000000 + (checksum % 16 << 24);
    return UINT64_C(0x7000000000) + (checksum % 512 << 26);
}

/** The verifier moves the pointers, so that nothing is written that could not be opened. */
static rowcast_status move_to(uint64_t address, const rc_body *body, const rowcast_schema *schema)
{
    rc_pools pools = {.finder = {RC_NATIVE_MODEL, {.heap = body->bytes.heap}, {0}}};
    rowcast_status status =
        rc_pools_read(&pools, schema, rc_text_in(&body->pools), body->bytes.size);
    rc_verifier verifier;
    rc_verifier_start(&verifier, &pools, body->bytes.data, 0, address);
    for (size_t i = 0; status == ROWCAST_OK && i < rc_block_count(body->bytes.size); i++)
        status = rc_verify_block(&verifier, i) ? ROWCAST_OK : ROWCAST_ERROR_DATA;
    if (status == ROWCAST_OK)
        status = rc_verify_rest(&verifier);
    rc_verifier_stop(&verifier);
    rc_arena_free(&pools.finder.arena);
    return status;
}

static bool add_sections(rc_body *body, const rc_db *db, const rc_place *place,
                         rowcast_report *report)
{
    rc_buffer *file = &body->bytes;
    rc_buffer content = {.heap = file->heap};
    for (size_t block = 0; block < rc_block_count(file->size); block++) {
        uint64_t checksum = rc_block_checksum(file->data, file->size, block);
        rc_buffer_append(&content, &checksum, sizeof checksum);
    }
    rc_section_move(file, RC_SECTION_CHECKSUMS, &content);
    rc_schema_text(&content, db->schema);
    rc_section_move(file, RC_SECTION_SCHEMA, &content);
    rc_section_move(file, RC_SECTION_POOLS, &body->pools);
    rc_section_move(file, RC_SECTION_INDEXES, &body->indexes);
    if (db->variant)
        rc_section_add(file, RC_SECTION_VARIANT, rc_text_of(db->variant));
    bool printed = !db->index || rc_untyped_print(&content, db->index, place, report);
    if (db->index)
        rc_section_move(file, RC_SECTION_TREE, &content);
    rc_buffer_free(&content);
    return printed;
}

static bool assemble(rc_body *body, const rc_db *db, rc_text extra, const rc_place *place,
                     rowcast_report *report)
{
    if (!rc_body_write(body, db))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer *file = &body->bytes;
    rc_snapshot_header header = {.version = RC_SNAPSHOT_VERSION,
                                 .pointer_size = RC_NATIVE_MODEL.pointer_size,
                                 .wide_alignment = RC_NATIVE_MODEL.wide_alignment,
                                 .body_end = file->size,
                                 .address = preferred_address(rc_text_in(file))};
    memcpy(header.magic, RC_SNAPSHOT_MAGIC, sizeof header.magic);
    rowcast_status status = move_to(header.address, body, db->schema);
    if (status == ROWCAST_ERROR_DATA)
        return rc_report_error(report, ROWCAST_CODE_VALUE, place,
                               "the db holds a value that a snapshot cannot");
    if (status != ROWCAST_OK)
        return rc_report_fail(report, status);
    if (!add_sections(body, db, place, report))
        return false;
    if (!rc_buffer_append(file, extra.data, extra.length) || file->failed)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    header.file_size = file->size;
    header.checksum =
        rc_frame_checksum(&header, rc_text_after(rc_text_in(file), (size_t)header.body_end));
    memcpy(file->data, &header, sizeof header);
    return true;
}

bool rc_bake(const rc_db *db, rc_text extra, rc_buffer *into, const rc_place *place,
             rowcast_report *report)
{
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, place,
                               "snapshots need a little-endian machine");
    if (!db->schema->compiled)
        return rc_report_error(report, ROWCAST_CODE_SCHEMA, place,
                               "the schema lacks its compiled form, which a snapshot must hold");
    rc_body body = {*into, {.heap = into->heap}, {.heap = into->heap}};
    bool baked = assemble(&body, db, extra, place, report);
    *into = body.bytes;
    rc_buffer_free(&body.pools);
    rc_buffer_free(&body.indexes);
    return baked;
}

/** Loads what a lazy db has not. Only its errors are passed on. */
static bool complete(const rc_db *db, const rc_place *place, rowcast_report *report)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        rowcast_report faults = {.heap = db->heap};
        if (db->lazy)
            db->lazy->load(db->lazy, i, &faults);
        if (faults.status != ROWCAST_OK)
            rc_report_merge(report, &faults);
        rc_report_clear(&faults);
        if (report->status != ROWCAST_OK)
            return false;
        if (!rc_db_table(db, i)->info)
            return rc_report_error(report, ROWCAST_CODE_CALL, place, "the db has not loaded %s",
                                   db->schema->tables[i].type->name);
    }
    return true;
}

static void store(const rc_buffer *bytes, const rc_place *place, rowcast_report *report)
{
    rc_os_output output;
    rc_os_output_open(&output, place->file);
    rc_os_output_write(&output, bytes->data, bytes->size);
    if (!rc_os_output_commit(&output))
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "cannot write the snapshot: %s",
                        rc_os_error_text(output.error).text);
}

rowcast_status rowcast_bake(const rowcast_db *db, const char *path, rowcast_report **report)
{
    const rc_db *self = rc_db_of(db);
    rowcast_report faults = {.heap = self ? self->heap : NULL};
    rc_place place = {.file = path};
    rc_buffer bytes = {.heap = faults.heap};
    if (!self || !path || !*path)
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "rowcast_bake needs a db and a path");
    else if (complete(self, &place, &faults) &&
             rc_bake(self, (rc_text){NULL, 0}, &bytes, &place, &faults))
        store(&bytes, &place, &faults);
    rc_buffer_free(&bytes);
    return rc_report_deliver(&faults, report);
}
