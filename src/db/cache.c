/*
 * The cache: a snapshot that stands in for a load while nothing that the load looked at changes.
 *
 * Its own troubles are never reported, since they cost only time.
 */
#include "base/checksum.h"
#include "base/journal.h"
#include "base/platform.h"
#include "db/load.h"
#include "snapshot/bake.h"
#include "untyped/index_tree.h"

/* These sections are for one version of rowcast, which the key names. */
#define KEY "CKEY"
#define JOURNAL "CJNL"
#define WARNINGS "CWRN"

/** Appends a mark, the text and a NUL; or for NULL, just the NUL. */
static void put_text(rc_buffer *into, const char *text)
{
    rc_buffer_append(into, text ? "=" : "", 1);
    if (text)
        rc_buffer_append(into, text, strlen(text) + 1);
}

static void put_omitted(rc_buffer *into, const rowcast_type *type)
{
    for (size_t i = 0; i < type->omitted_count; i++)
        rc_buffer_append(into, &type->omitted[i].hash, sizeof type->omitted[i].hash);
}

/** Appends all that decides what a load gives, but for the sources and the schema's details. */
static void put_key(rc_buffer *into, const rc_load *load)
{
    const rc_request *request = &load->request;
    const rowcast_options *options = &request->options;
    const rowcast_schema *schema = request->schema;
    char real[RC_OS_PATH_SIZE];
    bool is_real =
        rc_files_are_native(load->reading.files) && rc_os_real_path(load->origin.path, real);
    rc_buffer_printf(into, "%s %d%d%d %zu %d %zu %zu", ROWCAST_VERSION, ROWCAST_WITH_PCRE2,
                     ROWCAST_WITH_LIBZIP, ROWCAST_WITH_SQLITE, sizeof(void *),
                     (int)load->origin.kind, options->package_count, options->variable_count);
    put_text(into, load->origin.path);
    put_text(into, load->origin.folder);
    put_text(into, is_real ? real : NULL);
    put_text(into, request->only ? request->only->type->name : NULL);
    put_text(into, request->from);
    put_text(into, options->variant);
    for (size_t i = 0; i < options->package_count; i++)
        put_text(into, options->packages[i]);
    for (size_t i = 0; i < options->variable_count; i++) {
        put_text(into, options->variables[i].name);
        put_text(into, options->variables[i].value);
    }
    /* These tell one group's schema from another's, but stay the same through most edits. */
    put_text(into, schema->name);
    for (size_t i = 0; i < schema->table_count; i++) {
        put_text(into, schema->tables[i].type->name);
        put_omitted(into, schema->tables[i].type);
    }
    for (size_t i = 0; i < schema->type_count; i++)
        put_omitted(into, schema->types[i]);
}

/* Warnings --------------------------------------------------------------------------------- */

/** A warning as it is stored. Its texts follow. */
typedef struct stored_warning {
    uint64_t code, line, column, rank;
    uint64_t total; /**< Of the report's warnings, kept or not. */
} stored_warning;

static void put_warnings(rc_buffer *into, const rowcast_report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const rowcast_diagnostic *shown = &report->items[i]->shown;
        stored_warning head = {shown->code, shown->line, shown->column, report->items[i]->rank,
                               report->totals[ROWCAST_WARNING]};
        const char *texts[] = {shown->file, shown->sheet, shown->table,
                               shown->key,  shown->field, shown->message};
        rc_buffer_append(into, &head, sizeof head);
        for (size_t j = 0; j < RC_COUNT(texts); j++)
            put_text(into, texts[j]);
    }
}

/** Adds them to an empty report. False if the bytes are anything else, or memory runs out. */
static bool take_warnings(rc_text bytes, rowcast_report *report)
{
    stored_warning head = {0};
    /* With a NUL at the end, no text can run past it. */
    while (bytes.length > sizeof head && !bytes.data[bytes.length - 1]) {
        memcpy(&head, bytes.data, sizeof head);
        bytes = rc_text_after(bytes, sizeof head);
        const char *texts[6];
        for (size_t i = 0; i < RC_COUNT(texts); i++) {
            rc_text text = rc_text_take_until(&bytes, '\0');
            texts[i] = text.length ? text.data + 1 : NULL;
        }
        rc_place place = {texts[0], texts[1], (uint32_t)head.line, (uint32_t)head.column,
                          head.rank};
        rc_fault fault = {ROWCAST_WARNING, (rowcast_code)head.code, place, texts[2], texts[3],
                          texts[4]};
        if (!texts[5] || head.code > ROWCAST_CODE_CALL ||
            !rc_report_add(report, &fault, "%s", texts[5]))
            return false;
    }
    report->totals[ROWCAST_WARNING] = (size_t)RC_MAX(head.total, report->count);
    return bytes.data && !bytes.length;
}

