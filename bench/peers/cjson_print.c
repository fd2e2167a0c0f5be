/* Times cJSON_PrintUnformatted on a tree that is already parsed. */
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    char *text = NULL;
    size_t room = 0;
    cJSON *tree = file && getdelim(&text, &room, '\0', file) > 0 ? cJSON_Parse(text) : NULL;
    if (!tree)
        bench_fail("arguments: FILE.json");
    bench_cost cost = bench_start();
    char *printed = cJSON_PrintUnformatted(tree);
    bench_stop(&cost);
    if (!printed)
        bench_fail("out of memory");
    bench_print("ms", cost.ms);
    return fclose(file);
}
