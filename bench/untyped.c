/* Times a JSON file on its way to a cJSON tree: bench_untyped rowcast|cjson FILE. */
#include <rowcast/untyped.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

static cJSON *read_by_rowcast(const char *path)
{
    cJSON *tree;
    rowcast_untyped_read(NULL, path, NULL, &tree, NULL);
    return tree;
}

static cJSON *read_by_cjson(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    char *text = size > 0 ? malloc((size_t)size) : NULL;
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, (size_t)size, 1, file) != 1)
        bench_fail("cannot read the file");
    fclose(file);
    cJSON *tree = cJSON_ParseWithLength(text, (size_t)size);
    free(text);
    return tree;
}

static void add_up(bench_sum *sum, const cJSON *node)
{
    bench_sum_integer(sum, node->type);
    bench_sum_real(sum, node->valuedouble);
    bench_sum_text(sum, node->string ? node->string : "");
    bench_sum_text(sum, node->valuestring ? node->valuestring : "");
    for (const cJSON *child = node->child; child; child = child->next)
        add_up(sum, child);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        bench_fail("arguments: rowcast|cjson FILE");
    bench_cost cost = bench_start();
    cJSON *tree = strcmp(argv[1], "cjson") == 0 ? read_by_cjson(argv[2]) : read_by_rowcast(argv[2]);
    bench_stop(&cost);
    if (!tree)
        bench_fail("the file is not JSON");
    bench_sum sum = {.records = (size_t)cJSON_GetArraySize(tree)};
    add_up(&sum, tree);
    bench_report(&cost, &sum);
    return 0;
}
