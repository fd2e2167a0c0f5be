/* Turns an input into a schema, a data folder and the options of a load. */
#include "base/files_memory.h"
#include "fuzz.h"
#include "rich.rowcast.h"

#define OPENER "==> "
#define CLOSER " <==\n"
#define MAX_PACKAGES 8

const char *fuzz_copy(rc_arena *arena, const char *bytes, size_t size)
{
    const char *copy = rc_arena_text(arena, size ? bytes : "", size);
    FUZZ_REQUIRE(copy, "");
    return copy;
}

void fuzz_files_add(fuzz_files *files, const char *name, rc_text content)
{
    if (files->count < FUZZ_MAX_FILES)
        files->items[files->count++] = (rowcast_buffer){name, content.data, content.length};
}

rc_text fuzz_files_find(const fuzz_files *files, const char *name)
{
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].name, name) == 0)
            return (rc_text){files->items[i].data, files->items[i].size};
    return (rc_text){0};
}

static void close_nothing(void *user, void *file)
{
    (void)user;
    (void)file;
}

const rowcast_files *fuzz_hooks(const rowcast_buffer *buffers, size_t count, rc_arena *arena)
{
    rc_memory_files *memory = RC_NEW(arena, rc_memory_files, 1);
    rowcast_files *hooks = RC_NEW(arena, rowcast_files, 1);
    FUZZ_REQUIRE(rc_memory_files_start(memory, buffers, count, hooks), "");
    rc_arena_adopt(arena, &memory->arena);
    hooks->close = close_nothing;
    return hooks;
}

static rc_text take_before(rc_text *text, const char *mark)
{
    const char *found = memmem(text->data, text->length, mark, strlen(mark));
    rc_text taken = {text->data, found ? (size_t)(found - text->data) : text->length};
    *text = rc_text_after(*text, taken.length + (found ? strlen(mark) : 0));
    return taken;
}

void fuzz_split(rc_text input, rc_arena *arena, fuzz_files *parts)
{
    parts->count = 0;
    for (bool has_opener = rc_text_skip(&input, OPENER); has_opener && input.length;) {
        rc_text name = take_before(&input, CLOSER);
        const char *copy = fuzz_copy(arena, name.data, name.length);
        rc_text content = take_before(&input, "\n" OPENER);
        if (!fuzz_files_find(parts, copy).data)
            fuzz_files_add(parts, copy, content);
    }
}

bool fuzz_has_switch(const fuzz_case *self, char letter)
{
    rc_text switches = fuzz_files_find(&self->parts, "switches");
    return switches.length && memchr(switches.data, letter, switches.length);
}

/** So that an input for the rich schema needs only the files that it is about. */
static void add_stock_files(fuzz_files *files)
{
    static const char *const stock[][2] = {
        {"item.json", "[{\"id\":1,\"name\":\"Axe\"},{\"id\":2,\"name\":\"Bow\",\"upgrade\":1}]"},
        {"thing.json", "[]"},
        {"loose.json", "[]"},
        {"pair.json", "[]"},
        {"line.json", "[]"},
        {"rules.json", "{}"},
        {"icons/a.svg", ""}};
    for (size_t i = 0; i < RC_COUNT(stock); i++) {
        size_t stem = strcspn(stock[i][0], ".") + 1;
        bool is_there = false;
        for (size_t j = 0; j < files->count; j++)
            is_there |= strncmp(files->items[j].name, stock[i][0], stem) == 0;
        if (!is_there)
            fuzz_files_add(files, stock[i][0], rc_text_of(stock[i][1]));
    }
}

/** The part `call` has lines of a name, a space and a value. */
static void read_call(fuzz_case *self)
{
    rc_request *request = &self->request;
    const char **packages = RC_NEW(&self->arena, const char *, MAX_PACKAGES);
    request->options.packages = packages;
    for (rc_text rest = fuzz_files_find(&self->parts, "call"); rest.length;) {
        rc_text line = rc_text_take_until(&rest, '\n');
        rc_text name = rc_text_take_until(&line, ' ');
        const char *value = fuzz_copy(&self->arena, line.data, line.length);
        if (rc_text_is(name, "table"))
            request->only = rowcast_schema_table(request->schema, value);
        else if (rc_text_is(name, "from") && request->only)
            request->from = value;
        else if (rc_text_is(name, "variant"))
            request->options.variant = value;
        else if (rc_text_is(name, "package") && request->options.package_count < MAX_PACKAGES)
            packages[request->options.package_count++] = value;
    }
    if (!request->only)
        request->from = NULL;
}

