/* libxml2's SAX2 parser, set up so that it never fetches, expands or prints anything. */
#include "read/sax.h"

#include <errno.h>
#include <libxml/globals.h>
#include <libxml/xmlerror.h>
#include <pthread.h>

#include "base/utf8.h"

#if LIBXML_VERSION >= 21200
typedef const xmlError *parse_error;
#else
typedef xmlError *parse_error;
#endif

/* The longest value still fits if each of its characters is written as a reference. */
#define MAX_BETWEEN_TAGS (8 * RC_MAX_VALUE)

/*
 * xmlStopParser frees the input, which libxml2 2.9 goes on to read after a text callback. So the
 * callbacks are taken away instead, and the parser runs out of input in silence.
 */
void rc_sax_stop(rc_sax *sax)
{
    sax->stopped = true;
    if (!sax->parser)
        return;
    xmlSAXHandler *handler = sax->parser->sax;
    handler->endElementNs = NULL;
    handler->characters = NULL;
    handler->comment = NULL;
    handler->ignorableWhitespace = NULL;
}

void rc_sax_fail(rc_sax *sax, rowcast_code code, const char *format, ...)
{
    if (sax->stopped)
        return;
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    rc_place place = sax->place;
    if (!sax->preamble && sax->parser && sax->parser->input) {
        rc_position position = rc_sax_position(sax);
        place.line = position.line;
        place.column = position.column;
    }
    const char *preamble = sax->preamble && code != ROWCAST_CODE_LIMIT ? sax->preamble : "";
    int length = (int)rc_utf8_valid_prefix(rc_text_of(message));
    rc_report_error(sax->report, code, &place, "%s%.*s", preamble, length, message);
    rc_sax_stop(sax);
}

void rc_sax_out_of_memory(rc_sax *sax)
{
    if (!sax->stopped)
        rc_report_fail(sax->report, ROWCAST_ERROR_MEMORY);
    rc_sax_stop(sax);
}

/* libxml2 2.14 deprecates these members, but its getter knows only of a declared encoding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
bool rc_sax_is_converting(const rc_sax *sax)
{
    const xmlParserInput *input = sax->parser ? sax->parser->input : NULL;
    return input && input->buf && input->buf->encoder;
}
#pragma GCC diagnostic pop

/* libxml2 takes both a NUL and bytes that it cannot decode for the end of the document. */
static void check_for_false_end(rc_sax *sax)
{
    const xmlParserInput *input = sax->parser ? sax->parser->input : NULL;
    if (input && input->cur < input->end && *input->cur == '\0')
        rc_sax_fail(sax, ROWCAST_CODE_ENCODING,
                    "the text holds a NUL; if the file is UTF-16, save it with a byte-order mark");
    else if (sax->undecodable)
        rc_sax_fail(sax, ROWCAST_CODE_ENCODING, "the text is not in the encoding that it declares");
}

/* Whether every name and value still arrives as it was written. */
static bool is_harmless(parse_error error)
{
    switch (error->code) {
    case XML_NS_ERR_UNDEFINED_NAMESPACE:
    case XML_WAR_NS_URI: return true;
    case XML_ERR_UNSUPPORTED_ENCODING: return false;
    default: return error->level <= XML_ERR_WARNING;
    }
}

/* Plainer words than libxml2's for the slips that people make, or NULL. */
static const char *explain(const rc_sax *sax, parse_error error)
{
    const xmlParserInput *input = sax->parser ? sax->parser->input : NULL;
    if (error->code == XML_ERR_DOCUMENT_EMPTY)
        return "there is no root element where one should start";
    if (sax->is_drained && input && input->cur >= input->end &&
        error->code != XML_ERR_TAG_NAME_MISMATCH)
        return "the text ends before all its tags are closed";
    if (error->code == XML_ERR_ENTITYREF_SEMICOL_MISSING ||
        (error->code == XML_ERR_NAME_REQUIRED && strstr(error->message, "EntityRef")))
        return "an & starts no reference; write &amp; for the character";
    if (error->code == XML_ERR_LT_IN_ATTRIBUTE)
        return "an attribute's value holds a <; close its quote, or write &lt; for the character";
    if (error->code == XML_ERR_NAME_REQUIRED && strstr(error->message, "StartTag"))
        return "a < starts no tag; write &lt; for the character";
    return NULL;
}

