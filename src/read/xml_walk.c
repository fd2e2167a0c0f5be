/* SAX2 events into node trees. */
#include "read/xml_walk.h"

#define SCHEMA_INSTANCE "http://www.w3.org/2001/XMLSchema-instance"

/** Before 2.12, libxml2's table of names stops growing at 4,608 chains. */
#define MANY_NAMES 16384

/* Positions -------------------------------------------------------------------------------- */

/** Moves `position` over the text from `*at` up to `end`. */
static void advance(rc_position *position, const char **at, const char *end)
{
    for (; *at < end; ++*at) {
        if (**at == '\n')
            *position = (rc_position){position->line + 1, 1};
        else
            position->column += (**at & 0xC0) != 0x80;
    }
}

/** Finds the next attribute in a well-formed tag: sets `*name`, and returns where its value ends.
 */
static const char *next_attribute(const char *at, const char *end, rc_text *name)
{
    while (at < end && !rc_is_space(*at))
        at++;
    while (at < end && rc_is_space(*at))
        at++;
    name->data = at;
    while (at < end && *at != '=' && !rc_is_space(*at))
        at++;
    name->length = (size_t)(at - name->data);
    while (at < end && *at != '"' && *at != '\'')
        at++;
    const char *closing = at < end ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
    return closing ? closing : end;
}

rc_text rc_xml_walk_tag(const rc_xml_walk *walk)
{
    /* The parser keeps a start tag whole in its buffer, and no value holds a `<`. */
    const xmlParserInput *input = walk->sax.parser->input;
    const xmlChar *at = input->cur;
    while (at > input->base && *--at != '<')
        continue;
    return (rc_text){(const char *)at, (size_t)(input->cur - at)};
}

/**
 * The parser knows only where a start tag ends. If that is not on the line where the event before
 * it ended, this finds the lines of the tag and its attributes in the parser's buffer.
 */
static RC_NEVER_INLINE void locate_tag(const rc_xml_walk *walk, rc_node *element)
{
    rc_text tag = rc_xml_walk_tag(walk);
    const char *at = tag.data;
    const char *end = at + tag.length;
    rc_position position = {rc_sax_position(&walk->sax).line, 1};
    for (size_t i = 0; i < tag.length; i++)
        position.line -= tag.data[i] == '\n';
    if (position.line == walk->mark.line)
        position.column = walk->mark.column;
    element->position = position;

    rc_node *attribute = element->first;
    for (const char *next = at; attribute && next < end;) {
        rc_text name;
        next = next_attribute(next, end, &name);
        advance(&position, &at, name.data);
        rc_text prefix = rc_text_take_until(&name, ':');
        if (rc_text_is(name.length ? name : prefix, attribute->name)) {
            attribute->position = position;
            attribute = attribute->next;
        }
    }
}

/* Building --------------------------------------------------------------------------------- */

static inline rc_node *new_node(rc_xml_walk *walk, const xmlChar *name, rc_node_kind kind,
                                rc_text text)
{
    rc_node *node = rc_arena_take(&walk->arena, sizeof *node + text.length, _Alignof(rc_node));
    if (RC_UNLIKELY(!node)) {
        rc_sax_out_of_memory(&walk->sax);
        return NULL;
    }
    text.data = memcpy(node + 1, text.data, text.length);
    /* Member by member, since gcc clears a struct of this size with a slow string instruction. */
    node->name = (const char *)name;
    node->first = node->next = node->fellow = node->leader = NULL;
    node->cell = rc_cell_of(text, kind == RC_NODE_ELEMENT ? RC_FORM_TEXT : RC_FORM_ATTRIBUTE);
    node->position = walk->mark;
    node->language = NULL;
    node->kind = kind;
    node->is_nil = node->has_variants = node->is_done = false;
    node->pass = 0;
    node->meaning = NULL;
    return node;
}

