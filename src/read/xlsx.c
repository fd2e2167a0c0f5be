/* Reading workbooks for tables: which sheets each job takes, and their rows into its grids. */
#include "base/glob.h"
#include "base/loose.h"
#include "read/grid.h"
#include "read/read.h"
#include "read/workbook.h"
#include "record/plan.h"

#define NO_SHEET SIZE_MAX

/* A workbook's sheets by their loose names. */
typedef struct namesake {
    size_t sheet;
    struct namesake *next; /**< In tab order. */
} namesake;

/* One job's use of a workbook. Functions on it return false once the whole workbook has failed. */
typedef struct sheet_use {
    rc_job *job;
    rc_workbook *workbook;
    rc_dict names; /**< The first namesake of each loose name. */
    size_t count;  /**< Of the workbook's sheets. */
    size_t sheet;  /**< The one that is being read. */
    rc_grid *grid;
} sheet_use;

static const char *name_of(const sheet_use *use, size_t sheet)
{
    return rc_workbook_sheet_name(use->workbook, sheet);
}

static rc_phrase quoted_name_of(const sheet_use *use, size_t sheet)
{
    return rc_quote(rc_text_of(name_of(use, sheet)));
}

/* Reading a sheet ---------------------------------------------------------------------------- */

static bool take_row(void *context, const rc_row *row)
{
    return rc_grid_row(((sheet_use *)context)->grid, row);
}

typedef struct top_rows {
    rc_grid *probe;
    uint32_t last;
} top_rows;

static bool take_top_row(void *context, const rc_row *row)
{
    const top_rows *top = context;
    return row->number <= top->last && rc_grid_row(top->probe, row);
}

/* Whether the rows down to `last` all lie above a header that names this many fields. */
static bool are_titles(const sheet_use *use, uint32_t last, size_t fields)
{
    const rowcast_source *source = use->job->source;
    if (source->transposed || last == UINT32_MAX)
        return false;
    if (source->header != 0)
        return (int64_t)last < source->header;
    top_rows top = {rc_grid_probe(use->job, 0), last};
    if (!top.probe)
        return false;
    bool sound = rc_sheet_peek(use->workbook, use->sheet, take_top_row, &top);
    return rc_grid_close(top.probe, sound).fields < fields && sound;
}

static bool restart(void *context, uint32_t last_row)
{
    sheet_use *use = context;
    rc_grid_fit fit = rc_grid_close(use->grid, last_row != UINT32_MAX);
    use->grid = NULL;
    if (are_titles(use, last_row, fit.fields))
        return false;
    rc_job_discard_last(use->job);
    use->grid = rc_grid_open(use->job, RC_GRID_SHEET, name_of(use, use->sheet));
    return use->grid != NULL;
}

static bool read_sheet(sheet_use *use, size_t sheet)
{
    use->sheet = sheet;
    use->grid = rc_grid_open(use->job, RC_GRID_SHEET, name_of(use, use->sheet));
    if (!use->grid)
        return true;
    bool whole = rc_sheet_read(use->workbook, sheet, take_row, restart, use);
    if (use->grid)
        rc_grid_close(use->grid, whole);
    return whole;
}

static bool note_row(void *found, const rc_row *row)
{
    (void)row;
    *(bool *)found = true;
    return false;
}

static bool find_rows(const sheet_use *use, size_t sheet, bool *found)
{
    *found = false;
    return rc_sheet_peek(use->workbook, sheet, note_row, found);
}

/* Choosing sheets ---------------------------------------------------------------------------- */

/* The sheet that suits best so far, and another that suits as well. */
typedef struct choice {
    size_t sheet;
    size_t rival;
    size_t score; /**< 0 while none suits. */
} choice;

#define NO_CHOICE ((choice){NO_SHEET, NO_SHEET, 0})

static void consider(choice *best, size_t sheet, size_t score)
{
    if (score > best->score)
        *best = (choice){sheet, NO_SHEET, score};
    else if (score && score == best->score && best->rival == NO_SHEET)
        best->rival = sheet;
}

