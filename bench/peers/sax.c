/* The floor for XML: SAX2 with empty callbacks, over a file or the unzipped parts of a workbook. */
#include "measure.h"

#include <libxml/parser.h>
#include <string.h>
#include <zip.h>

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int default_count, const xmlChar **attributes)
{
    (void)user, (void)name, (void)prefix, (void)uri, (void)namespace_count, (void)namespaces;
    (void)attribute_count, (void)default_count, (void)attributes;
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)user, (void)name, (void)prefix, (void)uri;
}

static void on_text(void *user, const xmlChar *text, int size)
{
    (void)user, (void)text, (void)size;
}

static int read_file(void *file, char *into, int size)
{
    return (int)fread(into, 1, (size_t)size, file);
}

static int read_part(void *part, char *into, int size)
{
    return (int)zip_fread(part, into, (zip_uint64_t)size);
}

static void parse(xmlInputReadCallback read, void *source)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text};
    if (!source)
        bench_fail("cannot open the file");
    xmlParserCtxt *parser =
        xmlCreateIOParserCtxt(&handler, source, read, NULL, source, XML_CHAR_ENCODING_NONE);
    if (!parser || xmlParseDocument(parser) != 0)
        bench_fail("not XML");
    xmlFreeParserCtxt(parser);
}

static void parse_workbook(const char *path)
{
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive)
        bench_fail("not a workbook");
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        zip_file_t *part = zip_fopen_index(archive, (zip_uint64_t)i, 0);
        parse(read_part, part);
        zip_fclose(part);
    }
    zip_discard(archive);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        bench_fail("arguments: PATH");
    bench_cost cost = bench_start();
    if (strstr(argv[1], ".xlsx")) {
        parse_workbook(argv[1]);
    } else {
        FILE *file = fopen(argv[1], "rb");
        parse(read_file, file);
        (void)fclose(file);
    }
    bench_stop(&cost);
    bench_report(&cost, NULL);
    return 0;
}
