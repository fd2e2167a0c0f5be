/* Reads a manifest, in either spelling. No message quotes a value, which could be a password. */
#include "base/boolean.h"
#include "base/json.h"
#include "base/loose.h"
#include "base/path.h"
#include "untyped/origin.h"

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

static const char *const spellings[MEMBER_COUNT][2] = {
    [DATA] = {"data", "game_json_data_dir"},
    [PACKAGES] = {"packages", "packages"},
    [VARIABLES] = {"variables", "variables"},
    [VARIANT] = {"variant", "variant"},
    [TABLES] = {"mysql_tables", "game_data_mysql_tables"},
    [ENABLED] = {"mysql_enabled", "enable_game_data_mysql"},
    [SERVER] = {"mysql_server", "game_data_mysql_server"},
    [USERNAME] = {"mysql_username", "game_data_mysql_username"},
    [PASSWORD] = {"mysql_password", "game_data_mysql_password"},
    [DATABASE] = {"mysql_database", "game_data_mysql_database"},
    [CHARACTER_SET] = {"mysql_character_set", "game_data_mysql_character_set"},
    [PASSWORD_ENV] = {"mysql_password_env", "game_data_mysql_password_env"},
    [TLS] = {"mysql_tls", "game_data_mysql_tls"},
    [TLS_CA] = {"mysql_tls_ca", "game_data_mysql_tls_ca"},
    [TIMEOUT] = {"mysql_timeout", "game_data_mysql_timeout"},
};

typedef struct setting {
    rc_place place; /**< With a `line` of 0 if the member is not there. */
    const char *text;
    void *items; /**< Of a list: strings, or else variables. */
    size_t count;
} setting;

/** It goes on until its report has an error, or has run out of memory. */
typedef struct parser {
    rc_json json;
    rc_arena *arena;
    rowcast_report *report;
    rowcast_options *options;
    const char *path;
    const char *folder;
    setting settings[MEMBER_COUNT];
    rc_buffer items;        /**< Of the list that is being read. */
    bool shared;            /**< It has a ResourceManager, so other programs' settings too. */
    rowcast_report unknown; /**< Warnings that count only if it is not shared. */
} parser;

static bool is_sound(const parser *self)
{
    return self->report->status == ROWCAST_OK;
}

/** `text`, or "" if that is NULL for lack of memory. */
static const char *got(parser *self, const char *text)
{
    if (!text)
        rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
    return text ? text : "";
}

static const char *copy(parser *self, rc_text text)
{
    return got(self, rc_arena_text(self->arena, text.data, text.length));
}

static const char *beside(parser *self, const char *path)
{
    return got(self, rc_path_join(self->arena, self->folder, rc_text_of(path[0] ? path : ".")));
}

static rc_place place_of(const parser *self, rc_json_token token)
{
    return (rc_place){self->path, .line = token.position.line, .column = token.position.column};
}

static void refuse(parser *self, member which, rc_json_token token, const char *wanted)
{
    rc_place place = place_of(self, token);
    if (token.kind != RC_JSON_FAULT)
        rc_report_error(self->report, ROWCAST_CODE_VALUE, &place, "\"%s\" must be %s",
                        spellings[which][0], wanted);
}

static bool is_text(rc_json_token token)
{
    return token.kind == RC_JSON_STRING || token.kind == RC_JSON_NUMBER;
}

static void add_name(parser *self, const char *name)
{
    if (*name)
        rc_buffer_append(&self->items, (const void *)&name, sizeof name);
}

/** One string names a package, or any number of tables. */
static void read_entry(parser *self, member which, rc_json_token token)
{
    if (token.kind != RC_JSON_STRING)
        refuse(self, which, token, "a list of strings");
    else if (which == PACKAGES && token.text.length)
        add_name(self, beside(self, copy(self, token.text)));
    else
        while (token.text.length)
            add_name(self, copy(self, rc_text_trim(rc_text_take_until(&token.text, ','))));
}