/** Heeds an attribute with a prefix. Returns its node, if it is to have one. */
static RC_NEVER_INLINE rc_node *qualified_attribute(rc_xml_walk *walk, rc_node *element,
                                                    const xmlChar **attribute, rc_text value)
{
    const xmlChar *name = attribute[RC_ATTRIBUTE_NAME];
    rc_text word = rc_text_trim(value);
    if (rc_is_name(attribute[RC_ATTRIBUTE_PREFIX], "xml")) {
        if (rc_is_name(name, "lang") && word.length &&
            !(element->language = rc_arena_text(&walk->arena, word.data, word.length)))
            rc_sax_out_of_memory(&walk->sax);
        return NULL;
    }
    if (attribute[RC_ATTRIBUTE_URI] ? !rc_is_name(attribute[RC_ATTRIBUTE_URI], SCHEMA_INSTANCE)
                                    : !rc_is_name(attribute[RC_ATTRIBUTE_PREFIX], "xsi"))
        return new_node(walk, name, RC_NODE_ATTRIBUTE, value);
    if (rc_is_name(name, "nil"))
        element->is_nil = rc_text_is(word, "true") || rc_text_is(word, "1");
    if (!rc_is_name(name, "type"))
        return NULL;
    rc_text prefix = rc_text_take_until(&word, ':');
    return new_node(walk, name, RC_NODE_SCHEMA_ATTRIBUTE, word.length ? word : prefix);
}

/** Makes `level` a new element with its attributes. */
static inline bool open_element(rc_xml_walk *walk, rc_xml_level *level, const xmlChar *name,
                                rc_attributes attributes)
{
    rc_node *element = new_node(walk, name, RC_NODE_ELEMENT, (rc_text){"", 0});
    if (RC_UNLIKELY(!element))
        return false;
    rc_node **tail = &element->first;
    for (size_t i = 0; i < attributes.count; i++) {
        const xmlChar **attribute = attributes.items + i * RC_ATTRIBUTE_PARTS;
        rc_text value = rc_attribute_value(attribute);
        *tail = RC_UNLIKELY(attribute[RC_ATTRIBUTE_PREFIX])
                    ? qualified_attribute(walk, element, attribute, value)
                    : new_node(walk, attribute[RC_ATTRIBUTE_NAME], RC_NODE_ATTRIBUTE, value);
        if (*tail)
            tail = &(*tail)->next;
    }
    if (RC_UNLIKELY(rc_sax_position(&walk->sax).line != walk->mark.line))
        locate_tag(walk, element);
    *level = (rc_xml_level){.node = element, .tail = tail};
    return !walk->sax.stopped;
}

static void enter(rc_xml_walk *walk, const rc_node *element)
{
    rc_xml_ancestors *entered = &walk->entered;
    rc_text tag = rc_xml_walk_tag(walk);
    size_t start = entered->ends[entered->count];
    entered->lines[entered->count] = element->position.line;
    entered->ends[++entered->count] = start + tag.length + 1;
    if (start + tag.length < sizeof entered->text) {
        memcpy(entered->text + start, tag.data, tag.length);
        entered->text[start + tag.length] = '>';
    }
}

/** Makes the parser count on from where the next tag really stands. */
static RC_COLD void replay_tag(rc_xml_walk *walk)
{
    xmlParserInput *input = walk->sax.parser->input;
    bool is_last = walk->sax.depth == walk->replayed;
    input->line = (int)(is_last ? walk->mark.line : walk->entered.lines[walk->sax.depth]);
    input->col = (int)walk->mark.column - 1;
    if (is_last)
        walk->replayed = 0;
}

static void choose(rc_xml_walk *walk)
{
    rc_xml_choice choice = walk->choose(walk, walk->levels->node, walk->sax.depth - 1);
    walk->is_crowded = LIBXML_VERSION < 21200 && xmlDictSize(walk->names) > MANY_NAMES;
    if (choice == RC_XML_TAKE) {
        walk->level = walk->levels;
        return;
    }
    if (choice == RC_XML_ENTER)
        enter(walk, walk->levels->node);
    rc_arena_reset(&walk->arena);
}

