/* The types of XML attributes and elements: structs, repeated and wrapped lists, and maps. */
#include "infer/infer.h"

/** More names than this are the keys of a map. */
#define MOST_NAMES 1024

static void add_fields(rc_typing *typing, rc_sketch *owner, rc_data nodes, rc_texts elsewhere);

/** What some elements have, between them. */
typedef struct content {
    bool has_attributes;
    bool has_elements;
    bool has_text;
} content;

static content content_of(rc_data nodes)
{
    content found = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        found.has_text |= nodes.items[i]->cell.length > 0;
        for (const rc_datum *parent = nodes.items[i], *child = parent;
             (child = rc_next_child(parent, child));) {
            found.has_attributes |= child->kind == RC_DATUM_ATTRIBUTE;
            found.has_elements |= child->kind == RC_DATUM_ELEMENT;
        }
    }
    return found;
}

static bool have_parts(rc_data nodes)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->span > 1)
            return true;
    return false;
}

/** The type of nodes that are not empty, each taken as one struct or scalar. */
static rc_sketch_type *type_of_each(rc_typing *typing, rc_sketch_field *field, rc_text title,
                                    rc_data nodes)
{
    if (!have_parts(nodes))
        return rc_type_of_scalars(typing, field, nodes);
    rc_sketch_type *type = rc_type_declare(typing->store, ROWCAST_STRUCT, title);
    add_fields(typing, type->sketch, nodes, (rc_texts){0});
    return type;
}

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
                 have_parts(members.items[i].data)))
                return true;
    }
    return false;
}

/** Whether a child that never repeats is yet an element of a list, so that its name is no loss. */
static bool is_lone_element(rc_store *store, rc_text wrapper, const rc_member *child)
{
    rc_text words = rc_words_of(store, child->name);
    rc_text list = rc_singular(store, rc_words_of(store, wrapper));
    return rc_is_plural(store, wrapper) &&
           (rc_text_find(list, rc_last_word(words)) ||
            rc_word_is_in(words, "li item entry element child value string int"));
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
    const rc_member *key = &members.items[0];
    const rc_member *value = &members.items[1];
    if (members.count != 2 || !rc_word_is_in(key->name, "key name") ||
        !rc_text_is(value->name, "value") || key->owners < entries.count ||
        value->owners < entries.count ||
        rc_data_count(key->data, RC_DATUM_ATTRIBUTE) < entries.count || have_parts(value->data))
        return NULL;
    rc_dict owners = {0};
    const rc_datum **parent = parents.items;
    for (size_t i = 0; i < entries.count; i++) {
        while (!rc_datum_holds(*parent, entries.items[i]))
            parent++;
        rc_dict_entry *entry = rc_store_entry(store, &owners, rc_datum_text(key->data.items[i]));
        if (entry->value == parent)
            return NULL;
        entry->value = parent;
    }
    field->extra = rc_store_printf(store, "@entries(\"%.*s\", \"value\")", RC_TEXT_ARGS(key->name));
    rc_sketch_field trial = {.spelling = value->name, .extra = ""};
    rc_sketch_type *map =
        rc_type_new(store, ROWCAST_MAP, rc_type_of_scalars(typing, &trial, value->data));
    map->key = ROWCAST_STRING;
    return map;
}

/** Elements that only wrap a list, or whose children's names are the keys of a map. */
static rc_sketch_type *type_of_wrappers(rc_typing *typing, rc_sketch_field *field, rc_data nodes)
{
    rc_store *store = typing->store;
    content inside = content_of(nodes);
    if (inside.has_attributes || inside.has_text)
        return NULL;
    rc_members members = rc_gather(store, nodes);
    const rc_member *only = members.items;
    if (members.count > MOST_NAMES) {
        for (size_t i = 0; i < members.count; i++)
            if (members.items[i].repeats)
                return NULL;
        rc_data values = rc_data_filled(store, rc_data_children(store, nodes));
        rc_sketch_type *map =
            rc_type_new(store, ROWCAST_MAP, type_of_each(typing, field, field->spelling, values));
        map->key = ROWCAST_STRING;
        return map;
    }
    if (members.count != 1 || !only->owners ||
        !(only->repeats || is_lone_element(store, field->spelling, only)))
        return NULL;
    rc_data elements = rc_data_filled(store, only->data);
    /* A child that is named like a field of the elements would make the wrapper one of them. */
    if (may_lead_to(rc_gather(store, elements), only->name))
        return NULL;
    rc_sketch_type *map = map_of_entries(typing, field, nodes, elements);
    return map ? map
               : rc_type_new(store, ROWCAST_LIST,
                             type_of_each(typing, field, only->name, elements));
}

static rc_sketch_type *type_of_repeated(rc_typing *typing, rc_sketch_field *field, rc_data parents,
                                        rc_data nodes)
{
    rc_sketch_type *map = nodes.count ? map_of_entries(typing, field, parents, nodes) : NULL;
    if (map)
        return map;
    rc_sketch_type *element = type_of_each(typing, field, field->spelling, nodes);
    /* An element that stands alone would be read as packed text. */
    for (size_t i = 0; i < nodes.count && element->kind != ROWCAST_STRUCT; i++)
        if (strpbrk(nodes.items[i]->cell.text, ",[{"))
            field->separators[0] = "";
    return rc_type_new(typing->store, ROWCAST_LIST, element);
}

