/* Programs are started by a small process forked at the outset, so that the peak memory that the
 * kernel reports for them does not include PoCL's. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

enum { MOST_WORDS = 32, LONGEST_REQUEST = 16384 };

static int measurer;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The request is the output's path and then the words, each ended by a zero byte. A failure takes
 * a negative time. */
static process_cost serve(char *request, size_t size) {
    char *words[MOST_WORDS + 1] = {""};
    size_t count = 0;
    for (char *word = strchr(request, 0) + 1; word < request + size && count < MOST_WORDS;
         word = strchr(word, 0) + 1)
        words[count++] = word;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, request, O_WRONLY | O_CREAT, 0666);
    unlink(request);
    pid_t child = 0;
    int status = -1;
    struct rusage usage = {0};
    double start = now();
    if (posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0)
        wait4(child, &status, 0, &usage);
    process_cost cost = {status ? -1 : now() - start, (double)usage.ru_maxrss / 1024};
    posix_spawn_file_actions_destroy(&actions);
    return cost;
}

void start_measurer(void) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
    bool is_child = fork() == 0;
    close(ends[!is_child]);
    measurer = ends[is_child];
    if (!is_child)
        return;
    char request[LONGEST_REQUEST + 1] = "";
    for (ssize_t size; (size = read(measurer, request, LONGEST_REQUEST)) > 0;) {
        process_cost cost = serve(request, (size_t)size);
        send(measurer, &cost, sizeof cost, 0);
    }
    _exit(0);
}

process_cost measure_process(const char *const *words, const char *output, int repeats) {
    lw_bytes request = {0};
    lw_bytes_append(&request, scratch_path(output), strlen(scratch_path(output)) + 1);
    for (const char *const *word = words; *word; word++)
        lw_bytes_append(&request, *word, strlen(*word) + 1);
    process_cost best = {INFINITY, 0};
    for (int i = 0; i < repeats; i++) {
        process_cost cost = {-1, 0};
        send(measurer, request.data, request.size, 0);
        if (read(measurer, &cost, sizeof cost) != sizeof cost || cost.seconds < 0)
            fail_msg("%s %s failed", words[0], words[1]);
        best =
            (process_cost){fmin(best.seconds, cost.seconds), fmax(best.megabytes, cost.megabytes)};
    }
    lw_bytes_free(&request);
    return best;
}
