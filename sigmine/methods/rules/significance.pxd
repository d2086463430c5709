# cython: infer_types=True
"""One rule against its generalisations, in one round. The counter is focused on the rule."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from sigmine.engine.counter cimport Counter, only
from sigmine.engine.index cimport MOST_LITERALS
from sigmine.stats.fisher cimport Table, log_point, table_of, worse_log_p


cdef inline uint64_t antecedent(Counter counter) noexcept nogil:
    return only(counter.size - 1) - 1


cdef inline uint64_t generalisation(Counter counter, int number) noexcept nogil:
    """The empty antecedent for 0, and after it the antecedent less one item, from the last."""
    return antecedent(counter) ^ only(counter.size - 1 - number) if number else 0


cdef inline int generalisations(Counter counter) noexcept nogil:
    return counter.size if counter.size > 2 else 1


cdef inline int fill_table(Counter counter, uint64_t general, int64_t count, int64_t cover,
                           Table *table) except -1 nogil:
    """Compare the rule's rows with the other rows of a generalisation."""
    table[0] = table_of(
        counter.count(general), cover, counter.count(general | only(counter.size - 1)), count
    )
    return 0


cdef inline double round_log_p(Counter counter, int64_t count, int64_t cover, double limit,
                               const Table *without_last) except? -1 nogil:
    """The largest log p-value of the Fisher tests, or something above `limit` if it is.

    `without_last` is NULL or the table against the antecedent less its last item.
    """
    cdef Table tables[MOST_LITERALS]
    cdef double points[MOST_LITERALS]
    cdef int weakest = 0
    for number in range(generalisations(counter)):
        if number == 1 and without_last != NULL:
            tables[number] = without_last[0]
        else:
            fill_table(counter, generalisation(counter, number), count, cover, tables + number)
        points[number] = log_point(&counter.index.factorials, tables[number])
        if points[number] > limit:
            return INFINITY
        if points[number] > points[weakest]:
            weakest = number
    # The table likeliest to decide goes first, which spares most others their tail sums.
    cdef double log_p = worse_log_p(
        &counter.index.factorials, tables[weakest], points[weakest], -INFINITY
    )
    for number in range(generalisations(counter)):
        if number != weakest:
            log_p = worse_log_p(&counter.index.factorials, tables[number], points[number], log_p)
    return log_p


cdef inline bint is_nonredundant(Counter counter, int64_t cover) except -1 nogil:
    for place in range(counter.size - 1):
        if counter.count(antecedent(counter) ^ only(place)) == cover:
            return False
    return True


cdef inline bint is_productive(Counter counter, int64_t count, int64_t cover) except -1 nogil:
    cdef Table table
    cdef uint64_t general = antecedent(counter)
    while general:
        general -= 1
        fill_table(counter, general, count, cover, &table)
        if table.a * table.d <= table.b * table.c:
            return False
    return True
