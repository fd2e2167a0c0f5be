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

/* One job's use of a workbook. Once that has failed, its sheets give no more rows. */
typedef struct sheet_use {
    rc_job *job;
    rc_workbook *workbook;
    rc_dict names; /**< The first namesake of each loose name. */
    size_t count;  /**< Of the workbook's sheets. */
} sheet_use;

static const char *name_of(const sheet_use *use, size_t sheet)
{
    return rc_workbook_sheet_name(use->workbook, sheet);
}

static rc_text name_text(const sheet_use *use, size_t sheet)
{
    return rc_text_of(name_of(use, sheet));
}

/* Reading a sheet ---------------------------------------------------------------------------- */

typedef struct top_rows {
    rc_grid *probe;
    uint32_t last;
} top_rows;

static bool take_top_row(void *context, const rc_row *row)
{
    const top_rows *top = context;
    return row->number <= top->last && rc_grid_row(top->probe, row);
}

/* Whether the rows that lacked their merges were passed over as titles, and still are with them. */
static bool only_titles_are_merged(const sheet_use *use, size_t sheet, rc_grid_fit fit)
{
    top_rows top = {.last = rc_sheet_rows_in_doubt(use->workbook, sheet)};
    top.probe = top.last <= fit.titles ? rc_grid_probe(use->job, 0) : NULL;
    if (!top.probe)
        return false;
    rc_sheet_peek(use->workbook, sheet, take_top_row, &top);
    return rc_grid_close(top.probe, true).fields < fit.fields;
}

static void read_sheet(const sheet_use *use, size_t sheet)
{
    for (rc_grid *grid; (grid = rc_grid_open(use->job, RC_GRID_SHEET, name_of(use, sheet)));) {
        bool is_read = rc_sheet_try(use->workbook, sheet, rc_grid_row, grid);
        rc_grid_fit fit = rc_grid_close(grid, true);
        if (is_read || only_titles_are_merged(use, sheet, fit))
            return;
        rc_job_discard_last(use->job);
    }
}

static bool note_row(void *found, const rc_row *row)
{
    (void)row;
    *(bool *)found = true;
    return false;
}

static bool has_rows(const sheet_use *use, size_t sheet)
{
    bool found = false;
    rc_sheet_peek(use->workbook, sheet, note_row, &found);
    return found;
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

static void read_choice(const sheet_use *use, choice best)
{
    if (best.rival == NO_SHEET)
        read_sheet(use, best.sheet);
    else
        rc_report_error(&use->job->report, ROWCAST_CODE_AMBIGUOUS, &use->job->place,
                        "the sheets %s and %s suit the table %s equally; name one with `sheet:`",
                        rc_quote(name_text(use, best.sheet)).text,
                        rc_quote(name_text(use, best.rival)).text, use->job->table->type->name);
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

/* An exact name beats a loose one. */
static choice choose_by_name(const sheet_use *use, const char *wanted, bool needs_rows)
{
    char loose[RC_LONGEST_NAME];
    choice best = NO_CHOICE;
    for (const namesake *each = rc_dict_get(&use->names, loose_name(wanted, loose)); each;
         each = each->next) {
        rc_text name = name_text(use, each->sheet);
        size_t score = rc_text_is(name, wanted) ? 2 : rc_names_match(name, rc_text_of(wanted));
        if (score && (!needs_rows || has_rows(use, each->sheet)))
            consider(&best, each->sheet, score);
    }
    return best;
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
    rc_text name = name_text(use, sheet);
    if (!use->job->package || is_named_for(use->job->table, name))
        return false;
    for (size_t i = 0; i < schema->table_count; i++)
        if (rc_shares_file(&schema->tables[i], use->job) && is_named_for(&schema->tables[i], name))
            return true;
    return false;
}

/* 0 for an empty sheet, or else 1 more than the number of fields that its header names. */
static size_t header_score(const sheet_use *use, size_t sheet)
{
    rc_grid *probe = patches_another_table(use, sheet) ? NULL : rc_grid_probe(use->job, 0);
    if (!probe)
        return 0;
    rc_sheet_peek(use->workbook, sheet, rc_grid_row, probe);
    rc_grid_fit fit = rc_grid_close(probe, true);
    return fit.empty ? 0 : fit.fields + 1;
}

static choice choose_by_header(const sheet_use *use)
{
    choice best = NO_CHOICE;
    size_t with_header = 0;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        size_t score = header_score(use, sheet);
        consider(&best, sheet, score);
        with_header += score > 1;
    }
    if (with_header < 2)
        return best;

    /* Merges can change what a header names, but take time to find. Now they might matter. */
    best = NO_CHOICE;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        if (header_score(use, sheet) > 1)
            rc_sheet_find_merges(use->workbook, sheet);
        consider(&best, sheet, header_score(use, sheet));
    }
    return best;
}

static void read_default_sheet(const sheet_use *use)
{
    rc_job *job = use->job;
    choice best = use->count == 1 && !patches_another_table(use, 0)
                      ? (choice){0, NO_SHEET, 1}
                      : choose_by_name(use, job->table->type->name, true);
    bool is_named = best.score != 0;
    if (!is_named)
        best = choose_by_header(use);
    bool headless = job->source->header == ROWCAST_NO_HEADER;
    if (is_named || best.score > 1 || (best.score && (best.rival == NO_SHEET || headless)))
        read_choice(use, best);
    else if (!job->package || best.score)
        rc_report_error(
            &job->report, ROWCAST_CODE_LAYOUT, &job->place,
            "no sheet is named like the table %s, or has a header that names its fields",
            job->table->type->name);
}

static void read_named_sheet(const sheet_use *use, const char *name)
{
    choice best = choose_by_name(use, name, false);
    if (best.score) {
        read_choice(use, best);
        return;
    }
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
}

static void read_matching_sheets(const sheet_use *use, rc_text glob)
{
    bool any = false;
    for (size_t sheet = 0; sheet < use->count; sheet++) {
        if (rc_glob_match(glob, name_text(use, sheet)) && has_rows(use, sheet)) {
            read_sheet(use, sheet);
            any = true;
        }
    }
    if (!any && !use->job->package)
        rc_report_error(&use->job->report, ROWCAST_CODE_LAYOUT, &use->job->place,
                        "no sheet with anything in it matches %s", rc_quote(glob).text);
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
    if (!list_names(&use, &arena))
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    for (use.job = job; use.job && faults.status == ROWCAST_OK; use.job = use.job->sibling) {
        const char *wanted = use.job->source->sheet;
        if (!wanted)
            read_default_sheet(&use);
        else if (strpbrk(wanted, "*?[")) /* A sheet's own name may not hold these. */
            read_matching_sheets(&use, rc_text_of(wanted));
        else
            read_named_sheet(&use, wanted);
    }
    rc_arena_free(&arena);
    rc_workbook_close(workbook);
    /* What was read from a damaged file may be wrong, and so may the faults found in it. */
    for (rc_job *each = job; each && faults.status != ROWCAST_OK; each = each->sibling) {
        rc_job_clear(each);
        rc_report_fail(&each->report, faults.status);
    }
    rc_report_merge(&job->report, &faults);
    rc_report_clear(&faults);
}
