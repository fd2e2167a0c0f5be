/* The names in the data, and gathering children by them. */
#include "base/loose.h"
#include "base/number.h"
#include "infer/data.h"

/** What one gathering knows of all the names with one loose form. Parents count from 1. */
typedef struct kin {
    size_t gathering;
    size_t parent; /**< The last that had one of them, which was `latest`. */
    const struct rc_known_name *latest;
    bool has_attribute;
    bool repeats;
    bool clashes; /**< Some parent has two different ones. */
    rc_member *member;
} kin;

typedef struct rc_known_name {
    rc_text text;
    unsigned number;
    kin *kin;

    /* For one gathering. */
    size_t gathering;
    size_t count;
    rc_member *member;
} known_name;

typedef RC_LIST(known_name *) known_names;

unsigned rc_name_number(rc_store *store, rc_text name, rc_datum_kind kind)
{
    rc_dict *names = &store->exact[kind == RC_DATUM_ATTRIBUTE];
    known_name *known = rc_dict_get(names, name);
    if (RC_UNLIKELY(!known)) {
        rc_require_memory(store->names.count >> RC_NAME_BITS == 0);
        known = RC_FILED(store, names, name, known_name);
        known->text = rc_store_text(store, name);
        known->number = (unsigned)store->names.count;
        *RC_PUSH(store, store->names) = known;
    }
    return known->number;
}

rc_text rc_datum_name(const rc_store *store, const rc_datum *datum)
{
    return store->names.items[datum->name]->text;
}

rc_data rc_data_names(rc_store *store, rc_data data)
{
    rc_data names = rc_data_new(store, data.count);
    for (size_t i = 0; i < data.count; i++)
        names.items[names.count++] = rc_datum_new(store, rc_datum_name(store, data.items[i]));
    return names;
}

rowcast_kind rc_kind_of_names(rc_data names)
{
    rowcast_kind kind = ROWCAST_I32;
    for (size_t i = 0; i < names.count; i++) {
        rc_text text = rc_datum_text(names.items[i]);
        const char *end = text.data + text.length;
        int64_t value = 0;
        if (rc_scan_integer(text.data, end, &value) != end || rc_text_is(text, "-0"))
            return ROWCAST_STRING;
        if (value < INT32_MIN || value > INT32_MAX)
            kind = ROWCAST_I64;
    }
    return kind;
}

/** Takes a name into the current gathering. */
static void meet(rc_store *store, known_name *met, bool is_attribute)
{
    if (!met->kin)
        met->kin = RC_FILED(store, &store->loose, rc_store_fold(store, met->text), kin);
    if (met->kin->gathering != store->gathering)
        *met->kin = (kin){.gathering = store->gathering};
    met->kin->has_attribute |= is_attribute;
    met->gathering = store->gathering;
    met->count = 0;
}

static known_names count_names(rc_store *store, rc_data parents)
{
    known_names seen = {0};
    store->gathering++;
    for (size_t parent = 1; parent <= parents.count; parent++) {
        for (RC_EACH_CHILD(child, rc_data_at(parents, parent - 1))) {
            known_name *met = store->names.items[child->name];
            if (RC_UNLIKELY(met->gathering != store->gathering))
                meet(store, *RC_PUSH(store, seen) = met, child->kind == RC_DATUM_ATTRIBUTE);
            met->count++;
            met->kin->repeats |= met->kin->parent == parent;
            met->kin->clashes |= met->kin->parent == parent && met->kin->latest != met;
            met->kin->parent = parent;
            met->kin->latest = met;
        }
    }
    return seen;
}

static unsigned look_of(const rc_datum *datum)
{
    return (unsigned)datum->cell.form << 4 | (unsigned)datum->kind << 1 | !datum->cell.length;
}

rc_members rc_gather(rc_store *store, rc_data parents)
{
    known_names seen = count_names(store, parents);
    rc_members members = {RC_MAKE(store, rc_member, seen.count), 0};
    for (size_t i = 0; i < seen.count; i++) {
        known_name *met = seen.items[i];
        bool is_apart = met->kin->clashes || (met->kin->has_attribute && met->kin->repeats);
        if (is_apart || !met->kin->member) {
            met->kin->member = &members.items[members.count++];
            *met->kin->member = (rc_member){.name = met->text, .has_twin = is_apart};
        }
        met->member = met->kin->member;
        met->member->data.count += met->count;
    }
    for (size_t i = 0; i < members.count; i++)
        members.items[i].data = rc_data_new(store, members.items[i].data.count);

    /* For each member, the last parent that had it, and that had a value for it. */
    struct latest {
        size_t had, filled;
    } *latest = RC_MAKE(store, struct latest, members.count);
    for (size_t parent = 1; parent <= parents.count; parent++) {
        for (RC_EACH_CHILD(child, rc_data_at(parents, parent - 1))) {
            rc_member *member = store->names.items[child->name]->member;
            struct latest *last = &latest[member - members.items];
            member->data.items[member->data.count++] = child;
            member->is_mixed |= look_of(child) != look_of(member->data.items[0]);
            member->repeats |= last->had == parent;
            last->had = parent;
            if (last->filled != parent && !rc_datum_is_empty(child)) {
                member->owners++;
                last->filled = parent;
            }
        }
    }
    return members;
}

bool rc_has_member(rc_members members, rc_text name)
{
    for (size_t i = 0; i < members.count; i++)
        if (rc_names_match(members.items[i].name, name))
            return true;
    return false;
}

double rc_likeness(rc_store *store, rc_data parents)
{
    /* The first ones say enough, and a large file is not walked once more. */
    parents.count = RC_MIN(parents.count, 256);
    rc_members members = rc_gather(store, parents);
    double pairs = 0;
    double total = 0;
    for (size_t i = 0; i < members.count; i++) {
        double count = (double)RC_MAX(members.items[i].owners, 1);
        pairs += count * (count - 1);
        total += count * ((double)parents.count - 1);
    }
    return total > 0 ? pairs / total : 0;
}