/* Events ----------------------------------------------------------------------------------- */

static bool on_start(void *context, const xmlChar *name, rc_attributes attributes)
{
    rc_xml_walk *walk = context;
    rc_xml_level *parent = walk->level;
    if (RC_UNLIKELY(walk->replayed)) {
        replay_tag(walk);
        return true;
    }
    if (parent || walk->sax.depth == walk->entered.count + 1) {
        rc_xml_level *level = parent ? parent + 1 : walk->levels;
        if (!open_element(walk, level, name, attributes))
            return false;
        if (parent) {
            *parent->tail = level->node;
            parent->tail = &level->node->next;
            parent->node->has_variants |= level->node->language != NULL;
            walk->level = level;
        } else {
            choose(walk);
        }
    }
    rc_position position = rc_sax_position(&walk->sax);
    walk->mark = (rc_position){position.line, position.column + 1};
    return true;
}

static void on_end(void *context)
{
    rc_xml_walk *walk = context;
    rc_xml_level *level = walk->level;
    walk->mark = rc_sax_position(&walk->sax);
    if (!level) {
        walk->entered.count = RC_MIN(walk->entered.count, walk->sax.depth - 1);
        return;
    }
    rc_cell *cell = &level->node->cell;
    while (cell->length && rc_is_space(cell->text[cell->length - 1]))
        cell->length--;
    if (level != walk->levels) {
        walk->level--;
        return;
    }
    walk->level = NULL;
    walk->take(walk, level->node);
    rc_arena_reset(&walk->arena);
}

