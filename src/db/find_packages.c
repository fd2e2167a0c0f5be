/*
 * Finding what each package holds for each table.
 *
 * A package is searched once, for all tables: a file that one table's source matches is not found
 * by name for another, and only then is it known which files nothing reads.
 */
#include "base/loose.h"
#include "base/path.h"
#include "db/find.h"
#include "db/near_names.h"
#include "untyped/index_tree.h"

/** What one source finds in the package. */
typedef struct outcome {
    rc_matches matches;
    const rc_data_folder *folder; /**< Where its file would lie, if that is below the top. */
} outcome;

typedef struct survey {
    rc_finder finder;
    const rowcast_schema *schema;
    rc_arena arena;
    outcome *outcomes; /**< For each source of each table. */
    size_t source_count;
    rc_dict names; /**< The near names of tables and their sources, once a file is unread. */

    /* Of the package in hand: */
    const rc_data_folder *top;
    rc_arena scratch;
    /** By path: the survey for a file that a source matches, or the finds that last took it. */
    rc_dict takers;
} survey;

/** Makes `taker` the path's taker, unless that or the survey is already. */
static bool take(survey *self, const char *path, void *taker)
{
    rc_dict_entry *entry =
        rc_finder_got(&self->finder, rc_dict_put(&self->takers, &self->scratch, rc_text_of(path)));
    if (!entry || entry->value == self || entry->value == taker)
        return false;
    entry->value = taker;
    return true;
}

/** Empty if it has wildcards. */
static rc_text stem_of(const rowcast_source *source)
{
    rc_text stem = rc_path_stem(rc_text_of(source->glob));
    return rc_has_wildcard(stem) ? rc_text_of("") : stem;
}

/* By source -------------------------------------------------------------------------------- */

/** Whether a glob could match anything in the package. It never leads out of one. */
static bool could_match(const survey *self, rc_text glob)
{
    if (rc_path_root(glob).length)
        return false;
    rc_text step = rc_glob_take_step(&glob);
    bool matches = rc_has_wildcard(step) || rc_listing_find(self->top->listing, step);
    for (; matches && step.length; step = rc_glob_take_step(&glob))
        matches = !rc_text_is(step, "..");
    return matches;
}

/** NULL if the glob's files lie at the top, or in any of several folders. `[DLC]` may be a name. */
static const rc_data_folder *folder_of(survey *self, rc_text glob)
{
    rc_text steps = rc_path_folder(glob);
    if (memchr(steps.data, '*', steps.length) || memchr(steps.data, '?', steps.length))
        return NULL;
    const char *path = self->top->path;
    for (rc_text step; path && (step = rc_glob_take_step(&steps)).length;)
        path = rc_finder_got(&self->finder, rc_path_join(&self->scratch, path, step));
    return path && path != self->top->path ? rc_data_folder_of(&self->finder, path) : NULL;
}

static outcome try_source(survey *self, const char *glob)
{
    outcome result = {0};
    if (!could_match(self, rc_text_of(glob)))
        return result;
    result.folder = folder_of(self, rc_text_of(glob));
    if (result.folder && result.folder->listing->status == ROWCAST_ERROR_IO)
        result.matches = (rc_matches){ROWCAST_ERROR_IO, .failed = result.folder->path};
    else
        result.matches = rc_glob(&self->finder.load->listings, self->top->path, glob);
    for (size_t i = 0; i < result.matches.files.count; i++)
        take(self, result.matches.files.items[i].name, self);
    return result;
}

/* By name ---------------------------------------------------------------------------------- */

/** Adds the folder's files that are named `name`. With a `layer` of 0, each gets its own. */
static void add_namesakes(survey *self, const rc_data_folder *folder, rc_text name, uint32_t layer)
{
    rc_finds *finds = self->finder.finds;
    const rc_data_file *file = folder && name.length ? rc_data_folder_find(folder, name) : NULL;
    for (; file; file = file->namesake)
        if (take(self, file->path, finds))
            rc_finder_add(&self->finder,
                          (rc_find){file->path, .layer = layer ? layer : ++finds->layer});
}

static void add_files(survey *self, const rowcast_table_info *table, const outcome *outcomes)
{
    uint32_t layer = ++self->finder.finds->layer;
    bool has_source = false;
    for (int patches = 0; patches < 2; patches++) {
        for (size_t i = 0; i < table->source_count; i++) {
            const rowcast_source *source = &table->sources[i];
            if (source->patch != patches)
                continue;
            if (rc_finder_add_matches(&self->finder, source, outcomes[i].matches, layer)) {
                has_source = true;
                continue;
            }
            add_namesakes(self, self->top, stem_of(source), patches ? 0 : layer);
            add_namesakes(self, outcomes[i].folder, stem_of(source), patches ? 0 : layer);
        }
    }
    for (size_t i = 0; !has_source && i <= table->source_count; i++)
        add_namesakes(self, i ? outcomes[i - 1].folder : self->top, rc_text_of(table->type->name),
                      layer);
}

