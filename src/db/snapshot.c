/* Opening a snapshot as a db: in place if it fits the schema, and else through the binder. */
#include "db/snapshot.h"

#include "snapshot/convert.h"

rc_image_request rc_image_request_of(const rc_load *load)
{
    return (rc_image_request){.schema = load->request.schema,
                              .wanted = load->wanted,
                              .map = load->request.options.map,
                              .threads = load->request.options.threads,
                              .progress = load->request.progress};
}

static void read_base(void *stored, rc_job *job)
{
    rc_stored_read(stored, job);
}

static rc_db *convert(rc_load *load, const rc_snapshot *snapshot, rowcast_report *report)
{
    rowcast_schema *schema = rc_snapshot_schema(snapshot, rc_snapshot_model(snapshot));
    rc_image_request request = rc_image_request_of(load);
    request.schema = schema;
    request.wanted = NULL;
    request.keeps_pointers = true;
    rc_image *image = schema ? rc_image_load(snapshot, &request) : NULL;
    rc_db *db = NULL;
    if (image && rc_snapshot_tree(snapshot, &load->base_index)) {
        rc_stored stored = {schema, rc_snapshot_model(snapshot), image, snapshot->header.address};
        load->read_base = read_base;
        load->base_context = &stored;
        db = rc_load_all(load, report);
        load->read_base = NULL;
        load->base_context = NULL;
    }
    if (db && !rc_db_set_variant(db, rc_snapshot_section(snapshot, RC_SECTION_VARIANT), report)) {
        rowcast_close(&db->view);
        db = NULL;
    }
    rc_image_drop(image);
    rc_schema_free(schema);
    return db;
}

static rc_db *open_in_place(rc_load *load, const rc_snapshot *snapshot, rowcast_report *report)
{
    rc_image_request request = rc_image_request_of(load);
    rc_db *db = rc_image_open(snapshot, &request);
    if (db)
        rc_load_finish(load, db, report);
    if (report->status == ROWCAST_OK)
        return db;
    rowcast_close((rowcast_db *)db);
    return NULL;
}

/** A snapshot holds the text of one variant. Plain text may stand in, as it does in files. */
static bool check_variant(const rc_snapshot *snapshot, const char *wanted)
{
    rc_text baked = rc_snapshot_section(snapshot, RC_SECTION_VARIANT);
    if (!wanted || (baked.length && rc_text_is(baked, wanted)))
        return true;
    rc_fault fault = {baked.length ? ROWCAST_ERROR : ROWCAST_WARNING, ROWCAST_CODE_NAME,
                      .place = snapshot->place};
    rc_report_add(snapshot->report, &fault,
                  "the snapshot was baked with %s%s; bake one with the variant %s",
                  baked.length ? "the variant " : "no variant",
                  baked.length ? rc_quote(baked).text : "", rc_quote(rc_text_of(wanted)).text);
    return !baked.length;
}

rc_db *rc_open_snapshot(rc_load *load, rowcast_report *report)
{
    const rc_request *request = &load->request;
    bool alone = !request->options.package_count && !request->from && !load->origin.server &&
                 !load->reading.trace;
    rc_snapshot snapshot;
    rc_db *db = NULL;
    if (rc_snapshot_open(&snapshot, load->reading.files, load->origin.path, report) &&
        check_variant(&snapshot, load->reading.variant))
        db = alone && rc_snapshot_fits(&snapshot, request->schema)
                 ? open_in_place(load, &snapshot, report)
                 : convert(load, &snapshot, report);
    rc_snapshot_close(&snapshot);
    return db;
}