static void add_text(rc_xml_walk *walk, rc_xml_level *level, rc_text piece)
{
    rc_cell *cell = &level->node->cell;
    size_t length = cell->length + piece.length;
    if (RC_UNLIKELY(length > RC_MAX_VALUE)) {
        size_t room = RC_MAX_VALUE - cell->length;
        if (rc_text_trim(rc_text_after(piece, room)).length)
            rc_sax_fail(&walk->sax, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
        piece.length = room;
        length = RC_MAX_VALUE;
    }
    char *text = (char *)cell->text;
    if (length > level->capacity) {
        /* Most text comes in one piece. */
        level->capacity = cell->length ? 2 * length : length;
        text = rc_arena_take(&walk->arena, level->capacity, 1);
        if (RC_UNLIKELY(!text)) {
            rc_sax_out_of_memory(&walk->sax);
            return;
        }
        if (cell->length)
            memcpy(text, cell->text, cell->length);
    }
    memcpy(text + cell->length, piece.data, piece.length);
    cell->text = text;
    cell->length = (uint32_t)length;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    rc_xml_walk *walk = context;
    rc_xml_level *level = walk->level;
    const char *at = (const char *)text;
    const char *end = at + length;
    if (!level || !level->node->cell.length)
        while (at < end && (unsigned char)*at <= ' ') /* XML has no other control characters. */
            at++;
    rc_text piece = {at, (size_t)(end - at)};
    if (piece.length && level) {
        add_text(walk, level, piece);
    } else if (piece.length && walk->stray && walk->sax.depth == walk->entered.count) {
        const char *from = (const char *)text;
        advance(&walk->mark, &from, at);
        walk->stray(walk, piece, walk->mark);
    }
    walk->mark = rc_sax_position(&walk->sax);
}

static void on_aside(void *context, const xmlChar *text)
{
    (void)text;
    rc_xml_walk *walk = context;
    walk->mark = rc_sax_position(&walk->sax);
}

static int on_read(void *context, char *into, int size)
{
    rc_xml_walk *walk = context;
    rc_input *input = walk->input;
    if (walk->replayed && walk->unread.data == walk->entered.text)
        walk->sax.parser->input->line = (int)walk->entered.lines[0];
    size_t count = 0;
    /* Some versions take a short read for the end. */
    while (count < (size_t)size) {
        if (!walk->unread.length) {
            if (!rc_input_slide(input, input->end))
                break;
            walk->unread = (rc_text){input->start, (size_t)(input->end - input->start)};
        }
        size_t more = RC_MIN((size_t)size - count, walk->unread.length);
        memcpy(into + count, walk->unread.data, more);
        walk->unread = rc_text_after(walk->unread, more);
        count += more;
    }
    walk->offset += count;
    return input->state == RC_INPUT_FAILED ? -1 : (int)count;
}

/* Walks ------------------------------------------------------------------------------------ */

/** Parses `head`, which counts as being at `offset`, and then what follows the input's window. */
static bool parse(rc_xml_walk *walk, rc_input *input, rc_text head, uint64_t offset,
                  rc_position position)
{
    walk->sax = (rc_sax){.enter = on_start,
                         .leave = on_end,
                         .text = on_text,
                         .aside = on_aside,
                         .read = on_read,
                         .source = walk,
                         .is_utf8 = input->settled,
                         .report = input->report,
                         .place = input->place,
                         .names = &walk->names};
    walk->input = input;
    walk->unread = head;
    walk->offset = offset;
    walk->replayed = walk->entered.count;
    walk->mark = position;
    walk->level = NULL;
    walk->arena.heap = input->report->heap;
    return rc_sax_parse(&walk->sax);
}

/** .NET declares UTF-16 in text that it writes to a string, however that is then saved. */
static bool falsely_declares_utf16(rc_text text)
{
    text.length = RC_MIN(text.length, 100);
    rc_text declaration = rc_text_take_until(&text, '>');
    return rc_text_skip(&declaration, "<?xml") &&
           (rc_text_find(declaration, rc_text_of("utf-16")) ||
            rc_text_find(declaration, rc_text_of("UTF-16")));
}

bool rc_xml_walk_start(rc_xml_walk *walk, rc_input *input)
{
    /* libxml2 checks the text too, and knows the line of a bad byte. */
    input->raw = true;
    rc_input_slide(input, input->end);
    rc_text head = {input->start, (size_t)(input->end - input->start)};
    input->settled |= falsely_declares_utf16(head);
    return parse(walk, input, head, input->offset, (rc_position){1, 1});
}

bool rc_xml_walk_can_resume(const rc_xml_walk *walk)
{
    const rc_xml_ancestors *entered = &walk->entered;
    return entered->count && entered->ends[entered->count] <= sizeof entered->text &&
           !walk->sax.has_attribute_list && !rc_sax_is_converting(&walk->sax);
}

bool rc_xml_walk_resume(rc_xml_walk *walk, rc_input *input, const rc_xml_ancestors *ancestors,
                        uint64_t offset, rc_position position)
{
    if (walk->is_crowded) {
        walk->old_names.heap = input->report->heap;
        if (!rc_buffer_append(&walk->old_names, &walk->names, sizeof(xmlDictPtr)))
            return rc_report_fail(input->report, ROWCAST_ERROR_MEMORY);
        walk->names = NULL;
        walk->is_crowded = false;
    }
    walk->entered = *ancestors;
    rc_text tags = {walk->entered.text, ancestors->ends[ancestors->count]};
    input->raw = true;
    rc_input_seek(input, offset, input->limit);
    return parse(walk, input, tags, offset - tags.length, position);
}

void rc_xml_walk_close(rc_xml_walk *walk)
{
    rc_arena_free(&walk->arena);
    xmlDictFree(walk->names);
    walk->names = NULL;
    for (size_t i = 0; i < walk->old_names.size / sizeof(xmlDictPtr); i++)
        xmlDictFree(((xmlDictPtr *)walk->old_names.data)[i]);
    rc_buffer_free(&walk->old_names);
}

bool rc_xml_walk_input(rc_xml_walk *walk, rc_input *input)
{
    bool is_whole = rc_xml_walk_start(walk, input);
    rc_xml_walk_close(walk);
    return is_whole;
}
