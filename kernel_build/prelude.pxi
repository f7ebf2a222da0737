# What the names of pycollide/_kernel/dialect.py mean in C, and what every list is built on.
cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_SetItem
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_INCREF, Py_XDECREF, PyObject
from libc.math cimport floor, fmod, sqrt
from libc.string cimport memcpy, memmove

cdef extern from "math.h":
    const double inf "((double)INFINITY)"

cdef extern from *:
    """
    /* Under the stable ABI, Cython counts every reference through a call into the interpreter. A small count
       is a plain number in every version, so only the last reference and immortal objects need that call. */
    static inline void _hold(PyObject* item) {
        if ((size_t)item->ob_refcnt < 0x10000000) item->ob_refcnt++; else _Py_IncRef(item);
    }
    static inline void _release(PyObject* item) {
        if ((size_t)item->ob_refcnt - 2 < 0x10000000) item->ob_refcnt--; else _Py_DecRef(item);
    }
    static inline void _release_any(PyObject* item) { if (item) _release(item); }
    #undef Py_INCREF
    #undef Py_DECREF
    #undef Py_XDECREF
    #define Py_INCREF(item) _hold((PyObject*)(item))
    #define Py_DECREF(item) _release((PyObject*)(item))
    #define Py_XDECREF(item) _release_any((PyObject*)(item))

    /* V8 chooses between two floats by a branch, which it often guesses wrong, but not between two vectors. */
    #ifdef __wasm_simd128__
    typedef double _Doubles __attribute__((vector_size(16)));
    #define _EXTREME(lanes, test, a, b) _Generic((a) + (b), \\
        double: lanes((_Doubles){b, b}, (_Doubles){a, a})[0], default: (a) test (b) ? (a) : (b))
    #else
    #define _EXTREME(lanes, test, a, b) ((a) test (b) ? (a) : (b))
    #endif
    #define _LESSER(a, b) _EXTREME(__builtin_wasm_pmin_f64x2, <, a, b)
    #define _GREATER(a, b) _EXTREME(__builtin_wasm_pmax_f64x2, >, a, b)
    """

ctypedef long long Int64

cdef extern from *:
    ctypedef bint _Flag "_Bool"

cdef extern from *:
    """
    /* A list's memory is aligned for one float only. */
    typedef double Lanes __attribute__((ext_vector_type(2), aligned(8)));
    typedef long long _LaneMask __attribute__((ext_vector_type(2)));
    #define _new_Lanes(first, second) ((Lanes){first, second})
    #define first_lane(lanes) ((lanes).x)
    #define second_lane(lanes) ((lanes).y)
    static inline Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise) {
        return (_LaneMask)(a < b) ? then : otherwise;
    }
    static inline int both_at_most(Lanes a, Lanes b) {
        typedef _Bool _Truths __attribute__((ext_vector_type(2)));
        return __builtin_reduce_and(__builtin_convertvector(a <= b, _Truths));
    }
    """
    ctypedef double Lanes
    Lanes _new_Lanes(double first, double second)
    double first_lane(Lanes lanes)
    double second_lane(Lanes lanes)
    Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise)
    bint both_at_most(Lanes a, Lanes b)

cdef extern from *:
    """
    #define _is_rare(test) __builtin_expect(test, 0)
    #define _copy_number(to, from) (*(to) = *(from))
    /* Cython keeps a result that it must check in a variable, and so counts no reference for it. */
    static inline void* _lend(void* item) { __builtin_assume(item != NULL); return item; }
    """
    bint _is_rare(bint test)
    void _mark_cold()  # see c_rewrites.py
    void _copy_number(void* to, void* source)
    void* _lend(void* item) except NULL

cdef extern from "Python.h":
    int check_signals "PyErr_CheckSignals"() except -1


cdef void* _regrown(void* data, int* room, Int64 wanted, size_t size) except NULL:
    """`data` with room for at least `wanted` items. On failure it is as it was."""
    _mark_cold()
    cdef Int64 most = min(<Int64>0x7FFFFFF0, <Int64>((<size_t>-1) // 2 // size))
    cdef Int64 count = min(max(wanted, <Int64>room[0] + room[0] // 2, 1), most)
    cdef void* grown = PyMem_Realloc(data, <size_t>count * size) if wanted <= most else NULL
    if grown == NULL:
        raise MemoryError("there is not enough memory for this call")
    room[0] = <int>count
    return grown


cdef inline int _checked(Int64 index, Int64 count) except -1:
    if not 0 <= index < count:
        raise SystemError(f"the kernel used index {index} of a list of {count}")
    return <int>index


cdef extern from *:
    """
    /* Python's clock costs several times as much in the browser as the one that it is built on. */
    #ifdef __wasm__
    double emscripten_get_now(void);
    #define _IS_WASM 1
    #else
    #define emscripten_get_now() 0.0
    #define _IS_WASM 0
    #endif
    """
    bint _IS_WASM
    double emscripten_get_now()

cdef object _clock
from time import perf_counter as _clock

cdef double seconds() except? -1:
    if _IS_WASM:
        return emscripten_get_now() / 1000.0
    return _clock()


# Never called. See c_rewrites.py.
ctypedef struct _Sample:
    double part

cdef _Sample _sample_failure(_Sample given) except *:
    raise SystemError

cdef Lanes _sample_lanes() except *:
    raise SystemError

@cython.final
cdef class _SampleClass:
    cdef void method(self) noexcept:
        pass

cdef double _samples(int whole, double part, _Sample given) except *:
    _sample_lanes()
    return min(whole + 1, 2) + max(part, _sample_failure(given).part)
