/* From findings to tables: which files share one, and each table's fields and key. */
#include "infer/infer.h"

static void add_fields(rc_typing *typing, const rc_finding *all)
{
    rc_sketch *table = typing->table;
    table->fields = (rc_sketch_fields){0};
    table->losses = table->ignored = (rc_texts){0};
    table->records = all->records;
    table->record_count = all->records.count;
    for (size_t i = 0; i < all->elsewhere.count; i++)
        *RC_PUSH(typing->store, table->ignored) = all->elsewhere.items[i];
    if (all->syntax == RC_SYNTAX_JSON)
        rc_type_json_records(typing, all);
    else if (all->syntax == RC_SYNTAX_XML)
        rc_type_xml_records(typing, all);
    else
        rc_type_rows(typing, all);
}

/** Tells the records of several files apart. */
static void add_file_field(rc_store *store, rc_sketch *table, bool is_key)
{
    rc_data stems = rc_data_new(store, table->sources.count);
    for (size_t i = 0; is_key && i < table->sources.count; i++)
        stems.items[stems.count++] = rc_datum_new(
            store, rc_path_stem(rc_text_of(table->sources.items[i]->file)), RC_FORM_TEXT);
    rc_sketch_field *field =
        rc_field_add_first(store, table, rc_text_of("file"), rc_type_of_names(store, stems));
    field->type->kind = is_key ? field->type->kind : ROWCAST_STRING;
    field->extra = "@from(file)";
    field->is_key = is_key && rc_unique_values(store, table, field);
}

static rc_sketch *table_of(rc_store *store, rc_findings sources)
{
    rc_finding all = *sources.items[0];
    size_t count = 0;
    for (size_t i = 0; i < sources.count; i++)
        count += sources.items[i]->records.count;
    all.records = rc_data_new(store, count);
    for (size_t i = 0; i < sources.count; i++)
        for (size_t at = 0; at < sources.items[i]->records.count; at++)
            all.records.items[all.records.count++] = sources.items[i]->records.items[at];

    rc_sketch *table = RC_MAKE(store, rc_sketch, 1);
    table->kind = all.is_single && sources.count == 1 ? RC_SKETCH_SINGLETON : RC_SKETCH_TABLE;
    table->title = all.title;
    table->sources = sources;
    rc_typing typing = {.store = store, .table = table, .grid = all.grid};
    add_fields(&typing, &all);
    /* Other numbers in the table may show what `1,234` means. */
    if (typing.met_ambiguous && typing.met_point != typing.met_comma) {
        table->decimal = typing.met_point ? '.' : ',';
        add_fields(&typing, &all);
    }
    if (table->kind == RC_SKETCH_TABLE)
        rc_choose_key(store, table);
    if (sources.count > 1 && !rc_has_key(table))
        add_file_field(store, table, all.is_single);
    return table;
}

/* Files that belong together ---------------------------------------------------------------- */

/** A file's stem without the number that it ends with. */
static rc_text series_of(const rc_finding *finding)
{
    rc_text stem = rc_path_stem(rc_text_of(finding->file));
    while (stem.length &&
           (rc_is_digit(stem.data[stem.length - 1]) || strchr("_- ", stem.data[stem.length - 1])))
        stem.length--;
    return stem;
}

/** All that two findings must have in common to share a table. */
static rc_text signature_of(rc_store *store, const rc_finding *finding)
{
    rc_text file = rc_text_of(finding->file);
    rc_buffer text = {0};
    rc_buffer_printf(&text, "%.*s/%.*s/%d%d%d", RC_TEXT_ARGS(rc_path_folder(file)),
                     RC_TEXT_ARGS(rc_path_extension(file)), finding->syntax, finding->is_single,
                     finding->is_named);
    rc_print_options(&text, &finding->source);
    for (size_t i = 0; i < finding->width; i++)
        rc_buffer_printf(&text, "\t%.*s", RC_TEXT_ARGS(finding->headings[i].name));
    for (size_t i = 0; i < finding->elsewhere.count; i++)
        rc_buffer_printf(&text, "\t%.*s", RC_TEXT_ARGS(finding->elsewhere.items[i]));
    if (finding->syntax == RC_SYNTAX_XML && finding->records.count && !finding->is_named)
        rc_buffer_printf(&text, "\t%.*s",
                         RC_TEXT_ARGS(rc_datum_name(store, finding->records.items[0])));
    return rc_store_take(store, &text);
}

