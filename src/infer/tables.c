/* From findings to tables: which files share one, and each table's fields and key. */
#include "base/glob.h"
#include "base/path.h"
#include "infer/sketch.h"

static rc_text stem_of(const rc_finding *finding)
{
    return rc_path_stem(rc_text_of(finding->file));
}

/** Tells the records of several files apart. Where each file is one record, it is the key. */
static void add_file_field(rc_store *store, rc_sketch *table)
{
    rc_data stems = {0};
    for (size_t i = 0; i < table->sources.count && table->sources.items[0].is_single; i++)
        rc_data_add_text(store, &stems, stem_of(&table->sources.items[i]), RC_FORM_TEXT);
    rc_sketch_type *type =
        stems.count ? rc_type_of_names(store, stems) : rc_type_new(store, ROWCAST_STRING, NULL);
    rc_sketch_field *field = rc_field_add_first(store, table, "file", type);
    field->extra = "@from(file)";
    field->is_key = stems.count && rc_is_unique(store, table, field);
}

/** The table for these findings. `decimal` is the mark that their source names, or 0. */
static rc_sketch *table_of(rc_store *store, rc_findings sources, char decimal)
{
    const rc_finding *first = sources.items;
    rc_sketch *table = RC_MAKE(store, rc_sketch, 1);
    *table =
        (rc_sketch){first->is_single && sources.count == 1 ? RC_SKETCH_SINGLETON : RC_SKETCH_TABLE,
                    rc_words_of(store, first->title), .sources = sources, .records = first->records,
                    .decimal = decimal};
    for (size_t i = 1; i < sources.count; i++)
        rc_data_add_all(store, &table->records, sources.items[i].records);
    for (size_t i = 0; i < first->elsewhere.count; i++)
        *RC_PUSH(store, table->ignored) = first->elsewhere.items[i];

    rc_typing typing = {.store = store, .table = table, .grid = first->grid};
    if (first->syntax == ROWCAST_FORMAT_JSON)
        rc_type_json_records(&typing, first);
    else if (first->syntax == ROWCAST_FORMAT_XML)
        rc_type_xml_records(&typing, first);
    else
        rc_type_rows(&typing, first);
    /* Other numbers in the table may show what `1,234` means. */
    if (!decimal && typing.met_ambiguous && typing.met_point != typing.met_comma)
        return table_of(store, sources, typing.met_point ? '.' : ',');
    if (table->kind == RC_SKETCH_TABLE)
        rc_choose_key(store, table);
    if (sources.count > 1 && !rc_key_of(store, table).count)
        add_file_field(store, table);
    return table;
}

/* Files that belong together ---------------------------------------------------------------- */

/** The name of the records' XML element, or "". */
static rc_text element_of(const rc_store *store, const rc_finding *finding)
{
    return finding->syntax == ROWCAST_FORMAT_XML && finding->records.count && !finding->is_named
               ? rc_datum_name(store, finding->records.items[0])
               : rc_text_of("");
}

/** All that two findings must have in common to share a table. */
static rc_text signature_of(rc_store *store, const rc_finding *finding)
{
    rc_text file = rc_text_of(finding->file);
    rc_buffer text = {0};
    rc_buffer_printf(&text, "%.*s/%.*s/%.*s/%d%d%d", RC_TEXT_ARGS(rc_path_folder(file)),
                     RC_TEXT_ARGS(rc_path_extension(file)),
                     RC_TEXT_ARGS(element_of(store, finding)), finding->syntax, finding->is_single,
                     finding->is_named);
    rc_print_options(&text, &finding->source);
    for (size_t i = 0; i < finding->width; i++)
        rc_buffer_printf(&text, "\t%.*s", RC_TEXT_ARGS(finding->headings[i].name));
    for (size_t i = 0; i < finding->elsewhere.count; i++)
        rc_buffer_printf(&text, "\t%.*s", RC_TEXT_ARGS(finding->elsewhere.items[i]));
    return rc_store_take(store, &text);
}

static bool are_alike(rc_store *store, rc_findings group)
{
    rc_data firsts = {0};
    for (size_t i = 0; i < group.count; i++)
        if (group.items[i].records.count)
            rc_data_add(store, &firsts, group.items[i].records.items[0]);
    return group.items[0].syntax == ROWCAST_FORMAT_TSV || rc_likeness(store, firsts) >= 0.5;
}