static rc_sketch_type *type_of_leaves(rc_typing *typing, rc_sketch_field *field,
                                      const rc_member *member, rc_data nodes, char suffix)
{
    rc_store *store = typing->store;
    if (suffix == 's') {
        rc_sketch_type *type = rc_type_new(store, ROWCAST_STRING, NULL);
        type->values = nodes;
        return type;
    }
    if (!nodes.count && !suffix && !rc_data_count(member->data, RC_DATUM_ATTRIBUTE)) {
        field->extra = "@present";
        return rc_type_new(store, ROWCAST_BOOL, NULL);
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
    rc_sketch_field *field = rc_field_add(typing->store, owner, member->name);
    rc_data nodes = member->owners == member->data.count
                        ? member->data
                        : rc_data_filled(typing->store, member->data);
    if (member->repeats && rc_data_count(member->data, RC_DATUM_ATTRIBUTE)) {
        rc_field_leave_out(typing, owner, "one element has two attributes of that name");
        return;
    }
    if (member->repeats)
        field->type = type_of_repeated(typing, field, parents, nodes);
    else if (!have_parts(nodes))
        field->type = type_of_leaves(typing, field, member, nodes, suffix);
    else
        field->type = type_of_wrappers(typing, field, nodes);
    if (!field->type)
        field->type = type_of_each(typing, field, field->spelling, nodes);
    if (suffix)
        field->spelling.length -= 2;
    bool is_flag = field->type->kind == ROWCAST_BOOL && !nodes.count;
    if (member->owners < parents.count && !is_flag)
        rc_field_may_lack(field);
}

/** Those of a member's nodes that are spelled like `attribute`, or with NULL its elements. */
static rc_member part_of(rc_store *store, rc_data parents, const rc_member *member,
                         const rc_datum *attribute)
{
    rc_member part = {.name = member->name};
    const rc_datum **parent = parents.items;
    const rc_datum **had = NULL;
    const rc_datum **filled = NULL;
    for (size_t i = 0; i < member->data.count; i++) {
        const rc_datum *node = member->data.items[i];
        if (attribute ? node->kind != RC_DATUM_ATTRIBUTE || node->name != attribute->name
                      : node->kind != RC_DATUM_ELEMENT)
            continue;
        while (!rc_datum_holds(*parent, node))
            parent++;
        *RC_PUSH(store, part.data) = node;
        part.repeats |= had == parent;
        part.owners += filled != parent && !rc_datum_is_empty(node);
        filled = rc_datum_is_empty(node) ? filled : parent;
        had = parent;
    }
    return part;
}

/** Where one element has an attribute and children of one name, the attribute is `@name`. */
static void add_namesakes(rc_typing *typing, rc_sketch *owner, rc_data parents,
                          const rc_member *member)
{
    rc_store *store = typing->store;
    rc_dict spellings = {0};
    /* The reader takes no loose spelling for such a name, so each one needs a field. */
    for (size_t i = 0; i < member->data.count; i++) {
        const rc_datum *node = member->data.items[i];
        rc_text name = rc_datum_name(store, node);
        if (node->kind != RC_DATUM_ATTRIBUTE || rc_dict_get(&spellings, name))
            continue;
        rc_store_entry(store, &spellings, name)->value = owner;
        rc_member attributes = part_of(store, parents, member, node);
        attributes.name = rc_text_of(rc_store_printf(store, "@%.*s", RC_TEXT_ARGS(name)));
        add_field(typing, owner, parents, &attributes, 0);
    }
    rc_member elements = part_of(store, parents, member, NULL);
    add_field(typing, owner, parents, &elements, 0);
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
        rc_dict_entry *entry = rc_store_entry(store, &stems, rc_store_fold(store, name));
        if (entry->value)
            suffixes[i] = *(char *)entry->value = '\0';
        entry->value = &suffixes[i];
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
    rc_sketch_field *field = rc_field_add_first(typing->store, owner, rc_text_of("value"), NULL);
    field->is_value = true;
    field->type = rc_type_of_scalars(typing, field, texts);
    if (!field->note && content_of(texts).has_elements)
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
        const rc_member *member = &members.items[i];
        rc_text rest = member->name;
        rc_text base = rc_text_take_until(&rest, '@');
        if (rc_texts_have(elsewhere, base))
            continue;
        size_t attributes = member->repeats ? rc_data_count(member->data, RC_DATUM_ATTRIBUTE) : 0;
        if (attributes && attributes < member->data.count)
            add_namesakes(typing, owner, nodes, member);
        else
            add_field(typing, owner, nodes, member, suffixes[i]);
        /* An element with an xml:lang is only looked at if its plain name has a field too. */
        if (rest.length && !rc_has_member(members, base) && !rc_dict_get(&bases, base)) {
            rc_store_entry(store, &bases, base)->value = owner;
            rc_sketch_field *plain = rc_field_add(store, owner, base);
            plain->type = rc_type_of_scalars(typing, plain, (rc_data){0});
            rc_field_may_lack(plain);
        }
    }
    add_text_field(typing, owner, nodes);
}

void rc_type_xml_records(rc_typing *typing, const rc_finding *all)
{
    rc_store *store = typing->store;
    add_fields(typing, typing->table, all->records, all->elsewhere);
    if (all->is_named) {
        rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, all->records));
        rc_field_add_first(store, typing->table, rc_text_of("element"), names)->extra =
            "@from(name)";
    }
}
