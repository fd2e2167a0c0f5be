/* Reads a manifest, in either spelling. No message quotes a value, which could be a password. */
#include "untyped/manifest.h"

#include "base/boolean.h"
#include "base/json.h"
#include "base/loose.h"
#include "base/path.h"

typedef enum member {
    DATA,
    PACKAGES,
    VARIABLES,
    VARIANT,
    TABLES,
    ENABLED,
    SERVER,
    USERNAME,
    PASSWORD,
    DATABASE,
    CHARACTER_SET, /* From here on, they are rc_server_set's settings. */
    PASSWORD_ENV,
    TLS,
    TLS_CA,
    TIMEOUT,
    MEMBER_COUNT
} member;

#define BOTH(name)                                                                                 \
    {                                                                                              \
        name, "game_data_" name                                                                    \
    }

static const char *const spellings[MEMBER_COUNT][2] = {
    [DATA] = {"data", "game_json_data_dir"},
    [PACKAGES] = {"packages", "packages"},
    [VARIABLES] = {"variables", "variables"},
    [VARIANT] = {"variant", "variant"},
    [TABLES] = BOTH("mysql_tables"),
    [ENABLED] = {"mysql_enabled", "enable_game_data_mysql"},
    [SERVER] = BOTH("mysql_server"),
    [USERNAME] = BOTH("mysql_username"),
    [PASSWORD] = BOTH("mysql_password"),
    [DATABASE] = BOTH("mysql_database"),
    [CHARACTER_SET] = BOTH("mysql_character_set"),
    [PASSWORD_ENV] = BOTH("mysql_password_env"),
    [TLS] = BOTH("mysql_tls"),
    [TLS_CA] = BOTH("mysql_tls_ca"),
    [TIMEOUT] = BOTH("mysql_timeout"),
};

typedef struct parser {
    rc_json json;
    rc_arena *arena;
    rowcast_report *report;
    const char *path;
    const char *folder;
    rc_place places[MEMBER_COUNT]; /**< With a `line` of 0 for a member that is not there. */
    const char *texts[MEMBER_COUNT];
    rc_buffer packages; /**< Of strings. */
    rc_buffer tables;   /**< Of strings. */
    rc_buffer variables;
    bool shared;            /**< It has a ResourceManager, so other programs' settings too. */
    rowcast_report unknown; /**< Warnings that count only if it is not shared. */
} parser;

static bool got(parser *self, const void *pointer)
{
    return pointer || rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
}

static rc_place place_of(const parser *self, rc_json_token token)
{
    return (rc_place){self->path, .line = token.position.line, .column = token.position.column};
}

static bool refuse(parser *self, member which, rc_json_token token, const char *wanted)
{
    rc_place place = place_of(self, token);
    return token.kind != RC_JSON_FAULT &&
           rc_report_error(self->report, ROWCAST_CODE_VALUE, &place, "\"%s\" must be %s",
                           spellings[which][0], wanted);
}

static bool is_text(rc_json_token token)
{
    return token.kind == RC_JSON_STRING || token.kind == RC_JSON_NUMBER;
}

static const char *copy(parser *self, rc_text text)
{
    const char *result = rc_arena_text(self->arena, text.data, text.length);
    got(self, result);
    return result;
}

static const char *beside(parser *self, const char *path)
{
    const char *result = rc_path_join(self->arena, self->folder, rc_text_of(path[0] ? path : "."));
    got(self, result);
    return result;
}

static bool push(parser *self, rc_buffer *list, const char *text)
{
    return text &&
           got(self, rc_buffer_append(list, (const void *)&text, sizeof text) ? list : NULL);
}

static bool add_entry(parser *self, member which, rc_json_token token)
{
    if (token.kind != RC_JSON_STRING)
        return refuse(self, which, token, "a list of strings");
    if (!token.text.length)
        return true;
    if (which == PACKAGES) {
        const char *folder = copy(self, token.text);
        return folder && push(self, &self->packages, beside(self, folder));
    }
    while (token.text.length) {
        rc_text name = rc_text_trim(rc_text_take_until(&token.text, ','));
        if (name.length && !push(self, &self->tables, copy(self, name)))
            return false;
    }
    return true;
}

static bool read_list(parser *self, member which, rc_json_token token)
{
    if (token.kind != RC_JSON_ARRAY)
        return add_entry(self, which, token);
    while (rc_json_element(&self->json))
        if (!add_entry(self, which, rc_json_value(&self->json)))
            return false;
    return true;
}

static bool read_variables(parser *self, rc_json_token token)
{
    if (token.kind != RC_JSON_OBJECT)
        return refuse(self, VARIABLES, token, "an object of strings");
    for (rc_json_token name; rc_json_member(&self->json, &name);) {
        rc_json_token value = rc_json_value(&self->json);
        if (!is_text(value))
            return refuse(self, VARIABLES, value, "an object of strings");
        rowcast_variable variable = {copy(self, name.text), copy(self, value.text)};
        if (!variable.name || !variable.value ||
            !rc_buffer_append(&self->variables, &variable, sizeof variable))
            return got(self, NULL);
    }
    return true;
}

