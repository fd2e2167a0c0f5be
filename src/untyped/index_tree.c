/* Reads the files of the index tree, replaces their variables, and merges them. */
#include "untyped/index_tree.h"

#include "base/dict.h"
#include "base/inside.h"
#include "base/json_tree.h"
#include "base/loose.h"
#include "base/path.h"
#include "base/utf8.h"

#define OWN_FOLDER "curpath"

/** A node that objects alone lead to, and the file that put it there. */
typedef struct slot {
    cJSON *node;
    const char *file;
    rc_dict members; /**< Of slots. */
} slot;

typedef struct merger {
    const rowcast_options *options;
    rc_files *files;
    rowcast_report *report;
    rc_arena arena;
    slot root;
    rc_place place; /**< The file in hand. */
    rc_buffer path; /**< Of the node in hand, for messages. */
    rc_buffer text;
    uint64_t bytes; /**< Read for this folder, which may list a file any number of times. */
} merger;

static bool got(merger *self, const void *pointer)
{
    return pointer || rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
}

/** Returns the size to cut `path` back to. */
static size_t enter(merger *self, const char *name, size_t position)
{
    size_t size = self->path.size;
    rc_buffer_puts(&self->path, size ? "/" : "");
    if (name)
        rc_buffer_puts(&self->path, name);
    else
        rc_buffer_printf(&self->path, "%zu", position);
    return size;
}

static rc_phrase here(merger *self)
{
    return rc_quote(rc_text_of(rc_buffer_text(&self->path)));
}

/* Variables -------------------------------------------------------------------------------- */

static const char *host_variable(const merger *self, rc_text name)
{
    for (size_t i = self->options->variable_count; i-- > 0;) {
        const rowcast_variable *variable = &self->options->variables[i];
        if (rc_text_is(name, variable->name))
            return variable->value;
    }
    return NULL;
}

static bool append_variable(merger *self, rc_text name)
{
    const char *given = host_variable(self, name);
    rc_text value = rc_text_of(given ? given : "");
    if (rc_text_is(name, OWN_FOLDER)) {
        value = rc_path_folder(rc_text_of(self->place.file));
        value = value.length ? value : rc_text_of(".");
    } else if (!given) {
        rc_suggestion suggestion = {.wrong = name};
        rc_suggestion_offer(&suggestion, OWN_FOLDER);
        for (size_t i = 0; i < self->options->variable_count; i++)
            rc_suggestion_offer(&suggestion, self->options->variables[i].name);
        return rc_report_error(self->report, ROWCAST_CODE_NAME, &self->place,
                               "%s uses the unknown variable %s%s", here(self).text,
                               rc_quote(name).text, rc_suggestion_phrase(&suggestion).text);
    }
    if (rc_utf8_valid_prefix(value) != value.length)
        return rc_report_error(self->report, ROWCAST_CODE_ENCODING, &self->place,
                               "%s uses the variable %s, whose value is not UTF-8", here(self).text,
                               rc_quote(name).text);
    if (self->text.size + value.length > RC_MAX_VALUE)
        return rc_report_error(self->report, ROWCAST_CODE_LIMIT, &self->place,
                               "%s grows past the limit of 16 MiB for one value", here(self).text);
    rc_buffer_append(&self->text, value.data, value.length);
    return true;
}

/** Replaces the variables in one of cJSON's strings. What they hold is not looked at again. */
static bool expand(merger *self, char **string)
{
    const char *rest = *string;
    const char *open = rest ? strstr(rest, "$(") : NULL;
    if (!open)
        return true;
    for (self->text.size = 0; open; open = strstr(rest, "$(")) {
        const char *close = strchr(open, ')');
        if (!close)
            return rc_report_error(self->report, ROWCAST_CODE_SYNTAX, &self->place,
                                   "%s has a \"$(\" with no \")\"", here(self).text);
        rc_buffer_append(&self->text, rest, (size_t)(open - rest));
        if (!append_variable(self, (rc_text){open + 2, (size_t)(close - open) - 2}))
            return false;
        rest = close + 1;
    }
    bool whole = rc_buffer_append(&self->text, rest, strlen(rest) + 1) && !self->text.failed;
    char *copy = whole ? cJSON_malloc(self->text.size) : NULL;
    if (!copy)
        return rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
    memcpy(copy, self->text.data, self->text.size);
    cJSON_free(*string);
    *string = copy;
    return true;
}