static bool are_alike(rc_store *store, rc_findings group)
{
    rc_data firsts = rc_data_new(store, group.count);
    for (size_t i = 0; i < group.count; i++)
        if (group.items[i]->records.count)
            firsts.items[firsts.count++] = group.items[i]->records.items[0];
    return group.items[0]->syntax == RC_SYNTAX_GRID || rc_likeness(store, firsts) >= 0.5;
}

/** A glob for exactly the group's files, or NULL. */
static const char *glob_for(rc_store *store, rc_files *files, rc_findings group, rc_text prefix)
{
    rc_text file = rc_text_of(group.items[0]->file);
    rc_text start = {file.data, file.length - rc_path_name(file).length + prefix.length};
    const char *glob = rc_store_printf(store, "%s*.%s", rc_glob_of(store, start),
                                       rc_glob_of(store, rc_path_extension(file)));
    rc_entries matches;
    if (rc_files_glob(files, ".", glob, &store->arena, &matches) != ROWCAST_OK ||
        matches.count != group.count)
        return NULL;
    for (size_t i = 0; i < group.count; i++)
        if (strcmp(matches.items[i].name, group.items[i]->file) != 0)
            return NULL;
    return glob;
}

/** Whether putting the files together would cost them the key that the first has by itself. */
static bool loses_key(const rc_sketch *first, const rc_sketch *joined)
{
    const rc_sketch_field *before = rc_single_key(first);
    const rc_sketch_field *after = rc_single_key(joined);
    return before && !(after && rc_text_equal(before->spelling, after->spelling));
}

/** One table for the whole group, or NULL if each file is better left by itself. */
static rc_sketch *join(rc_store *store, rc_files *files, rc_findings group)
{
    const rc_finding *first = group.items[0];
    rc_text series = series_of(first);
    bool is_series = true;
    for (size_t i = 1; i < group.count; i++)
        is_series &= rc_text_equal(series_of(group.items[i]), series);
    rc_text folder = rc_path_name(rc_path_folder(rc_text_of(first->file)));
    rc_text words = rc_words_of(store, folder);
    bool has_own_folder =
        words.length &&
        !rc_word_is_in(words, "data gamedata game_data tables config configs assets "
                              "res resources csv tsv json xml xlsx excel sheets");
    if (group.count < 2 || !are_alike(store, group))
        return NULL;
    const char *glob = glob_for(store, files, group, is_series ? series : rc_text_of(""));
    if (!first->is_single && !is_series && !(has_own_folder && glob && group.count >= 3))
        return NULL;
    rc_sketch *alone = table_of(store, (rc_findings){group.items, 1});
    if (loses_key(alone, table_of(store, (rc_findings){group.items, 2})))
        return NULL;
    rc_sketch *table = table_of(store, group);
    table->glob = glob;
    if (rc_text_equal(first->title, group.items[1]->title))
        table->title = first->title;
    else if (is_series && series.length)
        table->title = series;
    else if (has_own_folder)
        table->title = folder;
    else if (first->syntax == RC_SYNTAX_XML && first->records.count)
        table->title = rc_datum_name(store, first->records.items[0]);
    else
        table->title = rc_text_of("record");
    return loses_key(alone, table) ? NULL : table;
}

static void keep(rc_store *store, rc_sketch *table, rc_sketchs *tables, rowcast_report *report)
{
    const rc_finding *first = table->sources.items[0];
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

rc_sketchs rc_infer_tables(rc_store *store, rc_files *files, rc_findings findings,
                           rowcast_report *report)
{
    rc_dict by_signature = {0};
    rc_findings **groups = RC_MAKE(store, rc_findings *, findings.count + 1);
    for (size_t i = 0; i < findings.count; i++) {
        rc_dict_entry *entry =
            rc_store_entry(store, &by_signature, signature_of(store, findings.items[i]));
        groups[i] = entry->value = entry->value ? entry->value : RC_MAKE(store, rc_findings, 1);
        *RC_PUSH(store, *groups[i]) = findings.items[i];
    }
    rc_sketchs tables = {0};
    for (size_t i = 0; i < findings.count; i++) {
        rc_findings *group = groups[i];
        bool leads = group->count && group->items[0] == findings.items[i];
        rc_sketch *joined = leads ? join(store, files, *group) : NULL;
        if (group->count)
            keep(store, joined ? joined : table_of(store, (rc_findings){&findings.items[i], 1}),
                 &tables, report);
        if (joined)
            group->count = 0;
    }
    return tables;
}
