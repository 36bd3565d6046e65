// Atomics with an order and a scope, which OpenCL C 1.2 lacks. With BROKEN, each kernel leaves out
// the step that makes it correct.
#define DEVICE __MEMORY_SCOPE_DEVICE
#define GROUP __MEMORY_SCOPE_WRKGRP
#define acquire(pointer, scope) __scoped_atomic_load_n(pointer, __ATOMIC_ACQUIRE, scope)
#define release(pointer, value, scope) \
    __scoped_atomic_store_n(pointer, value, __ATOMIC_RELEASE, scope)
#define add(pointer, value, scope) \
    __scoped_atomic_fetch_add(pointer, value, __ATOMIC_ACQ_REL, scope)
#define swap(pointer, value, scope) \
    __scoped_atomic_exchange_n(pointer, value, __ATOMIC_ACQ_REL, scope)
#ifdef BROKEN
#define UNLESS_BROKEN(...)
#else
#define UNLESS_BROKEN(...) __VA_ARGS__
#endif
