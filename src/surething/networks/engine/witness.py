"""Proof that evidence is possible, without a sum: states for the other variables at which no table is 0.

Tables that the evidence cuts off from the target cannot change its posterior, but they can make the evidence
impossible. A local search usually finds such states far sooner than the tables can be summed.
"""

import numpy as np

from surething.core.compiled import compiled
from surething.core.types import Bools, Floats, Ints
from surething.networks.engine.factors import Factors


@compiled
def witnessed(factors: Factors, data: Floats, tables: Ints, variables: Ints, codes: Ints) -> Bools:
    """Whether such states were found for each case, in a bounded search. `tables` ascend, and blanks are -1.

    Each repair takes a table that is 0 and changes the variable in it that leaves the least weight of tables at 0.
    A table that cannot be mended for free gains weight, which leads out of dead ends.
    """
    cards, starts, members, strides = factors.cards, factors.starts, factors.variables, factors.strides
    firsts, nexts, owners = np.zeros(len(cards), np.int64), np.empty(len(members) + 1, np.int64), np.empty_like(members)
    for table in tables:  # For each variable, a linked list of its slots in the tables, counted from 1.
        for slot in range(starts[table], starts[table + 1]):
            owners[slot], nexts[slot + 1], firsts[members[slot]] = table, firsts[members[slot]], slot + 1
    seen, states = np.empty_like(cards), np.zeros(len(cards), np.int64)
    entries, listed, broken = np.empty_like(cards), np.empty_like(cards), np.empty_like(tables)
    weights = np.empty_like(cards)
    found, random = np.zeros(len(codes), np.bool_), 1
    for variable in range(len(cards)):
        seen[variable] = 0

    for case in range(len(codes)):
        for column in range(len(variables)):
            seen[variables[column]], states[variables[column]] = codes[case, column] >= 0, max(codes[case, column], 0)
        count = 0
        for table in tables:  # Start from each variable's likeliest state given its parents.
            row = factors.offsets[table]
            for slot in range(starts[table], starts[table + 1]):
                row += (members[slot] != table) * states[members[slot]] * strides[slot]
            for state in range(0 if seen[table] else cards[table]):
                if data[row + state] > data[row + states[table]]:
                    states[table] = state
            entries[table], weights[table] = row + states[table], 1
            listed[table] = data[entries[table]] == 0
            if listed[table]:
                broken[count] = table
                count += 1

        left = 100_000 + 300 * len(tables)
        while count and left > 0:
            random = random * 48271 % 2147483647
            table = broken[random % count]
            if data[entries[table]] > 0:
                broken[random % count], listed[table] = broken[count - 1], 0
                count -= 1
                continue
            best, chosen, change = 1 << 60, -1, 0
            for slot in range(starts[table], starts[table + 1]):
                variable = members[slot]
                for step in range(-states[variable], -states[variable] + (0 if seen[variable] else cards[variable])):
                    damage, link = 0, firsts[variable]
                    while link:
                        entry, weight = entries[owners[link - 1]], weights[owners[link - 1]]
                        damage += weight * ((data[entry + step * strides[link - 1]] == 0) - (data[entry] == 0))
                        link, left = nexts[link], left - 1
                    random = random * 48271 % 2147483647
                    if step and damage * 2147483647 + random < best:
                        best, chosen, change = damage * 2147483647 + random, variable, step
            if chosen < 0:
                break
            states[chosen] += change
            weights[table] += best >= 0
            link = firsts[chosen]
            while link:
                table = owners[link - 1]
                entries[table] += change * strides[link - 1]
                if data[entries[table]] == 0 and not listed[table]:
                    broken[count], listed[table] = table, 1
                    count += 1
                link = nexts[link]
        found[case] = count == 0
    return found