/* Before 2.13, a name that there is no room for counts as a slip in the text. Only errno tells. */
static bool is_want_of_memory(parse_error error)
{
    return error->code == XML_ERR_NO_MEMORY || !error->message ||
           (LIBXML_VERSION < 21300 && errno == ENOMEM);
}

static void on_error(void *context, parse_error error)
{
    rc_sax *sax = context;
    if (sax->stopped || is_harmless(error))
        return;
    if (is_want_of_memory(error)) {
        rc_sax_out_of_memory(sax);
        return;
    }
    if (error->domain == XML_FROM_I18N || error->code == XML_IO_ENCODER ||
        (error->domain == XML_FROM_IO && error->code == XML_ERR_INVALID_ENCODING &&
         rc_sax_is_converting(sax))) {
        /* The decoder runs ahead. The parser will stop at these bytes, and knows their line. */
        sax->undecodable = true;
        return;
    }
    check_for_false_end(sax);
    if (error->code == XML_ERR_INVALID_ENCODING || strstr(error->message, "not proper UTF-8")) {
        rc_sax_fail(sax, ROWCAST_CODE_ENCODING,
                    "the text is not valid in its encoding; save it as UTF-8, or name the encoding "
                    "with `encoding:` or in the XML declaration");
        return;
    }
    const char *plain = explain(sax, error);
    const char *message = plain ? plain : error->message;
    bool of_encoding = error->code == XML_ERR_UNSUPPORTED_ENCODING;
    rc_sax_fail(sax, of_encoding ? ROWCAST_CODE_ENCODING : ROWCAST_CODE_SYNTAX,
                "malformed XML: %.*s", (int)strcspn(message, "\n"), message);
}

static xmlEntityPtr on_entity_use(void *context, const xmlChar *name)
{
    rc_sax_fail(context, ROWCAST_CODE_SYNTAX,
                "the entity %s is not defined; write the character itself, or its number",
                rc_quote(rc_text_of((const char *)name)).text);
    return NULL;
}

static void refuse_entity(rc_sax *sax, const xmlChar *name)
{
    rc_sax_fail(sax, ROWCAST_CODE_SYNTAX,
                "the DOCTYPE declares the entity %s, and entities are never expanded",
                rc_quote(rc_text_of((const char *)name)).text);
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id,
                      xmlChar *content) /* NOLINT(readability-non-const-parameter) */
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    refuse_entity(context, name);
}

static void on_unparsed_entity(void *context, const xmlChar *name, const xmlChar *public_id,
                               const xmlChar *system_id, const xmlChar *notation)
{
    (void)public_id, (void)system_id, (void)notation;
    refuse_entity(context, name);
}