static bool expand_below(merger *self, cJSON *parent)
{
    bool sound = true;
    size_t position = 0;
    for (cJSON *child = parent->child; child; child = child->next) {
        size_t size = enter(self, child->string, position++);
        sound &= expand(self, &child->string);
        sound &=
            cJSON_IsString(child) ? expand(self, &child->valuestring) : expand_below(self, child);
        self->path.size = size;
    }
    return sound;
}

/* Merging ---------------------------------------------------------------------------------- */

static void merge_members(merger *self, slot *into, cJSON *object);

static cJSON *take_first(cJSON *parent)
{
    return cJSON_DetachItemViaPointer(parent, parent->child);
}

/** Gives `into` a node that is already in the tree, and the node's members slots of their own. */
static void occupy(merger *self, slot *into, cJSON *node)
{
    *into = (slot){node, self->place.file, {0}};
    if (!cJSON_IsObject(node))
        return;
    cJSON members = {.type = cJSON_Object, .child = node->child};
    node->child = NULL;
    merge_members(self, into, &members);
    cJSON_Delete(members.child);
}

/** Takes over `member`, whose place in `parent` is `own`. */
static void merge_member(merger *self, cJSON *parent, slot *own, cJSON *member)
{
    if (!own->node) {
        cJSON_AddItemToArray(parent, member);
        occupy(self, own, member);
    } else if (cJSON_IsObject(own->node) && cJSON_IsObject(member)) {
        merge_members(self, own, member);
        cJSON_Delete(member);
    } else if (cJSON_IsArray(own->node) && cJSON_IsArray(member)) {
        while (member->child)
            cJSON_AddItemToArray(own->node, take_first(member));
        cJSON_Delete(member);
    } else {
        rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_DUPLICATE, .place = self->place};
        rc_report_add(self->report, &fault, "%s replaces the value from %s", here(self).text,
                      own->file);
        cJSON_ReplaceItemViaPointer(parent, own->node, member);
        occupy(self, own, member);
    }
}

/** Moves the members out of `object`, unless memory runs out. */
static void merge_members(merger *self, slot *into, cJSON *object)
{
    while (object->child) {
        const char *name = object->child->string;
        rc_dict_entry *entry = rc_dict_put(&into->members, &self->arena, rc_text_of(name));
        if (entry && !entry->value)
            entry->value = RC_NEW(&self->arena, slot, 1);
        if (!entry || !entry->value) {
            rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
            return;
        }
        size_t size = enter(self, name, 0);
        merge_member(self, into->node, entry->value, take_first(object));
        self->path.size = size;
    }
}

/* Files ------------------------------------------------------------------------------------ */

/** Makes `path` the file in hand, unless it cannot be opened, and gives the object in it. */
static cJSON *read_object(merger *self, const char *path)
{
    rc_file file;
    if (!rc_source_open(self->files, path, &file, self->report, &self->place))
        return NULL;
    self->place.file = path;
    self->place.rank++;
    self->bytes += file.size;
    rc_arena scratch = {.heap = self->report->heap};
    rc_input input;
    cJSON *object = NULL;
    if (rc_input_open(&input, &file, NULL, NULL, self->report, &self->place)) {
        rc_json json;
        rc_json_open(&json, &input, &scratch);
        object = rc_json_tree(&json, &self->place, self->report);
    }
    rc_input_close(&input);
    rc_file_close(&file);
    rc_arena_free(&scratch);
    if (!object || cJSON_IsObject(object))
        return object;
    cJSON_Delete(object);
    rc_report_error(self->report, ROWCAST_CODE_LAYOUT, &self->place,
                    "a file of the index tree must hold an object");
    return NULL;
}

/** A file that cannot be opened is there, and reading it will say why. */
static bool is_missing(merger *self, const char *path)
{
    rowcast_status status = rc_file_find(self->files, path);
    if (status >= ROWCAST_ERROR_MEMORY)
        rc_report_fail(self->report, status);
    return status == ROWCAST_ERROR_NOT_FOUND || status >= ROWCAST_ERROR_MEMORY;
}

