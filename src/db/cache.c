/*
 * The cache: a snapshot that stands in for a load while nothing that the load looked at changes.
 *
 * Its own troubles are never reported, since they cost only time.
 */
#include "db/cache.h"

#include "base/checksum.h"
#include "base/journal.h"
#include "base/platform.h"
#include "db/cache_notes.h"
#include "db/snapshot.h"
#include "snapshot/bake.h"
#include "untyped/index_tree.h"

/* These sections are for one version of rowcast, which the key names. */
#define KEY "CKEY"
#define JOURNAL "CJNL"
#define WARNINGS "CWRN"

typedef struct cache {
    rc_load *load;
    rc_buffer key;
    rc_buffer path;
} cache;

static bool is_fresh(const cache *self, const rc_snapshot *snapshot)
{
    const rc_load *load = self->load;
    rc_text record = rc_snapshot_section(snapshot, JOURNAL);
    if (!record.data ||
        !rc_text_equal(rc_snapshot_section(snapshot, KEY), rc_text_in(&self->key)) ||
        !rc_snapshot_fits(snapshot, load->request.schema))
        return false;
    rc_journal *journal = rc_journal_read(load->heap, record);
    bool fresh = journal && !rc_journal_check(journal, load->reading.files, RC_JOURNAL_BY_CONTENT,
                                              load->request.options.threads);
    rc_journal_free(journal);
    return fresh;
}

/** The cached db, with its warnings added to `report`; or NULL, also if `strict` would fail it. */
static rc_db *fetch(cache *self, rowcast_report *report)
{
    rc_heap *heap = self->load->heap;
    rc_files *files = rc_files_new(heap, NULL);
    if (!files)
        return NULL;
    rowcast_report troubles = {.heap = heap};
    rowcast_report warnings = {.heap = heap};
    rc_snapshot snapshot;
    rc_db *db = NULL;
    if (rc_snapshot_open(&snapshot, files, rc_buffer_text(&self->path), &troubles) &&
        is_fresh(self, &snapshot) &&
        rc_warnings_read(rc_snapshot_section(&snapshot, WARNINGS), &warnings) &&
        !(warnings.count && self->load->request.options.strict)) {
        rc_image_request request = rc_image_request_of(self->load);
        db = rc_image_open(&snapshot, &request);
    }
    if (db && !rc_index_tree_map(db)) {
        rowcast_close(&db->view);
        db = NULL;
    }
    if (db)
        rc_report_merge(report, &warnings);
    rc_snapshot_close(&snapshot);
    rc_report_clear(&warnings);
    rc_report_clear(&troubles);
    rc_files_free(files);
    return db;
}

static bool write_notes(const cache *self, rc_journal *journal, const rowcast_report *warnings,
                        rc_buffer *sections)
{
    rc_buffer content = {.heap = sections->heap};
    rc_section_add(sections, KEY, rc_text_in(&self->key));
    bool sure = rc_journal_write(journal, &content);
    rc_section_move(sections, JOURNAL, &content);
    rc_warnings_write(&content, warnings);
    rc_section_move(sections, WARNINGS, &content);
    rc_buffer_free(&content);
    return sure && !sections->failed;
}

static void store(cache *self, const rc_db *db, rc_journal *journal, const rowcast_report *warnings)
{
    rowcast_report troubles = {.heap = db->heap};
    rc_buffer sections = {.heap = db->heap};
    rc_buffer bytes = {.heap = db->heap};
    rc_os_output output;
    if (rc_os_output_open_cache(&output, rc_buffer_text(&self->path)) &&
        write_notes(self, journal, warnings, &sections) &&
        rc_bake(db, rc_text_in(&sections), &bytes, NULL, &troubles) &&
        rc_os_output_write(&output, bytes.data, bytes.size))
        rc_os_output_commit(&output);
    rc_os_output_abandon(&output);
    rc_buffer_free(&bytes);
    rc_buffer_free(&sections);
    rc_report_clear(&troubles);
}

static rc_db *refill(cache *self, rowcast_report *report)
{
    rc_load *load = self->load;
    /* The folder comes first, in case it lies in one that the load will list. */
    rc_journal *journal =
        rc_os_make_folders(load->request.options.cache_dir) ? rc_journal_new(load->heap) : NULL;
    rowcast_report faults = {.heap = load->heap};
    rc_journal *before = rc_files_keep_journal(load->reading.files, journal);
    rc_db *db = rc_load_all(load, &faults);
    rc_files_keep_journal(load->reading.files, before);
    if (db && journal && faults.status == ROWCAST_OK)
        store(self, db, journal, &faults);
    rc_report_merge(report, &faults);
    rc_report_clear(&faults);
    rc_journal_free(journal);
    return db;
}

rc_db *rc_open_cached(rc_load *load, rowcast_report *report)
{
    /* A server changes unseen. Rules and traces need each record's place, which is not kept. */
    const rowcast_options *options = &load->request.options;
    if (!*options->cache_dir || load->origin.server || options->rules || load->reading.trace)
        return rc_load_all(load, report);
    /* The manifest's warnings, which are there already, fail a strict load. */
    if (options->strict && report->count)
        return rc_load_all(load, report);

    cache self = {load, {.heap = load->heap}, {.heap = load->heap}};
    rc_cache_key(&self.key, load);
    rc_buffer_printf(&self.path, "%s/%.64s-%016llx.rcs", options->cache_dir,
                     load->request.schema->name,
                     (unsigned long long)rc_checksum(self.key.data, self.key.size, 0));
    bool named = !self.key.failed && !self.path.failed;
    rc_db *db = named ? fetch(&self, report) : NULL;
    if (!db)
        db = named ? refill(&self, report) : rc_load_all(load, report);
    rc_buffer_free(&self.key);
    rc_buffer_free(&self.path);
    return db;
}