static bool read_choice(sheet_use *use, choice best)
{
    if (best.rival == NO_SHEET)
        return read_sheet(use, best.sheet);
    rc_report_error(&use->job->report, ROWCAST_CODE_AMBIGUOUS, &use->job->place,
                    "the sheets %s and %s suit the table %s equally; name one with `sheet:`",
                    quoted_name_of(use, best.sheet).text, quoted_name_of(use, best.rival).text,
                    use->job->table->type->name);
    return true;
}

/* Names that are too long to fold share the key "". `into` has RC_LONGEST_NAME bytes. */
static rc_text loose_name(const char *name, char *into)
{
    rc_text text = rc_text_of(name);
    return (rc_text){into, text.length <= RC_LONGEST_NAME ? rc_name_fold(text, into) : 0};
}

static bool list_names(sheet_use *use, rc_arena *arena)
{
    for (size_t sheet = use->count; sheet-- > 0;) {
        char loose[RC_LONGEST_NAME];
        namesake *first = RC_NEW(arena, namesake, 1);
        rc_dict_entry *entry =
            rc_dict_put(&use->names, arena, loose_name(name_of(use, sheet), loose));
        if (!first || !entry)
            return false;
        *first = (namesake){sheet, entry->value};
        entry->value = first;
    }
    return true;
}

static const namesake *sheets_named(const sheet_use *use, const char *name)
{
    char loose[RC_LONGEST_NAME];
    return rc_dict_get(&use->names, loose_name(name, loose));
}

/* An exact name beats a loose one. */
static size_t name_score(const sheet_use *use, size_t sheet, const char *wanted)
{
    rc_text name = rc_text_of(name_of(use, sheet));
    return rc_text_is(name, wanted) ? 2 : rc_names_match(name, rc_text_of(wanted));
}

static bool choose_by_table_name(const sheet_use *use, choice *best)
{
    const char *name = use->job->table->type->name;
    for (const namesake *each = sheets_named(use, name); each; each = each->next) {
        size_t score = name_score(use, each->sheet, name);
        bool has_rows = false;
        if (score && !find_rows(use, each->sheet, &has_rows))
            return false;
        consider(best, each->sheet, has_rows ? score : 0);
    }
    return true;
}

/* Whether a sheet is meant for a table, going by its name alone. */
static bool is_named_for(const rowcast_table_info *table, rc_text sheet)
{
    bool is_named = rc_names_match(sheet, rc_text_of(table->type->name));
    for (size_t i = 0; i < table->source_count; i++) {
        const char *wanted = table->sources[i].sheet;
        is_named |= wanted && (rc_glob_match(rc_text_of(wanted), sheet) ||
                               rc_names_match(rc_text_of(wanted), sheet));
    }
    return is_named;
}

/* A package's copy of a shared workbook has only the sheets that it patches, however they fit. */
static bool patches_another_table(const sheet_use *use, size_t sheet)
{
    const rowcast_schema *schema = use->job->plan->plan->schema;
    rc_text name = rc_text_of(name_of(use, sheet));
    if (!use->job->package || is_named_for(use->job->table, name))
        return false;
    for (size_t i = 0; i < schema->table_count; i++)
        if (rc_shares_file(&schema->tables[i], use->job) && is_named_for(&schema->tables[i], name))
            return true;
    return false;
}

/* 0 for an empty sheet, or else 1 more than the number of fields that its header names. */
static bool header_score(const sheet_use *use, size_t sheet, size_t *score)
{
    *score = 0;
    if (patches_another_table(use, sheet))
        return true;
    rc_grid *probe = rc_grid_probe(use->job, 0);
    if (!probe)
        return rc_report_fail(&use->job->report, ROWCAST_ERROR_MEMORY);
    bool sound = rc_sheet_peek(use->workbook, sheet, rc_grid_row, probe);
    rc_grid_fit fit = rc_grid_close(probe, sound);
    *score = fit.empty ? 0 : fit.fields + 1;
    return sound;
}

static bool choose_by_header(const sheet_use *use, choice *best)
{
    size_t with_header = 0;
    size_t score = 0;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        if (!header_score(use, sheet, &score))
            return false;
        consider(best, sheet, score);
        with_header += score > 1;
    }
    if (with_header < 2)
        return true;

    /* Merges can change what a header names, but take time to find. Now they might matter. */
    *best = NO_CHOICE;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        if (!header_score(use, sheet, &score) ||
            (score > 1 &&
             !(rc_sheet_find_merges(use->workbook, sheet) && header_score(use, sheet, &score))))
            return false;
        consider(best, sheet, score);
    }
    return true;
}

