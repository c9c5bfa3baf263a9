/* Words for a shell, such that it reads them back as they are. */
#ifndef PARLAB_QUOTE_H
#define PARLAB_QUOTE_H

#include <stdio.h>

void put_quoted(FILE *out, const char *word);
/* NULL if there is no memory. */
char *quote_words(int count, char **words);

#endif