rowcast_table_info *fuzz_edit_tables(rc_request *request, rc_arena *arena)
{
    rowcast_schema *schema = RC_NEW(arena, rowcast_schema, 1);
    *schema = *request->schema;
    rowcast_table_info *tables = RC_NEW(arena, rowcast_table_info, schema->table_count + 1);
    for (size_t i = 0; i < schema->table_count; i++)
        tables[i] = schema->tables[i];
    if (request->only)
        request->only = tables + (request->only - schema->tables);
    schema->tables = tables;
    request->schema = schema;
    return tables;
}

/** False if the switch is for no source option. */
static bool apply_switch(char letter, rowcast_source *source)
{
    switch (letter) {
    case '0': source->header = ROWCAST_NO_HEADER; break;
    case '1':
    case '2': source->header = letter - '0'; break;
    case '+': source->two_headers = true; break;
    case '>': source->skip++; break;
    case '\t':
    case ';':
    case '|':
    case ' ': source->separator = letter; break;
    case '.':
    case ',': source->decimal = letter; break;
    case '"': source->quotes = ROWCAST_NO; break;
    case '#': source->comments = ROWCAST_YES; break;
    case '/': source->comments = ROWCAST_NO; break;
    case 'T': source->transposed = true; break;
    case 'L': source->encoding = "ISO-8859-1"; break;
    case 'R': source->path = "."; break;
    case 'P': source->path = "*/*"; break;
    case '*': source->sheet = "*"; break;
    default: return false;
    }
    source->header += source->two_headers && !source->header;
    source->two_headers &= source->header > 0;
    return true;
}

/** Gives the table that is asked for the source options that the switches name. */
static void apply_switches(fuzz_case *self)
{
    rc_request *request = &self->request;
    rowcast_source *source = RC_NEW(&self->arena, rowcast_source, 1);
    *source = request->only->source_count ? request->only->sources[0]
                                          : (rowcast_source){.glob = request->from};
    rc_text switches = fuzz_files_find(&self->parts, "switches");
    bool any = false;
    for (size_t i = 0; i < switches.length; i++)
        any |= apply_switch(switches.data[i], source);
    if (!any || !source->glob)
        return;
    rowcast_table_info *tables = fuzz_edit_tables(request, &self->arena);
    tables[request->only - tables].sources = source;
    tables[request->only - tables].source_count = 1;
}

void fuzz_case_start(fuzz_case *self, rc_text input)
{
    *self = (fuzz_case){.request = {.schema = &rich_schema, .path = ".", .options.threads = 1}};
    fuzz_split(input, &self->arena, &self->parts);
    for (const rowcast_buffer *part = self->parts.items;
         part < self->parts.items + self->parts.count; part++)
        if (strchr(part->name, '.'))
            fuzz_files_add(&self->files, part->name, (rc_text){part->data, part->size});
    fuzz_zip_workbooks(&self->files, &self->arena);

    rc_text schema = fuzz_files_find(&self->parts, "schema");
    if (schema.data) {
        /* In a block of its own, so that a read past its end is seen. */
        char *copy = memcpy(rc_allocate(NULL, schema.length), schema.data, schema.length);
        rowcast_report *report;
        rowcast_status status =
            rowcast_schema_load(copy, schema.length, NULL, &self->loaded, &report);
        rc_release(NULL, copy);
        FUZZ_REQUIRE(!status == !!self->loaded, "");
        fuzz_judge_report(status, report, &self->arena);
        self->request.schema = self->loaded;
    }
    if (self->request.schema && strcmp(self->request.schema->name, rich_schema.name) == 0)
        add_stock_files(&self->files);
    read_call(self);
    if (self->request.only)
        apply_switches(self);
}

void fuzz_case_end(fuzz_case *self)
{
    rowcast_schema_free(self->loaded);
    rc_arena_free(&self->arena);
}