/** The file that an entry of `indexes.json` names, or NULL after a fault. */
static const char *locate(merger *self, cJSON *entry, const char *folder, bool guarded)
{
    if (!cJSON_IsString(entry)) {
        rc_report_error(self->report, ROWCAST_CODE_VALUE, &self->place,
                        "%s must be the path of a JSON file", here(self).text);
        return NULL;
    }
    rc_text start = rc_text_of(entry->valuestring);
    rc_text lead = rc_text_skip(&start, "$(") ? rc_text_take_until(&start, ')') : rc_text_of("");
    bool placed = rc_text_is(lead, OWN_FOLDER);
    const char *host_folder = lead.length && !placed ? host_variable(self, lead) : NULL;
    if (!expand(self, &entry->valuestring))
        return NULL;
    rc_text written = rc_text_of(entry->valuestring);
    const char *as_written = rc_path_join(&self->arena, "", written);
    const char *path = placed ? as_written : rc_path_join(&self->arena, folder, written);
    if (!got(self, as_written) || !got(self, path))
        return NULL;

    bool allowed = !guarded || rc_path_is_inside(self->files, folder, path);
    /* A leading variable may be a folder of the host's, or just part of a name, such as "de". */
    if (host_folder && host_folder[0] && (!allowed || is_missing(self, path)) &&
        (!guarded || rc_path_is_inside(self->files, host_folder, as_written)))
        return as_written;
    if (!allowed)
        rc_report_error(self->report, ROWCAST_CODE_SOURCE, &self->place,
                        "%s names %s, which is outside the package", here(self).text,
                        rc_quote(written).text);
    return allowed ? path : NULL;
}

/** Starts the tree, or takes up a snapshot's, once there is something to merge into it. */
static bool prepare_root(merger *self)
{
    if (self->root.file)
        return true;
    cJSON *root = self->root.node ? self->root.node : cJSON_CreateObject();
    self->place.file = "the snapshot";
    if (root)
        occupy(self, &self->root, root);
    return got(self, root);
}

static void merge_folder(merger *self, const char *folder, bool guarded)
{
    const char *list_path = rc_path_join(&self->arena, folder, rc_text_of(RC_INDEX_FILE));
    if (!got(self, list_path))
        return;
    rc_place place = {.file = list_path, .rank = self->place.rank};
    if (guarded && !rc_path_is_inside(self->files, folder, list_path)) {
        rc_report_error(self->report, ROWCAST_CODE_SOURCE, &place,
                        "the file leads outside the package");
        return;
    }
    if (is_missing(self, list_path) || !prepare_root(self))
        return;
    self->place = place;
    self->bytes = 0;
    cJSON *list = read_object(self, list_path);
    for (cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
        if (self->bytes > RC_MAX_SOURCE) {
            rc_report_error(self->report, ROWCAST_CODE_LIMIT, &place, RC_TOO_LARGE);
            break;
        }
        enter(self, entry->string, 0);
        const char *path =
            strcmp(entry->string, "$schema") != 0 ? locate(self, entry, folder, guarded) : NULL;
        self->path.size = 0;
        cJSON *object = path ? read_object(self, path) : NULL;
        if (object && expand_below(self, object))
            merge_members(self, &self->root, object);
        cJSON_Delete(object);
        self->place.file = list_path;
        self->place.rank++;
    }
    cJSON_Delete(list);
}

/** Most packages have none, which their listings show. The file system may ignore case. */
static bool may_have_index(const rc_listing *listing)
{
    for (size_t i = 0; listing && i < listing->entries.count; i++)
        if (rc_text_is_caseless(rc_text_of(listing->entries.items[i].name), RC_INDEX_FILE))
            return true;
    return !listing;
}

void rc_index_tree_merge(cJSON **tree, const char *folder, const rowcast_options *options,
                         const rc_listings *listings, rowcast_report *report)
{
    rc_heap *heap = report->heap;
    /* The rank puts these faults after those of the tables. */
    merger self = {options,
                   listings->files,
                   report,
                   .arena = {.heap = heap},
                   .place = {.rank = UINT64_MAX / 2},
                   .path = {.heap = heap},
                   .text = {.heap = heap}};
    self.root.node = *tree;
    if (folder)
        merge_folder(&self, folder, false);
    for (size_t i = 0; i < options->package_count; i++)
        if (may_have_index(rc_listing_known(listings, options->packages[i])))
            merge_folder(&self, options->packages[i], true);
    *tree = self.root.node;
    if (self.path.failed)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&self.text);
    rc_buffer_free(&self.path);
    rc_arena_free(&self.arena);
}
