/* The types of XML attributes and elements: structs, repeated and wrapped lists, and maps. */
#include "base/loose.h"
#include "infer/sketch.h"

static void add_fields(rc_typing *typing, rc_sketch *owner, rc_data nodes, rc_texts elsewhere);

static bool is_attribute(const rc_member *member)
{
    return member->data.items[0]->kind == RC_DATUM_ATTRIBUTE;
}

/** The type of nodes that are not empty, each taken as one struct or scalar. */
static rc_sketch_type *type_of_each(rc_typing *typing, rc_sketch_field *field, rc_text words,
                                    rc_data nodes)
{
    if (!rc_data_have_parts(nodes))
        return rc_type_of_scalars(typing, field, nodes);
    rc_sketch_type *type = rc_type_declare(typing->store, ROWCAST_STRUCT, words);
    add_fields(typing, type->sketch, nodes, (rc_texts){0});
    return type;
}

static rc_sketch_type *map_of(rc_store *store, rc_sketch_type *values)
{
    rc_sketch_type *map = rc_type_new(store, ROWCAST_MAP, values);
    map->key = ROWCAST_STRING;
    return map;
}

/** Elements such as `<stat key="hp" value="5"/>`, whose keys differ within each of `parents`. */
static rc_sketch_type *map_of_entries(rc_typing *typing, rc_sketch_field *field, rc_data parents,
                                      rc_data entries)
{
    rc_store *store = typing->store;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i]->span != 3 || entries.items[i]->cell.length)
            return NULL;
    rc_members members = rc_gather(store, entries);
    if (members.count != 2)
        return NULL;
    const rc_member *key = &members.items[0];
    const rc_member *value = &members.items[1];
    if (!rc_word_is_in(key->name, "key name") || !rc_text_is(value->name, "value") ||
        key->owners < entries.count || value->owners < entries.count ||
        rc_count_kind(key->data, RC_DATUM_ATTRIBUTE) < entries.count)
        return NULL;
    rc_dict owners = {0}; /* For each key: the last parent that had it, from 1. */
    for (size_t i = 0, parent = 0; i < entries.count; i++) {
        size_t *owner = RC_FILED(store, &owners, rc_datum_text(key->data.items[i]), size_t);
        parent = rc_data_holder(parents, parent, entries.items[i]);
        if (*owner == parent + 1)
            return NULL;
        *owner = parent + 1;
    }
    field->extra =
        rc_store_printf(store, "@entries(\"%.*s\", \"value\")", RC_TEXT_ARGS(key->name)).data;
    rc_sketch_field trial = {.words = value->name, .extra = field->extra};
    return map_of(store, rc_type_of_scalars(typing, &trial, value->data));
}

/* Wrappers --------------------------------------------------------------------------------- */

static char suffix_of(rc_text name)
{
    bool has_one = name.length > 2 && name.data[name.length - 2] == '_' &&
                   strchr("isflkm", name.data[name.length - 1]);
    return (char)(has_one ? name.data[name.length - 1] : '\0');
}

/** Whether `name` could be read as the field for one of the members, or as a path into it. */
static bool may_lead_to(rc_members members, rc_text name)
{
    for (size_t i = 0; i < members.count; i++) {
        rc_text whole = members.items[i].name;
        rc_text stem = rc_text_take_until(&whole, '@');
        rc_text bare = {stem.data, stem.length - (suffix_of(stem) ? 2 : 0)};
        for (rc_text start = name; start.length; start.length--)
            if ((rc_names_match(start, stem) || rc_names_match(start, bare)) &&
                (start.length == name.length ||
                 !rc_is_letter((unsigned char)name.data[start.length]) ||
                 rc_data_have_parts(members.items[i].data)))
                return true;
    }
    return false;
}

/** Whether a child that never repeats is yet an element of a list, so that its name is no loss. */
static bool is_lone_element(rc_store *store, rc_text wrapper, rc_text child)
{
    return rc_is_plural(wrapper) &&
           (rc_text_find(rc_singular(store, wrapper), rc_last_word(child)) ||
            rc_word_is_in(child, "li item entry element child value string int"));
}

/** Elements that only wrap a list, or whose children's names are the keys of a map; or NULL. */
static rc_sketch_type *type_of_wrappers(rc_typing *typing, rc_sketch_field *field, rc_data nodes)
{
    rc_store *store = typing->store;
    /* An element's attributes come before its children. */
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->cell.length || nodes.items[i][1].kind == RC_DATUM_ATTRIBUTE)
            return NULL;
    rc_members members = rc_gather(store, nodes);
    if (members.count > RC_MOST_NAMES) {
        for (size_t i = 0; i < members.count; i++)
            if (members.items[i].repeats)
                return NULL;
        rc_data values = rc_data_filled(store, rc_data_children(store, nodes));
        return map_of(store, type_of_each(typing, field, field->words, values));
    }
    const rc_member *only = members.items;
    rc_text words = rc_words_of(store, only->name);
    if (members.count > 1 || !only->owners || memchr(only->name.data, '@', only->name.length) ||
        !(only->repeats || is_lone_element(store, field->words, words)))
        return NULL;
    rc_data elements = rc_data_filled(store, only->data);
    /* A child that is named like a field of the elements would make the wrapper one of them. */
    if (may_lead_to(rc_gather(store, elements), only->name))
        return NULL;
    rc_sketch_type *map = map_of_entries(typing, field, nodes, elements);
    return map ? map
               : rc_type_new(store, ROWCAST_LIST, type_of_each(typing, field, words, elements));
}

/* Fields ----------------------------------------------------------------------------------- */