/* Files that nothing reads ----------------------------------------------------------------- */

static bool list_names(survey *self)
{
    for (size_t number = 0; number < self->schema->table_count; number++) {
        const rowcast_table_info *table = &self->schema->tables[number];
        for (size_t i = 0; i <= table->source_count; i++) {
            rc_text name = i ? stem_of(&table->sources[i - 1]) : rc_text_of(table->type->name);
            if (name.length && !rc_near_names_add(&self->names, &self->arena, name, number))
                return rc_report_fail(self->finder.report, ROWCAST_ERROR_MEMORY);
        }
    }
    return true;
}

static void warn_if_near(survey *self, const char *path)
{
    rc_text stem = rc_path_stem(rc_text_of(path));
    const rc_near_name *near =
        self->names.count || list_names(self) ? rc_near_names_find(&self->names, stem) : NULL;
    if (!near)
        return;
    rowcast_report *strays = &self->finder.load->strays[near->number];
    rc_fault warning = {ROWCAST_WARNING, ROWCAST_CODE_PATCH,
                        .place = {.file = path, .rank = RC_TABLE_RANK(near->number + 1) - 1},
                        .table = self->schema->tables[near->number].type->name};
    if (rc_names_match(near->text, stem))
        rc_report_add(strays, &warning,
                      "nothing reads this file, since the package has the table's own source, "
                      "or this is another table's folder");
    else
        rc_report_add(strays, &warning, "nothing reads this file; did you mean %s?",
                      rc_quote(near->text).text);
}

static void warn_of_unread(survey *self, const rc_data_folder *folder)
{
    /* Many sources may share the folder. */
    if (!folder || !take(self, folder->path, self))
        return;
    for (const rc_data_file *file = folder->files; file; file = file->next) {
        const char *name = rc_path_name(rc_text_of(file->path)).data;
        if (!rc_dict_get(&self->takers, rc_text_of(file->path)) && *name != '.' && *name != '~' &&
            strcmp(name, RC_INDEX_FILE) != 0)
            warn_if_near(self, file->path);
    }
}

/* The whole -------------------------------------------------------------------------------- */

static bool search_package(survey *self, const char *package)
{
    const rowcast_table_info *tables = self->schema->tables;
    self->finder.package = package;
    self->takers = (rc_dict){0};
    rc_arena_reset(&self->scratch);
    self->top = rc_data_folder_of(&self->finder, package);
    if (!self->top)
        return false;
    self->finder.folder = self->top->path;
    rowcast_status status = self->top->listing->status;
    if (status != ROWCAST_OK)
        return rc_report_error(self->finder.report, ROWCAST_CODE_SOURCE,
                               &(rc_place){.file = package},
                               status == ROWCAST_ERROR_NOT_FOUND ? "there is no such package folder"
                                                                 : "the package cannot be listed");
    outcome *next = self->outcomes;
    for (size_t table = 0; table < self->schema->table_count; table++)
        for (size_t i = 0; i < tables[table].source_count; i++)
            *next++ = try_source(self, tables[table].sources[i].glob);
    next = self->outcomes;
    for (size_t table = 0; table < self->schema->table_count;
         next += tables[table++].source_count) {
        self->finder.finds = &self->finder.load->in_packages[table];
        add_files(self, &tables[table], next);
    }
    warn_of_unread(self, self->top);
    for (size_t i = 0; i < self->source_count; i++)
        warn_of_unread(self, self->outcomes[i].folder);
    return true;
}

bool rc_find_in_packages(rc_load *load, rowcast_report *report)
{
    const rowcast_options *options = &load->request.options;
    const rowcast_schema *schema = load->request.schema;
    survey self = {.finder = {.load = load, .report = report},
                   .schema = schema,
                   .arena.heap = load->heap,
                   .scratch.heap = load->heap};
    load->in_packages = RC_NEW(&load->arena, rc_finds, schema->table_count + 1);
    if (!rc_finder_got(&self.finder, load->in_packages) || !options->package_count)
        return load->in_packages != NULL;
    for (size_t table = 0; table < schema->table_count; table++)
        self.source_count += schema->tables[table].source_count;
    self.outcomes =
        rc_finder_got(&self.finder, RC_NEW(&self.arena, outcome, self.source_count + 1));
    bool sound = true;
    for (size_t i = 0; self.outcomes && i < options->package_count; i++)
        sound &= search_package(&self, options->packages[i]);
    rc_arena_free(&self.scratch);
    rc_arena_free(&self.arena);
    return sound && report->status < ROWCAST_ERROR_MEMORY;
}