static bool read_member(parser *self, member which, rc_json_token name, rc_json_token value)
{
    rc_place place = place_of(self, name);
    if (value.kind == RC_JSON_NULL)
        return true;
    if (self->places[which].line)
        return rc_report_error(self->report, ROWCAST_CODE_DUPLICATE, &place,
                               "\"%s\" is given twice; it is also on line %lu", spellings[which][0],
                               (unsigned long)self->places[which].line);
    self->places[which] = place;
    if (which == PACKAGES || which == TABLES)
        return read_list(self, which, value);
    if (which == VARIABLES)
        return read_variables(self, value);
    bool is_switch = which == ENABLED || which == TLS;
    if (is_switch && (value.kind == RC_JSON_TRUE || value.kind == RC_JSON_FALSE))
        self->texts[which] = value.kind == RC_JSON_TRUE ? "true" : "false";
    else if (is_text(value))
        self->texts[which] = copy(self, value.text);
    else
        return refuse(self, which, value, is_switch ? "true or false" : "a string");
    return self->texts[which] != NULL;
}

/** MEMBER_COUNT, after a warning, for a name that is none of ours. */
static member find_member(parser *self, rc_json_token name)
{
    rc_suggestion suggestion = {.wrong = name.text};
    for (member which = DATA; which < MEMBER_COUNT; which++) {
        for (size_t i = 0; i < 2; i++) {
            if (rc_names_match(name.text, rc_text_of(spellings[which][i])))
                return which;
            rc_suggestion_offer(&suggestion, spellings[which][i]);
        }
    }
    rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_NAME, .place = place_of(self, name)};
    bool near = suggestion.best && suggestion.distance <= 2;
    if (!rc_text_is(name.text, "$schema"))
        rc_report_add(near ? self->report : &self->unknown, &fault, "a manifest has no member %s%s",
                      rc_quote(name.text).text, rc_suggestion_phrase(&suggestion).text);
    return MEMBER_COUNT;
}

static bool read_members(parser *self)
{
    for (rc_json_token name; rc_json_member(&self->json, &name);) {
        rc_json_token value = rc_json_value(&self->json);
        if (value.kind == RC_JSON_OBJECT &&
            rc_names_match(name.text, rc_text_of("ResourceManager"))) {
            self->shared = true;
            if (!read_members(self))
                return false;
            continue;
        }
        member which = find_member(self, name);
        if (which == MEMBER_COUNT)
            rc_json_skip(&self->json, value);
        else if (!read_member(self, which, name, value))
            return false;
    }
    return true;
}

static bool read_text(parser *self, rc_input *input)
{
    rc_arena scratch = {.heap = self->report->heap};
    rc_place place = {.file = self->path};
    rc_json_open(&self->json, input, &scratch);
    bool is_object = rc_json_value(&self->json).kind == RC_JSON_OBJECT;
    bool sound = !is_object || (read_members(self) && rc_json_finish(&self->json));
    sound = rc_json_report(&self->json, self->report, &place) && sound;
    rc_arena_free(&scratch);
    if (!sound)
        return false;

    bool any = false;
    for (member which = DATA; which < MEMBER_COUNT; which++)
        any |= self->places[which].line != 0;
    if (!any && (!is_object || self->unknown.count))
        return rc_report_error(self->report, ROWCAST_CODE_LAYOUT, &place,
                               "a .json data path must be a manifest, an object with members such "
                               "as \"data\"; to load a table's file, give its folder");
    if (!self->shared)
        rc_report_merge(self->report, &self->unknown);
    return true;
}

static bool read_file(parser *self, rc_files *files)
{
    rc_place place = {.file = self->path};
    rc_file file;
    if (!rc_source_open(files, self->path, &file, self->report, NULL))
        return false;
    rc_input input;
    bool sound =
        rc_input_open(&input, &file, NULL, NULL, self->report, &place) && read_text(self, &input);
    rc_input_close(&input);
    rc_file_close(&file);
    return sound;
}

/* What the members mean -------------------------------------------------------------------- */

static void *keep(parser *self, const rc_buffer *list)
{
    void *kept = rc_arena_zeroed(self->arena, list->size + 1, 1);
    if (got(self, kept) && list->size)
        memcpy(kept, list->data, list->size);
    return kept;
}