/* The file --------------------------------------------------------------------------------- */

static bool is_fresh(const rc_load *load, const rc_snapshot *snapshot, rc_text key)
{
    rc_text record = rc_snapshot_section(snapshot, JOURNAL);
    if (!record.data || !rc_text_equal(rc_snapshot_section(snapshot, KEY), key) ||
        !rc_snapshot_fits(snapshot, load->request.schema))
        return false;
    rc_journal *journal = rc_journal_read(load->heap, record);
    bool fresh = journal && !rc_journal_check(journal, load->reading.files, RC_JOURNAL_BY_CONTENT,
                                              load->request.options.threads);
    rc_journal_free(journal);
    return fresh;
}

/** The cached db, with its warnings in `report`; or NULL, also if `strict` would fail it. */
static rc_db *fetch(const rc_load *load, const char *path, rc_text key, rowcast_report *report)
{
    rc_files *files = rc_files_new(load->heap, NULL);
    if (!files)
        return NULL;
    rc_snapshot snapshot;
    rc_db *db = NULL;
    if (rc_snapshot_open(&snapshot, files, path, report) && is_fresh(load, &snapshot, key) &&
        take_warnings(rc_snapshot_section(&snapshot, WARNINGS), report) &&
        !(report->count && load->request.options.strict))
        db = rc_load_image(load, &snapshot);
    if (db && !rc_index_tree_map(db))
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_snapshot_close(&snapshot);
    rc_files_free(files);
    return rc_db_unless_failed(db, report);
}

static void store(const rc_db *db, const char *path, rc_text key, rc_journal *journal,
                  const rowcast_report *warnings)
{
    rowcast_report troubles = {.heap = db->heap};
    rc_buffer sections = {.heap = db->heap};
    rc_buffer bytes = {.heap = db->heap};
    rc_section_add(&sections, KEY, key);
    bool is_sure = rc_journal_write(journal, &bytes);
    rc_section_move(&sections, JOURNAL, &bytes);
    put_warnings(&bytes, warnings);
    rc_section_move(&sections, WARNINGS, &bytes);
    rc_os_output output;
    if (rc_os_output_open_cache(&output, path) && is_sure && !sections.failed &&
        rc_bake(db, rc_text_in(&sections), &bytes, NULL, &troubles) &&
        rc_os_output_write(&output, bytes.data, bytes.size))
        rc_os_output_commit(&output);
    rc_os_output_abandon(&output);
    rc_buffer_free(&bytes);
    rc_buffer_free(&sections);
    rc_report_clear(&troubles);
}

static rc_db *refill(rc_load *load, const char *path, rc_text key, rowcast_report *report)
{
    /* The folder comes first, in case it lies in one that the load will list. */
    bool can_store = path && rc_os_make_folders(load->request.options.cache_dir);
    rc_journal *journal = can_store ? rc_journal_new(load->heap) : NULL;
    rc_journal *before = rc_files_keep_journal(load->reading.files, journal);
    rc_db *db = rc_load_all(load, report);
    rc_files_keep_journal(load->reading.files, before);
    if (db && journal)
        store(db, path, key, journal, report);
    rc_journal_free(journal);
    return db;
}

rc_db *rc_load_cached(rc_load *load, rowcast_report *report)
{
    /* A server changes unseen. Rules and traces need each record's place, which is not kept. */
    const rowcast_options *options = &load->request.options;
    if (!*options->cache_dir || load->origin.server || options->rules || load->reading.trace)
        return rc_load_all(load, report);
    /* The manifest's warnings, which are there already, fail a strict load. */
    if (options->strict && report->count)
        return rc_load_all(load, report);

    rc_buffer key = {.heap = load->heap};
    put_key(&key, load);
    rc_text text = {rc_buffer_text(&key), key.size};
    const char *path =
        key.failed ? NULL
                   : rc_arena_printf(&load->arena, "%s/%.64s-%016llx.rcs", options->cache_dir,
                                     load->request.schema->name,
                                     (unsigned long long)rc_checksum(key.data, key.size, 0));
    rowcast_report faults = {.heap = load->heap};
    rc_db *db = path ? fetch(load, path, text, &faults) : NULL;
    if (!db) {
        rc_report_clear(&faults);
        db = refill(load, path, text, &faults);
    }
    rc_report_merge(report, &faults);
    rc_report_clear(&faults);
    rc_buffer_free(&key);
    return db;
}
