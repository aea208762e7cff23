"""A problem for a SAT solver: which inputs make a multiplier circuit give a certain product?"""
import itertools
from typing import Callable


class Circuit:
    def __init__(self) -> None:
        self.variables = 1
        self.zero = 1
        self.clauses = [[-self.zero]]

    def wire(self) -> int:
        self.variables += 1
        return self.variables

    def gate(self, function: Callable[[int], bool], *inputs: int) -> int:
        """Return a wire that is FUNCTION of the number of INPUTS that are true."""
        output = self.wire()
        for values in itertools.product((False, True), repeat=len(inputs)):
            self.clauses.append([*(-wire if value else wire for wire, value in zip(inputs, values)),
                                 output if function(sum(values)) else -output])
        return output

    def multiply(self, left: list[int], right: list[int]) -> list[int]:
        total = [self.zero] * (len(left) + len(right))
        for shift, factor in enumerate(right):
            carry = self.zero
            for place, bit in enumerate(left, shift):
                terms = total[place], self.gate(lambda count: count == 2, bit, factor), carry
                total[place] = self.gate(lambda count: count % 2 == 1, *terms)
                carry = self.gate(lambda count: count >= 2, *terms)
            total[shift + len(left)] = carry
        return total


def dimacs(first: int, second: int) -> str:
    """Return the problem of finding the factors FIRST and SECOND from their product."""
    circuit = Circuit()
    product = circuit.multiply(*([circuit.wire() for _ in range(factor.bit_length())] for factor in (first, second)))
    circuit.clauses += [[wire if first * second >> place & 1 else -wire] for place, wire in enumerate(product)]
    return (f"p cnf {circuit.variables} {len(circuit.clauses)}\n"
            + "".join(f"{' '.join(map(str, clause))} 0\n" for clause in circuit.clauses))
