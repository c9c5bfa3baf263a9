#include "driver/quote.h"

#include <ctype.h>
#include <string.h>

void put_quoted(FILE *out, const char *word)
{
    const char *c = word;
    while (isalnum((unsigned char)*c) || (*c && strchr("+,-./_", *c)))
        c++;
    if (!*c && *word) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (c = word; *c; c++)
        fputs(*c == '\'' ? "'\\''" : (const char[]){*c, '\0'}, out);
    fputc('\'', out);
}

char *quote_words(int count, char **words)
{
    char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    for (int i = 0; out && i < count; i++) {
        fputs(i ? " " : "", out);
        put_quoted(out, words[i]);
    }
    if (out)
        fclose(out);
    return line;
}