static bool fill_options(parser *self, rowcast_options *options)
{
    if (!options->variant && self->texts[VARIANT] && self->texts[VARIANT][0])
        options->variant = self->texts[VARIANT];
    if (!options->package_count && self->packages.size) {
        options->packages = (const char *const *)keep(self, &self->packages);
        if (!options->packages)
            return false;
        options->package_count = self->packages.size / sizeof(const char *);
    }
    if (!self->variables.size)
        return true;
    /* Of two variables with one name, the later counts. */
    rc_buffer_append(&self->variables, options->variables,
                     options->variable_count * sizeof(rowcast_variable));
    const rowcast_variable *all = self->variables.failed ? NULL : keep(self, &self->variables);
    if (!got(self, all))
        return false;
    options->variables = all;
    options->variable_count = self->variables.size / sizeof(rowcast_variable);
    return true;
}

static const rc_server *make_server(parser *self)
{
    rc_server *server = RC_NEW(self->arena, rc_server, 1);
    if (!got(self, server) || !rc_server_locate(server, rc_text_of(self->texts[SERVER]),
                                                self->arena, self->report, &self->places[SERVER]))
        return NULL;
    server->user = self->texts[USERNAME];
    server->password = self->texts[PASSWORD];
    server->database = self->texts[DATABASE];
    for (member which = CHARACTER_SET; which < MEMBER_COUNT; which++) {
        rc_text setting = rc_text_after(rc_text_of(spellings[which][0]), strlen("mysql_"));
        if (self->texts[which] &&
            !rc_server_set(server, setting, self->texts[which], self->report, &self->places[which]))
            return NULL;
    }
    const char **paths[] = {&server->socket, &server->tls_ca};
    for (size_t i = 0; i < 2; i++) {
        if (!*paths[i])
            continue;
        *paths[i] = beside(self, *paths[i]);
        if (!*paths[i])
            return NULL;
    }
    return rc_server_finish(server, self->arena, self->report, &self->places[SERVER]) ? server
                                                                                      : NULL;
}

/** Whoever wrote a server's settings, and named none, does not expect to read files. */
static void warn_of_no_server(parser *self)
{
    for (member which = ENABLED; which < MEMBER_COUNT; which++) {
        if (!self->texts[which] || !self->texts[which][0])
            continue;
        rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_MISSING, .place = self->places[which]};
        rc_report_add(self->report, &fault, "\"%s\" does nothing without \"mysql_server\"",
                      spellings[which][0]);
        return;
    }
}

static bool choose_server(parser *self, rc_origin *origin)
{
    bool enabled = true;
    if (self->texts[ENABLED] && !rc_read_boolean(rc_text_of(self->texts[ENABLED]), &enabled))
        return rc_report_error(self->report, ROWCAST_CODE_VALUE, &self->places[ENABLED],
                               "\"mysql_enabled\" must be true or false");
    bool unlisted = self->texts[SERVER] && !self->places[TABLES].line;
    if (enabled && !self->texts[SERVER] && !self->places[TABLES].line)
        warn_of_no_server(self);
    if (!enabled || (!unlisted && !self->tables.size))
        return true;
    if (!self->texts[SERVER])
        return rc_report_error(self->report, ROWCAST_CODE_MISSING, &self->places[TABLES],
                               "\"mysql_tables\" needs \"mysql_server\"");
    if (unlisted && self->texts[DATA]) {
        rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_MISSING, .place = self->places[SERVER]};
        rc_report_add(self->report, &fault,
                      "no table comes from this server: list some in \"mysql_tables\", or leave "
                      "out \"data\" to take them all");
        return true;
    }
    if (rc_is_address(origin->path))
        return rc_report_error(self->report, ROWCAST_CODE_AMBIGUOUS, &self->places[DATA],
                               "\"data\" and \"mysql_server\" each name a server; keep one");
    if (unlisted)
        origin->path = NULL;
    origin->server = make_server(self);
    origin->server_tables = (const char *const *)keep(self, &self->tables);
    origin->server_table_count = self->tables.size / sizeof(const char *);
    origin->server_tables_place = self->places[TABLES];
    return origin->server && origin->server_tables;
}

static bool choose_data(parser *self, rc_origin *origin)
{
    const char *data = self->texts[DATA];
    origin->folder = self->folder;
    origin->path = !data ? self->folder : rc_is_address(data) ? data : beside(self, data);
    return origin->path != NULL;
}

bool rc_manifest_read(rc_origin *origin, const char *path, rowcast_options *options,
                      rc_files *files, rc_arena *arena, rowcast_report *report)
{
    rc_heap *heap = report->heap;
    parser self = {.arena = arena,
                   .report = report,
                   .path = path,
                   .packages = {.heap = heap},
                   .tables = {.heap = heap},
                   .variables = {.heap = heap},
                   .unknown = {.heap = heap}};
    rc_text folder = rc_path_folder(rc_text_of(path));
    self.folder = folder.length ? copy(&self, folder) : ".";
    bool sound = self.folder && read_file(&self, files) && fill_options(&self, options) &&
                 choose_data(&self, origin) && choose_server(&self, origin);
    rc_buffer_free(&self.packages);
    rc_buffer_free(&self.tables);
    rc_buffer_free(&self.variables);
    rc_report_clear(&self.unknown);
    return sound;
}