static bool read_default_sheet(sheet_use *use)
{
    if (use->count == 1 && !patches_another_table(use, 0))
        return read_sheet(use, 0);
    choice best = NO_CHOICE;
    if (!choose_by_table_name(use, &best))
        return false;
    if (best.score)
        return read_choice(use, best);
    if (!choose_by_header(use, &best))
        return false;

    rc_job *job = use->job;
    bool headless = job->source->header == ROWCAST_NO_HEADER;
    if (best.score > 1 || (best.score && (best.rival == NO_SHEET || headless)))
        return read_choice(use, best);
    if (job->package && !best.score)
        return true;
    rc_report_error(&job->report, ROWCAST_CODE_LAYOUT, &job->place,
                    "no sheet is named like the table %s, or has a header that names its fields",
                    job->table->type->name);
    return true;
}

static bool read_named_sheet(sheet_use *use, const char *name)
{
    choice best = NO_CHOICE;
    for (const namesake *each = sheets_named(use, name); each; each = each->next)
        consider(&best, each->sheet, name_score(use, each->sheet, name));
    if (best.score)
        return read_choice(use, best);
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        rc_suggestion nearer = suggestion;
        rc_suggestion_offer(&nearer, name_of(use, sheet));
        if (nearer.best != suggestion.best && !patches_another_table(use, sheet))
            suggestion = nearer;
    }
    rc_job *job = use->job;
    rc_fault fault = {.severity = job->package ? ROWCAST_WARNING : ROWCAST_ERROR,
                      .code = ROWCAST_CODE_LAYOUT,
                      .place = job->place};
    if (!job->package || suggestion.best)
        rc_report_add(&job->report, &fault, "there is no sheet named %s%s",
                      rc_quote(suggestion.wrong).text, rc_suggestion_phrase(&suggestion).text);
    return true;
}

static bool read_matching_sheets(sheet_use *use, rc_text glob)
{
    bool any = false;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        bool has_rows = false;
        if (!rc_glob_match(glob, rc_text_of(name_of(use, sheet))))
            continue;
        if (!find_rows(use, sheet, &has_rows) || (has_rows && !read_sheet(use, sheet)))
            return false;
        any |= has_rows;
    }
    if (!any && !use->job->package)
        rc_report_error(&use->job->report, ROWCAST_CODE_LAYOUT, &use->job->place,
                        "no sheet with anything in it matches %s", rc_quote(glob).text);
    return true;
}

static bool read_job(sheet_use use, rc_job *job)
{
    use.job = job;
    const char *wanted = job->source->sheet;
    if (!wanted)
        return read_default_sheet(&use);
    /* A sheet's own name may not hold these. */
    if (strpbrk(wanted, "*?["))
        return read_matching_sheets(&use, rc_text_of(wanted));
    return read_named_sheet(&use, wanted);
}

void rc_read_xlsx(rc_job *job, const rc_file *file)
{
    const rc_reading *reading = job->reading;
    rowcast_report faults = {.heap = reading->heap};
    rc_workbook *workbook =
        rc_workbook_open(reading->heap, file, reading->progress, &faults, &job->place);
    rc_arena arena = {.heap = reading->heap};
    sheet_use use = {.workbook = workbook,
                     .count = workbook ? rc_workbook_sheet_count(workbook) : 0};
    bool sound = workbook && list_names(&use, &arena);
    for (rc_job *each = job; each && sound; each = each->sibling)
        sound = read_job(use, each) && faults.status == ROWCAST_OK;
    rc_arena_free(&arena);
    rc_workbook_close(workbook);
    if (sound)
        return;

    /* Only a want of memory fails without telling the workbook. */
    rowcast_status status = faults.status != ROWCAST_OK ? faults.status : ROWCAST_ERROR_MEMORY;
    /* What was read from a damaged file may be wrong, and so may the faults found in it. */
    for (rc_job *each = job; each; each = each->sibling) {
        rc_job_clear(each);
        rc_report_fail(&each->report, status);
    }
    rc_report_merge(&job->report, &faults);
    rc_report_clear(&faults);
}
