/* Opening a snapshot as a db: in place if it fits the schema, and else through the binder. */
#include "db/load.h"
#include "snapshot/image.h"

static rc_image_request image_request(const rc_load *load)
{
    return (rc_image_request){.schema = load->request.schema,
                              .wanted = load->wanted,
                              .map = load->request.options.map,
                              .threads = load->request.options.threads,
                              .progress = load->request.progress};
}

rc_db *rc_load_image(const rc_load *load, const rc_snapshot *snapshot)
{
    rc_image_request request = image_request(load);
    return rc_image_open(snapshot, &request);
}

static void convert(rc_load *load, const rc_snapshot *snapshot, rc_db *db, rowcast_report *report)
{
    rowcast_schema *schema = rc_snapshot_schema(snapshot, rc_snapshot_model(snapshot));
    rc_image_request request = image_request(load);
    request.schema = schema;
    request.wanted = NULL;
    request.keeps_pointers = true;
    rc_image *image = schema ? rc_image_load(snapshot, &request) : NULL;
    if (image && rc_snapshot_tree(snapshot, &db->index) &&
        rc_db_set_variant(db, rc_snapshot_section(snapshot, RC_SECTION_VARIANT), report)) {
        load->stored = image;
        rc_load_fill(load, db, report);
        load->stored = NULL;
    }
    rc_image_drop(image);
    rowcast_schema_free(schema);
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

rc_db *rc_load_snapshot(rc_load *load, rowcast_report *report)
{
    const rc_request *request = &load->request;
    bool alone = !request->options.package_count && !request->from && !load->origin.server &&
                 !load->reading.trace;
    rc_snapshot snapshot;
    rc_db *db = NULL;
    bool is_open = rc_snapshot_open(&snapshot, load->reading.files, load->origin.path, report) &&
                   check_variant(&snapshot, load->reading.variant);
    if (is_open && alone && rc_snapshot_fits(&snapshot, request->schema)) {
        db = rc_load_image(load, &snapshot);
        if (db)
            rc_load_finish(load, db, report);
    } else if (is_open) {
        db = rc_db_new(load->heap, request->schema);
        if (db)
            convert(load, &snapshot, db, report);
        else
            rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    rc_snapshot_close(&snapshot);
    return rc_db_unless_failed(db, report);
}
