/* Drives lanewise in tmux, on a socket in the scratch folder. */
#ifndef LW_TESTS_TUI_TMUX_H
#define LW_TESTS_TUI_TMUX_H

#include "support/support.h"

/* When the command ends, the screen shows `status N`. */
void start_terminal(int width, int height, const char *command);
/* A cmocka teardown. */
int stop_terminal(void **state);
void resize_terminal(int width, int height);

/* Keys by tmux's names, separated by blanks. */
void press(const char *keys);
/* Types a line, and Enter. */
void type(const char *line);
void click(int column, int row);

/* Each returns the screen once it shows the text, or has ceased to, and fails if that never is. */
const char *await(const char *text);
const char *await_gone(const char *text);
/* The same, on the screen with its escape sequences. */
const char *await_styled(const char *text);

/* Waits for the text, and gives the cell where it starts. */
void locate(const char *text, int *column, int *row);

#endif