/** A glob for exactly the group's files, whose names start with `prefix`; or NULL. */
static const char *glob_for(rc_store *store, rc_findings group, rc_text prefix)
{
    rc_text file = rc_text_of(group.items[0].file);
    rc_text start = {file.data, file.length - rc_path_name(file).length + prefix.length};
    const char *glob = RC_PRINT(store, "%s*.%s", rc_glob_of(store, start).data,
                                rc_glob_of(store, rc_path_extension(file)).data);
    rc_matches matches = rc_glob(&store->listings, ".", glob);
    rc_require_memory(matches.status != ROWCAST_ERROR_MEMORY);
    bool is_exact = matches.status == ROWCAST_OK && matches.files.count == group.count;
    for (size_t i = 0; i < group.count && is_exact; i++)
        is_exact = strcmp(matches.files.items[i].name, group.items[i].file) == 0;
    return is_exact ? glob : NULL;
}

/** One table for the whole group, or NULL if each file is better left by itself. */
static rc_sketch *join(rc_store *store, rc_findings group)
{
    const rc_finding *first = &group.items[0];
    if (group.count < 2 || !are_alike(store, group))
        return NULL;
    rc_text series = rc_without_number(stem_of(first));
    bool is_series = true;
    for (size_t i = 1; i < group.count; i++)
        is_series &= rc_text_equal(rc_without_number(stem_of(&group.items[i])), series);
    series.length = is_series ? series.length : 0;
    rc_text folder = rc_path_name(rc_path_folder(rc_text_of(first->file)));
    rc_text words = rc_words_of(store, folder);
    bool has_own_folder =
        words.length &&
        !rc_word_is_in(words, "data gamedata game_data tables config configs assets "
                              "res resources csv tsv json xml xlsx excel sheets");
    const char *glob = glob_for(store, group, series);
    if (!first->is_single && !is_series && !(has_own_folder && glob && group.count >= 3))
        return NULL;
    rc_sketch *table = table_of(store, group, 0);
    /* Together, they must keep the key that the first has by itself. */
    rc_sketch_fields before = rc_key_of(store, table_of(store, (rc_findings){group.items, 1}, 0));
    rc_sketch_fields after = rc_key_of(store, table);
    if (before.count == 1 &&
        !(after.count == 1 && rc_text_equal(before.items[0]->spelling, after.items[0]->spelling)))
        return NULL;
    table->glob = glob;
    if (!rc_text_equal(first->title, group.items[1].title))
        table->words = rc_words_of(store, series.length    ? series
                                          : has_own_folder ? folder
                                                           : element_of(store, first));
    return table;
}

static void keep(rc_store *store, rc_sketch *table, rc_sketches *tables, rowcast_report *report)
{
    const rc_finding *first = &table->sources.items[0];
    rc_place place = {.file = table->glob ? table->glob : first->file,
                      .sheet = first->source.sheet};
    if (table->fields.count > RC_MOST_FIELDS) {
        rc_report_error(report, ROWCAST_CODE_LIMIT, &place,
                        "its records are past the limit of %d fields", RC_MOST_FIELDS);
        return;
    }
    for (size_t i = 0; i < table->losses.count; i++)
        rc_report_error(report, ROWCAST_CODE_VALUE, &place, "%s", table->losses.items[i].data);
    if (!table->is_unloadable && (table->fields.count || !table->losses.count))
        *RC_PUSH(store, *tables) = table;
}

rc_sketches rc_make_tables(rc_store *store, rc_findings findings, rowcast_report *report)
{
    rc_dict by_signature = {0};
    rc_findings **groups = RC_MAKE(store, rc_findings *, findings.count + 1);
    for (size_t i = 0; i < findings.count; i++) {
        groups[i] =
            RC_FILED(store, &by_signature, signature_of(store, &findings.items[i]), rc_findings);
        *RC_PUSH(store, *groups[i]) = findings.items[i];
    }
    rc_sketches tables = {0};
    for (size_t i = 0; i < findings.count; i++) {
        /* A group is tried once: it is left with no files if it was joined, and else with one. */
        if (!groups[i]->count)
            continue;
        rc_sketch *joined = join(store, *groups[i]);
        groups[i]->count = joined ? 0 : 1;
        keep(store, joined ? joined : table_of(store, (rc_findings){&findings.items[i], 1}, 0),
             &tables, report);
    }
    return tables;
}