static void read_variables(parser *self, rc_json_token token)
{
    if (token.kind != RC_JSON_OBJECT)
        refuse(self, VARIABLES, token, "an object of strings");
    for (rc_json_token name; is_sound(self) && rc_json_member(&self->json, &name);) {
        rc_json_token value = rc_json_value(&self->json);
        if (is_text(value))
            rc_buffer_append(&self->items,
                             &(rowcast_variable){copy(self, name.text), copy(self, value.text)},
                             sizeof(rowcast_variable));
        else
            refuse(self, VARIABLES, value, "an object of strings");
    }
    /* Of two variables with one name, the later counts. */
    rc_buffer_append(&self->items, self->options->variables,
                     self->options->variable_count * sizeof(rowcast_variable));
}

static void read_list(parser *self, member which, rc_json_token token)
{
    self->items.size = 0;
    if (which == VARIABLES)
        read_variables(self, token);
    else if (token.kind != RC_JSON_ARRAY)
        read_entry(self, which, token);
    else
        while (is_sound(self) && rc_json_element(&self->json))
            read_entry(self, which, rc_json_value(&self->json));
    setting *list = &self->settings[which];
    list->count =
        self->items.size / (which == VARIABLES ? sizeof(rowcast_variable) : sizeof(char *));
    list->items = self->items.failed ? NULL : rc_arena_zeroed(self->arena, self->items.size + 1, 1);
    if (list->items)
        memcpy(list->items, rc_buffer_text(&self->items), self->items.size);
    else
        rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
}

static void read_member(parser *self, member which, rc_place place, rc_json_token value)
{
    setting *own = &self->settings[which];
    bool is_switch = which == ENABLED || which == TLS;
    if (own->place.line)
        rc_report_error(self->report, ROWCAST_CODE_DUPLICATE, &place,
                        "\"%s\" is given twice; it is also on line %lu", spellings[which][0],
                        (unsigned long)own->place.line);
    else if (which == PACKAGES || which == TABLES || which == VARIABLES)
        read_list(self, which, value);
    else if (is_switch && (value.kind == RC_JSON_TRUE || value.kind == RC_JSON_FALSE))
        own->text = value.kind == RC_JSON_TRUE ? "true" : "false";
    else if (is_text(value))
        own->text = copy(self, value.text);
    else
        refuse(self, which, value, is_switch ? "true or false" : "a string");
    own->place = place;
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

static void read_members(parser *self)
{
    for (rc_json_token name; is_sound(self) && rc_json_member(&self->json, &name);) {
        rc_json_token value = rc_json_value(&self->json);
        if (value.kind == RC_JSON_OBJECT &&
            rc_names_match(name.text, rc_text_of("ResourceManager"))) {
            self->shared = true;
            read_members(self);
            continue;
        }
        member which = find_member(self, name);
        if (which == MEMBER_COUNT || value.kind == RC_JSON_NULL)
            rc_json_skip(&self->json, value);
        else
            read_member(self, which, place_of(self, name), value);
    }
}

static void read_text(parser *self, rc_input *input)
{
    rc_json_open(&self->json, input, self->arena);
    bool is_object = rc_json_value(&self->json).kind == RC_JSON_OBJECT;
    if (is_object)
        read_members(self);
    if (is_object && is_sound(self))
        rc_json_finish(&self->json);
    if (!rc_json_report(&self->json, self->report, &input->place) || !is_sound(self))
        return;
    bool any = false;
    for (member which = DATA; which < MEMBER_COUNT; which++)
        any |= self->settings[which].place.line != 0;
    if (!any && (!is_object || self->unknown.count))
        rc_report_error(self->report, ROWCAST_CODE_LAYOUT, &input->place,
                        "a .json data path must be a manifest, an object with members such "
                        "as \"data\"; to load a table's file, give its folder");
    else if (!self->shared)
        rc_report_merge(self->report, &self->unknown);
}

/* What the members mean -------------------------------------------------------------------- */

static void fill_options(const setting *settings, rowcast_options *options)
{
    if (!options->variant && settings[VARIANT].text && settings[VARIANT].text[0])
        options->variant = settings[VARIANT].text;
    if (!options->package_count) {
        options->packages = (const char *const *)settings[PACKAGES].items;
        options->package_count = settings[PACKAGES].count;
    }
    if (settings[VARIABLES].count) {
        options->variables = settings[VARIABLES].items;
        options->variable_count = settings[VARIABLES].count;
    }
}

static bool fill_server(parser *self, rc_server *server)
{
    const setting *settings = self->settings;
    const rc_place *place = &settings[SERVER].place;
    if (!rc_server_locate(server, rc_text_of(settings[SERVER].text), self->arena, self->report,
                          place))
        return false;
    server->user = settings[USERNAME].text;
    server->password = settings[PASSWORD].text;
    server->database = settings[DATABASE].text;
    for (member which = CHARACTER_SET; which < MEMBER_COUNT; which++) {
        rc_text name = rc_text_after(rc_text_of(spellings[which][0]), strlen("mysql_"));
        if (settings[which].text && !rc_server_set(server, name, settings[which].text, self->report,
                                                   &settings[which].place))
            return false;
    }
    server->socket = server->socket ? beside(self, server->socket) : NULL;
    server->tls_ca = server->tls_ca ? beside(self, server->tls_ca) : NULL;
    return rc_server_finish(server, self->arena, self->report, place);
}

/** Whoever wrote a server's settings, and named none, does not expect to read files. */
static void warn_of_no_server(parser *self)
{
    for (member which = ENABLED; which < MEMBER_COUNT; which++) {
        const setting *own = &self->settings[which];
        if (!own->text || !own->text[0])
            continue;
        rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_MISSING, .place = own->place};
        rc_report_add(self->report, &fault, "\"%s\" does nothing without \"mysql_server\"",
                      spellings[which][0]);
        return;
    }
}