static rc_sketch_type *type_of_repeated(rc_typing *typing, rc_sketch_field *field, rc_data parents,
                                        rc_data nodes)
{
    rc_sketch_type *map = map_of_entries(typing, field, parents, nodes);
    if (map)
        return map;
    rc_sketch_type *element = type_of_each(typing, field, field->words, nodes);
    /* An element that stands alone would be read as packed text. */
    for (size_t i = 0; i < nodes.count && element->kind != ROWCAST_STRUCT; i++)
        if (strpbrk(rc_data_at(nodes, i)->cell.text, ",[{"))
            field->separators = "";
    return rc_type_new(typing->store, ROWCAST_LIST, element);
}

static rc_sketch_type *type_of_leaves(rc_typing *typing, rc_sketch_field *field,
                                      const rc_member *member, rc_data nodes, char suffix)
{
    if (suffix == 's') {
        rc_sketch_type *type = rc_type_new(typing->store, ROWCAST_STRING, NULL);
        type->values = nodes;
        return type;
    }
    if (!nodes.count && !suffix && !rc_count_kind(member->data, RC_DATUM_ATTRIBUTE)) {
        field->extra = "@present";
        return rc_type_new(typing->store, ROWCAST_BOOL, NULL);
    }
    rc_sketch_type *type = rc_type_of_texts(typing, field, nodes);
    if (type->kind == ROWCAST_BOOL && nodes.count < member->data.count) {
        field->extra = "@none(\"\")";
        field->note = "An empty one is read as absent. With @present it would be true.";
    }
    return type;
}

static void add_field(rc_typing *typing, rc_sketch *owner, rc_data parents, const rc_member *member,
                      char suffix)
{
    rc_store *store = typing->store;
    if (member->repeats && is_attribute(member)) {
        rc_leave_out(store, typing->table, member->name,
                     "one element has two attributes of that name");
        return;
    }
    rc_text name = {member->name.data, member->name.length - (suffix ? 2 : 0)};
    /* Beside children of its name, an attribute is `@name`. */
    if (member->has_twin && is_attribute(member))
        name = rc_store_printf(store, "@%.*s", RC_TEXT_ARGS(member->name));
    rc_sketch_field *field = rc_field_add(store, owner, name);
    if (rc_text_is(name, "xsi:type"))
        field->words = rc_text_of("type");
    rc_data nodes =
        member->owners == member->data.count ? member->data : rc_data_filled(store, member->data);
    if (member->repeats)
        field->type = type_of_repeated(typing, field, parents, nodes);
    else if (!rc_data_have_parts(nodes))
        field->type = type_of_leaves(typing, field, member, nodes, suffix);
    else if (!(field->type = type_of_wrappers(typing, field, nodes)))
        field->type = type_of_each(typing, field, field->words, nodes);
    bool is_flag = field->type->kind == ROWCAST_BOOL && !nodes.count;
    if (member->owners < parents.count && !is_flag)
        rc_field_may_lack(field);
}

/** For each member, the letter of a suffix such as `_i` that only tells its type, or 0. */
static char *find_suffixes(rc_store *store, rc_members members)
{
    char *suffixes = RC_MAKE(store, char, members.count + 1);
    rc_dict stems = {0};
    size_t count = 0;
    bool has_number = false;
    for (size_t i = 0; i < members.count; i++) {
        rc_text name = members.items[i].name;
        suffixes[i] = suffix_of(name);
        count += suffixes[i] != '\0';
        has_number |= suffixes[i] == 'i' || suffixes[i] == 'f';
        name.length -= suffixes[i] ? 2 : 0;
        char **same = RC_FILED(store, &stems, rc_store_fold(store, name), char *);
        if (*same)
            suffixes[i] = **same = '\0';
        *same = &suffixes[i];
    }
    /* By themselves, `arm_l` and `time_s` are more likely a side and a unit. */
    return has_number && count >= 2 ? suffixes : memset(suffixes, 0, members.count);
}

static void add_text_field(rc_typing *typing, rc_sketch *owner, rc_data nodes)
{
    rc_data texts = {0};
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->cell.length)
            *RC_PUSH(typing->store, texts) = nodes.items[i];
    if (!texts.count)
        return;
    rc_sketch_field *field = rc_field_add_first(typing->store, owner, "value", NULL);
    field->is_value = true;
    field->type = rc_type_of_scalars(typing, field, texts);
    if (!field->note && rc_count_kind(rc_data_children(typing->store, texts), RC_DATUM_ELEMENT))
        field->note =
            "The text around the child elements, joined. Their places in it are not kept.";
    if (texts.count < nodes.count)
        rc_field_may_lack(field);
}

static void add_fields(rc_typing *typing, rc_sketch *owner, rc_data nodes, rc_texts elsewhere)
{
    rc_store *store = typing->store;
    rc_members members = rc_gather(store, nodes);
    const char *suffixes = find_suffixes(store, members);
    rc_dict bases = {0};
    for (size_t i = 0; i < members.count; i++) {
        rc_text language = members.items[i].name;
        rc_text base = rc_text_take_until(&language, '@');
        if (rc_texts_have(elsewhere, base))
            continue;
        add_field(typing, owner, nodes, &members.items[i], suffixes[i]);
        /* An element with an xml:lang is only looked at if its plain name has a field too. */
        if (language.length && !rc_has_member(members, base) && rc_store_add(store, &bases, base)) {
            rc_sketch_field *plain = rc_field_add(store, owner, base);
            plain->type = rc_type_of_scalars(typing, plain, (rc_data){0});
            rc_field_may_lack(plain);
        }
    }
    add_text_field(typing, owner, nodes);
}

void rc_type_xml_records(rc_typing *typing, const rc_finding *first)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    add_fields(typing, table, table->records, first->elsewhere);
    if (first->is_named) {
        rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, table->records));
        rc_field_add_first(store, table, "element", names)->extra = "@from(name)";
    }
}
