/* POSIX threads for a host that has only one: no other can be started, so no lock is contended. */
#ifndef LW_PLAYGROUND_PTHREAD_H
#define LW_PLAYGROUND_PTHREAD_H

#include <errno.h>
#include <time.h>

#define __NEED_pthread_t
#define __NEED_pthread_mutex_t
#define __NEED_pthread_cond_t
#include <bits/alltypes.h>

#define pthread_create(thread, attributes, function, context) ((void)(function), EAGAIN)
#define pthread_join(thread, result) ((void)(thread))

#define pthread_mutex_init(lock, attributes) ((void)(lock))
#define pthread_mutex_destroy(lock) ((void)(lock))
#define pthread_mutex_lock(lock) ((void)(lock))
#define pthread_mutex_unlock(lock) ((void)(lock))

#define pthread_cond_init(condition, attributes) ((void)(condition))
#define pthread_cond_destroy(condition) ((void)(condition))
#define pthread_cond_signal(condition) ((void)(condition))
#define pthread_cond_timedwait(condition, lock, deadline) ((void)(condition))

#endif
