"""The Cython classes that stand in for `list[T]`: one growing C array for each T."""

_SHARED = """
    cdef {stored}* data
    cdef int count, room

    def __dealloc__(self):
        {release}PyMem_Free(self.data)

    def __len__(self):
        return self.count

    cdef inline int reserve(self, Int64 count) except -1:
        if count > self.room:
            self.data = <{stored}*>_regrown(self.data, &self.room, count, sizeof({slot}))
        return 0

    cdef inline int resize(self, Int64 count, {item} filler) except -1:
        self.reserve(count)
        {fill}
        self.truncate(<int>count)
        return 0

    cdef inline void clear(self) noexcept:
        self.truncate(0)
"""

_FILL_OBJECTS = "while self.count < count: self.append(filler)"
_FILL_VALUES = """cdef {stored}* data = self.data
        cdef int index
        for index in range(self.count, <int>count): {copy}(&data[index], &filler)
        self.count = max(self.count, <int>count)"""

_VALUES = """
@cython.final
@cython.no_gc
cdef class {name}:{shared}
    cdef inline {item} get(self, int index) {may_raise}:
        cdef {item} item
        {copy}(&item, &self.data[{index}])
        return item

    cdef inline {stored}* slot(self, int index) {may_raise}:
        return &self.data[{index}]

    cdef inline void set(self, int index, {item} item) {may_raise}:
        {copy}(&self.data[{index}], &item)

    cdef inline int append(self, {item} item) except -1:
        cdef int count = self.count
        if _is_rare(count == self.room):
            self.reserve(<Int64>count + 1)
        {copy}(&self.data[count], &item)
        self.count = count + 1
        return 0

    cdef inline {item} pop(self) {may_raise}:
        cdef int index = self.count - 1
        index = {index}
        self.count = index
        return self.data[index]

    cdef inline void truncate(self, int count) noexcept:
        self.count = max(0, min(count, self.count))

    cdef inline int insert(self, int index, {item} item) except -1:
        self.append(item)
        index = {index}
        memmove(&self.data[index + 1], &self.data[index], (self.count - 1 - index) * sizeof({stored}))
        self.data[index] = item
        return 0

    cdef inline void delete(self, int index) {may_raise}:
        index = {index}
        self.count -= 1
        memmove(&self.data[index], &self.data[index + 1], (self.count - index) * sizeof({stored}))

    cdef inline int extend(self, {name} other) except -1:
        self.reserve(<Int64>self.count + other.count)
        if other.count:
            memcpy(&self.data[self.count], other.data, other.count * sizeof({stored}))
        self.count += other.count
        return 0
"""

_PACKING = """
    cdef int load(self, object data) except -1:
        cdef Py_buffer view
        PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
        try:
            self.reserve(view.len // sizeof({stored}))
            self.count = view.len // sizeof({stored})
            if self.count:
                memcpy(self.data, view.buf, self.count * sizeof({stored}))
        finally:
            PyBuffer_Release(&view)
        return 0

    cdef bytes dump(self):
        return PyBytes_FromStringAndSize(<char*>self.data, self.count * sizeof({stored}))
"""

# For objects that can be in no cycle of references.
_LEAVES = """
@cython.final
@cython.no_gc
cdef class {name}:{shared}
    cdef inline {item} get(self, int index):
        return <{item}>self.data[{index}]

    cdef inline int set(self, int index, {item} item) except -1:
        Py_XDECREF(self.data[{index}])
        Py_INCREF(item)
        self.data[index] = <PyObject*>item
        return 0

    cdef inline int append(self, {item} item) except -1:
        if self.count == self.room:
            self.reserve(<Int64>self.count + 1)
        Py_INCREF(item)
        self.data[self.count] = <PyObject*>item
        self.count += 1
        return 0

    cdef inline void truncate(self, int count) noexcept:
        while self.count > max(0, count):
            self.count -= 1
            Py_XDECREF(self.data[self.count])
"""

# A Python list owns the objects, so that the garbage collector sees them. Reading goes by the C array.
# It never shrinks, since resizing it costs more than the rest of a refill: a spare slot holds None.
_OBJECTS = """
@cython.final
cdef class {name}:
    cdef list owner
    cdef int slots{shared}
    def __cinit__(self):
        self.owner = []

    cdef inline {item} get(self, int index):
        return <{item}>self.data[{index}]

    cdef inline int set(self, int index, {item} item) except -1:
        self.data[{index}] = <PyObject*>item
        self.owner[index] = item
        return 0

    cdef inline int append(self, {item} item) except -1:
        if self.count == self.room:
            self.reserve(<Int64>self.count + 1)
        if self.count == self.slots:
            self.owner.append(None)
            self.slots += 1
        Py_INCREF(item)
        PyList_SetItem(self.owner, self.count, item)
        self.data[self.count] = <PyObject*>item
        self.count += 1
        return 0

    cdef void truncate(self, int count) noexcept:
        while self.count > max(0, count):
            self.count -= 1
            Py_INCREF(None)
            PyList_SetItem(self.owner, self.count, None)
"""


def list_name(item: str) -> str:
    return f"List_{item}"


def list_class(
    item: str,
    c_type: str,
    *,
    is_struct: bool,
    holds_objects: bool,
    is_collected: bool,
    packs: bool,
    checked: bool,
) -> str:
    """`packs` adds `load` and `dump`. `checked` makes a bad index raise."""
    template = _OBJECTS if is_collected else _LEAVES if holds_objects else _VALUES + _PACKING * packs
    stored = "_Flag" if item == "bool" else c_type
    copy = f"_copy_{item}" if is_struct else "_copy_number"
    return template.replace("{shared}", _SHARED).format(
        name=list_name(item),
        item=c_type,
        fill=_FILL_OBJECTS if holds_objects else _FILL_VALUES.format(stored=stored, copy=copy),
        copy=copy,
        release="self.truncate(0); " if template is _LEAVES else "",
        stored="PyObject*" if holds_objects else stored,
        slot="void*" if holds_objects else stored,
        index="_checked(index, self.count)" if checked else "index",
        may_raise="except *" if checked else "noexcept",
    )