static void on_attribute_declaration(void *context, const xmlChar *element, const xmlChar *name,
                                     int type, int presence, const xmlChar *default_value,
                                     xmlEnumerationPtr choices)
{
    (void)element, (void)type, (void)presence;
    xmlFreeEnumeration(choices);
    ((rc_sax *)context)->has_attribute_list = true;
    if (default_value)
        rc_sax_fail(context, ROWCAST_CODE_SYNTAX,
                    "the DOCTYPE declares a default for the attribute %s; defaults belong in the "
                    "schema",
                    rc_quote(rc_text_of((const char *)name)).text);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    rc_sax *sax = context;
    /* Decoding makes text three times as long at most, so a short stretch has no long value. */
    if (RC_UNLIKELY(sax->since_tag > RC_MAX_VALUE / 4))
        for (size_t i = 0; i < (size_t)attribute_count; i++)
            if (rc_attribute_value(attributes + i * RC_ATTRIBUTE_PARTS).length > RC_MAX_VALUE)
                rc_sax_fail(sax, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    sax->since_tag = 0;
    if (RC_UNLIKELY(++sax->depth > RC_MAX_DEPTH))
        rc_sax_fail(sax, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    if (RC_LIKELY(!sax->stopped && sax->depth == sax->followed + 1))
        sax->followed +=
            sax->enter(sax, name, (rc_attributes){attributes, (size_t)attribute_count});
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    rc_sax *sax = context;
    if (sax->depth == sax->followed) {
        if (sax->leave)
            sax->leave(sax);
        sax->followed--;
    }
    sax->depth--;
}

static void on_instruction(void *context, const xmlChar *target, const xmlChar *data)
{
    (void)data;
    rc_sax *sax = context;
    if (sax->aside && !sax->stopped)
        sax->aside(sax, target);
}

/* Before 2.12, libxml2 compares each attribute of a tag with every other, which can take hours. */
static bool has_too_many_attributes(const rc_sax *sax)
{
#if LIBXML_VERSION < 21200
    const int most = 30000;
    /* The room for attributes is five pointers each, and doubles as it fills. */
    return sax->parser && (sax->parser->maxatts > 2 * 5 * most || sax->parser->nsNr > 2 * most);
#else
    (void)sax;
    return false;
#endif
}

static int on_read(void *context, char *into, int size)
{
    rc_sax *sax = context;
    if (sax->since_tag > MAX_BETWEEN_TAGS)
        rc_sax_fail(sax, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    if (has_too_many_attributes(sax))
        rc_sax_fail(sax, ROWCAST_CODE_LIMIT,
                    "an element goes past this libxml2's limit of 30,000 attributes");
    if (sax->stopped)
        return 0;
    int count = sax->read(sax->source, into, size);
    if (count < 0) {
        rc_sax_stop(sax);
        return 0;
    }
    sax->since_tag += (size_t)count;
    sax->is_drained = count == 0;
    errno = 0;
    return count;
}

static void share_names(xmlParserCtxtPtr parser, xmlDictPtr *names)
{
#if LIBXML_VERSION >= 21400
    if (*names)
        xmlCtxtSetDict(parser, *names);
    else
        xmlDictReference(*names = xmlCtxtGetDict(parser));
#else
    if (*names) {
        xmlDictFree(parser->dict);
        parser->dict = *names;
    }
    xmlDictReference(*names = parser->dict);
#endif
}

static void parse(rc_sax *sax)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = sax->text,
        .ignorableWhitespace = sax->text,
        .comment = sax->aside,
        .processingInstruction = on_instruction,
        .getEntity = on_entity_use,
        .getParameterEntity = on_entity_use,
        .entityDecl = on_entity,
        .unparsedEntityDecl = on_unparsed_entity,
        .attributeDecl = on_attribute_declaration,
        .serror = on_error,
    };
    sax->parser = xmlCreateIOParserCtxt(&handler, sax, on_read, NULL, sax, XML_CHAR_ENCODING_NONE);
    if (!sax->parser) {
        rc_sax_out_of_memory(sax);
        return;
    }
    if (sax->names)
        share_names(sax->parser, sax->names);
    /* NOENT decodes `&amp;` in attributes. It can expand nothing else: no entity is ever found. */
    int options = XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_HUGE;
    xmlCtxtUseOptions(sax->parser, options | (sax->is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
    int result = xmlParseDocument(sax->parser);
    check_for_false_end(sax);
    if (result != 0)
        rc_sax_fail(sax, ROWCAST_CODE_SYNTAX, "malformed XML");

    /* libxml2 makes a document of its own accord to hold a declared entity. */
    xmlFreeDoc(sax->parser->myDoc);
    xmlFreeParserCtxt(sax->parser);
    sax->parser = NULL;
}

#if LIBXML_VERSION < 21300
static void ignore_message(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

/* These versions give some faults to the thread's handlers, which print, and not the parser's. */
static void parse_quietly(rc_sax *sax)
{
    xmlGenericErrorFunc generic = xmlGenericError;
    void *generic_context = xmlGenericErrorContext;
    xmlStructuredErrorFunc structured = xmlStructuredError;
    void *structured_context = xmlStructuredErrorContext;
    xmlSetGenericErrorFunc(NULL, ignore_message);
    xmlSetStructuredErrorFunc(sax, on_error);
    parse(sax);
    xmlSetStructuredErrorFunc(structured_context, structured);
    xmlSetGenericErrorFunc(generic_context, generic);
}
#else
#define parse_quietly parse
#endif

bool rc_sax_parse(rc_sax *sax)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    parse_quietly(sax);
    return !sax->stopped;
}
