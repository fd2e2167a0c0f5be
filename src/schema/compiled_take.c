/* Takes typed members out of a compiled schema's JSON, and reports what is not as it should be. */
#include "schema/compiled_loader.h"

void rc_loader_fail(rc_loader *loader, const char *format, ...)
{
    if (loader->status != ROWCAST_OK)
        return;
    loader->status = ROWCAST_ERROR_SCHEMA;
    char reason[2 * RC_LONGEST_NAME + 200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    rc_report_error(loader->report, ROWCAST_CODE_SCHEMA, loader->place,
                    "the compiled schema is damaged%s%s: %s", loader->subject ? " in " : "",
                    loader->subject ? loader->subject->name : "", reason);
}

void *rc_loader_got(rc_loader *loader, void *block)
{
    if (!block)
        loader->status = ROWCAST_ERROR_MEMORY;
    return block;
}

void *rc_loader_objects(rc_loader *loader, size_t count, size_t size)
{
    if (!count || loader->status != ROWCAST_OK)
        return NULL;
    return rc_loader_got(loader, rc_arena_zeroed(loader->arena, count, size));
}

cJSON *rc_take(rc_loader *loader, cJSON *object, const char *member)
{
    if (loader->status != ROWCAST_OK || !cJSON_IsObject(object))
        return NULL;
    cJSON *node = cJSON_DetachItemFromObjectCaseSensitive(object, member);
    if (node)
        cJSON_AddItemToArray(&loader->taken, node);
    return node;
}

static const char *copy_text(rc_loader *loader, const cJSON *node, const char *member)
{
    const char *text = cJSON_GetStringValue(node);
    if (text)
        return rc_loader_got(loader, rc_arena_text(loader->arena, text, strlen(text)));
    rc_loader_fail(loader, "\"%s\" must hold text", member);
    return NULL;
}

const char *rc_take_text(rc_loader *loader, cJSON *object, const char *member)
{
    const cJSON *node = rc_take(loader, object, member);
    return node ? copy_text(loader, node, member) : NULL;
}

bool rc_take_truth(rc_loader *loader, cJSON *object, const char *member)
{
    const cJSON *node = rc_take(loader, object, member);
    if (node && !cJSON_IsBool(node))
        rc_loader_fail(loader, "\"%s\" must be true or false", member);
    return cJSON_IsTrue(node);
}

const char *rc_take_name(rc_loader *loader, cJSON *object, const char *member)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *name = rc_take_text(loader, object, member);
    size_t length = name ? strspn(name, allowed) : 0;
    if (length && length <= RC_LONGEST_NAME && !name[length] && !rc_is_digit(name[0]))
        return name;
    rc_loader_fail(loader, "\"%s\" must be a name", member);
    return "";
}

cJSON *rc_take_array(rc_loader *loader, cJSON *object, const char *member, size_t *count)
{
    cJSON *node = rc_take(loader, object, member);
    if (node && !cJSON_IsArray(node))
        rc_loader_fail(loader, "\"%s\" must be an array", member);
    *count = cJSON_IsArray(node) ? (size_t)cJSON_GetArraySize(node) : 0;
    return node && *count ? node->child : NULL;
}

const char *const *rc_take_texts(rc_loader *loader, cJSON *object, const char *member)
{
    size_t count;
    const cJSON *node = rc_take_array(loader, object, member, &count);
    const char **texts = node ? rc_loader_objects(loader, count + 1, sizeof *texts) : NULL;
    for (size_t i = 0; texts && node; node = node->next)
        texts[i++] = copy_text(loader, node, member);
    return texts;
}

void *rc_take_objects(rc_loader *loader, cJSON *object, const char *member, size_t size,
                      size_t *count, rc_object_fn *read)
{
    cJSON *item = rc_take_array(loader, object, member, count);
    char *objects = rc_loader_objects(loader, *count, size);
    for (size_t i = 0; objects && item; item = item->next) {
        read(loader, item, objects + size * i++);
        rc_loader_finish(loader, item);
    }
    *count = objects ? *count : 0;
    return objects;
}

size_t rc_take_word(rc_loader *loader, cJSON *object, const char *member, const char *const *words)
{
    const char *word = rc_take_text(loader, object, member);
    for (size_t i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i + 1;
    if (word)
        rc_loader_fail(loader, "\"%s\" cannot be %s", member, rc_quote(rc_text_of(word)).text);
    return 0;
}

uint32_t rc_loader_count(rc_loader *loader, const cJSON *node, uint32_t most)
{
    if (!node)
        return 0;
    double value = cJSON_IsNumber(node) ? node->valuedouble : -1;
    if (value >= 0 && value <= most && value <= (uint32_t)value)
        return (uint32_t)value;
    rc_loader_fail(loader, "\"%s\" must be a whole number, within the limit of %lu",
                   node->string ? node->string : "length", (unsigned long)most);
    return 0;
}

void rc_loader_finish(rc_loader *loader, const cJSON *object)
{
    if (!object || !cJSON_IsObject(object))
        rc_loader_fail(loader, "an object was expected");
    else if (object->child)
        rc_loader_fail(loader, "the member %s is unknown here, or given twice",
                       rc_quote(rc_text_of(object->child->string)).text);
}