static bool choose_server(parser *self, rc_origin *origin)
{
    const setting *settings = self->settings;
    const setting *tables = &settings[TABLES];
    bool enabled = true;
    if (settings[ENABLED].text && !rc_read_boolean(rc_text_of(settings[ENABLED].text), &enabled))
        return rc_report_error(self->report, ROWCAST_CODE_VALUE, &settings[ENABLED].place,
                               "\"mysql_enabled\" must be true or false");
    if (!enabled || (tables->place.line && !tables->count))
        return true;
    if (!settings[SERVER].text && tables->count)
        return rc_report_error(self->report, ROWCAST_CODE_MISSING, &tables->place,
                               "\"mysql_tables\" needs \"mysql_server\"");
    if (!settings[SERVER].text) {
        warn_of_no_server(self);
        return true;
    }
    if (!tables->count && settings[DATA].text) {
        rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_MISSING, .place = settings[SERVER].place};
        rc_report_add(self->report, &fault,
                      "no table comes from this server: list some in \"mysql_tables\", or leave "
                      "out \"data\" to take them all");
        return true;
    }
    if (rc_is_address(origin->path))
        return rc_report_error(self->report, ROWCAST_CODE_AMBIGUOUS, &settings[DATA].place,
                               "\"data\" and \"mysql_server\" each name a server; keep one");
    rc_server *server = RC_NEW(self->arena, rc_server, 1);
    origin->path = tables->count ? origin->path : NULL;
    origin->server = server;
    origin->server_tables = (const char *const *)tables->items;
    origin->server_table_count = tables->count;
    origin->server_tables_place = tables->place;
    return server ? fill_server(self, server) : rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
}

bool rc_manifest_read(rc_origin *origin, rowcast_options *options, rc_files *files, rc_arena *arena,
                      rowcast_report *report)
{
    rc_file file;
    if (!rc_source_open(files, origin->path, &file, report, NULL))
        return false;
    parser self = {.arena = arena,
                   .report = report,
                   .options = options,
                   .path = origin->path,
                   .folder = origin->folder,
                   .items.heap = report->heap,
                   .unknown.heap = report->heap};
    rc_input input;
    if (rc_input_open(&input, &file, NULL, NULL, report, &(rc_place){.file = self.path}))
        read_text(&self, &input);
    rc_input_close(&input);
    rc_file_close(&file);
    rc_buffer_free(&self.items);
    rc_report_clear(&self.unknown);
    if (!is_sound(&self))
        return false;
    fill_options(self.settings, options);
    const char *data = self.settings[DATA].text;
    origin->path = !data ? self.folder : rc_is_address(data) ? data : beside(&self, data);
    return choose_server(&self, origin) && is_sound(&self);
}
