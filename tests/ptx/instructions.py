"""PTX instructions as C++ statements. Every register is a uint64_t that holds its value's bits."""

import re

TYPES = {"f32": "float", "f64": "double", "pred": "bool"}
for width in (8, 16, 32, 64):
    TYPES |= {f"u{width}": f"uint{width}_t", f"b{width}": f"uint{width}_t", f"s{width}": f"int{width}_t"}

# All threads make one block.
SPECIAL_REGISTERS = {"%tid.x": "thread_number", "%ctaid.x": "0"}
OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "rem": "%", "and": "&", "or": "|", "xor": "^"}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
TO_WHOLE = {"rni": "nearbyint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
ROUNDING_MODES = {"rz": "FE_TOWARDZERO", "rm": "FE_DOWNWARD", "rp": "FE_UPWARD"}
FUNCTIONS = {
    "neg": "-{0}",
    "abs": "std::abs({0})",
    "fma": "std::fma({0}, {1}, {2})",
    "sqrt": "std::sqrt({0})",
    "rcp": "1 / {0}",
    "ex2": "std::exp2({0})",
    "copysign": "std::copysign({1}, {0})",
    "popc": "std::popcount({0})",
    "clz": "std::countl_zero({0})",
    "brev": "reversed({0})",
    "bfi": "inserted({0}, {1}, {2}, {3})",
    "prmt": "permuted({0}, {1}, {2})",
}


def bits_of(kind):
    return 8 if kind == "pred" else int(kind[1:])


def bits(operand):
    """A register, a number, or the address of a variable."""
    if operand in SPECIAL_REGISTERS:
        return SPECIAL_REGISTERS[operand]
    if operand[0] == "!":
        return "!" + bits(operand[1:])
    if operand[0] == "%":
        return "r_" + operand[1:]
    if re.match(r"0[fd][0-9A-F]{8}", operand):
        return f"0x{operand[2:]}ULL"
    if re.match(r"-?\d", operand):
        return f"{int(operand.rstrip('U'), 0) % 2**64}ULL"
    return f"uint64_t(r_{operand})"


def read(operand, kind):
    if kind[0] == "f":
        return f"__builtin_bit_cast({TYPES[kind]}, uint{bits_of(kind)}_t({bits(operand)}))"
    return f"{TYPES[kind]}({bits(operand)})"


def write(operand, kind, value):
    value = f"{TYPES[kind]}({value})"
    if kind[0] == "f":
        value = f"__builtin_bit_cast(uint{bits_of(kind)}_t, {value})"
    return "" if operand == "_" else f"r_{operand.lstrip('%')} = {value};"


def elements(operand):
    return re.findall(r"[^\s,{}]+", operand)


def address_of(place):
    base, offset = re.match(r"\[([%\w]+)(?:\+(-?\d+))?\]", place).groups("0")
    return f"({bits(base)} + {offset})"


def access(name, kind, operands):
    values, place = operands if name == "ld" else reversed(operands)
    kind = kind.replace("f", "b")
    values = elements(values)
    steps = [write(v, kind, f"p[{i}]") if name == "ld" else f"p[{i}] = {bits(v)};" for i, v in enumerate(values)]
    address = f"aligned({address_of(place)}, {bits_of(kind) // 8 * len(values)})"
    return f"{{ auto* p = ({TYPES[kind]}*){address}; {' '.join(steps)} }}"


def move(kind, to, source):
    """Either side may be a vector of narrower parts."""
    if to[0] == "{":
        width = bits_of(kind) // len(elements(to))
        return " ".join(write(v, f"u{width}", f"{bits(source)} >> {i * width}") for i, v in enumerate(elements(to)))
    width = bits_of(kind) // len(elements(source))
    return write(
        to, "u64", " | ".join(f"uint64_t({read(v, f'u{width}')}) << {i * width}" for i, v in enumerate(elements(source)))
    )


def convert(words, value):
    to, source = words[-2:]
    for word in TO_WHOLE.keys() & set(words):
        value = f"std::{TO_WHOLE[word]}({value})"
    if source[0] == "f" and to[0] != "f":
        return f"saturated<{TYPES[to]}>({value})"
    return f"std::fmin(std::fmax({value}, 0), 1)" if "sat" in words else value


def compare(test, a, b):
    unordered = f"({a} != {a} || {b} != {b})"
    ordered = f"{a} {COMPARISONS[test[:2]]} {b}"
    return f"{unordered} || {ordered}" if test.endswith("u") else f"!{unordered} && {ordered}"


def whole_arithmetic(words, kind, operands):
    """Products, and sums that carry. Returns the result's type and value."""
    name, width = words[0], bits_of(kind)
    a, b = (read(operand, kind) for operand in operands[:2])
    if "wide" in words:
        kind = f"{kind[0]}{2 * width}"
    if name in ("mul", "mad", "madc"):
        product = f"__int128({a}) * {b} >> {width if 'hi' in words else 0}"
        a, b = f"{TYPES[kind]}({product})", read(operands[2], kind) if name != "mul" else "0"
    sign = "-" if name.startswith("sub") else "+"
    total = f"__int128({a}) {sign} {b}" + (f" {sign} carry" if name.endswith("c") else "")
    return kind, f"carrying({total}, {width}, carry)" if "cc" in words else total


def value_of(words, operands):
    """The type and value of an instruction that only computes."""
    name, kind = words[0], words[-1]
    values = [read(operand, kind) for operand in operands]
    if name == "cvta":
        return kind, values[0]
    if name == "cvt":
        return words[-2], convert(words, values[0])
    if name == "selp":
        return kind, f"{bits(operands[2])} ? {values[0]} : {values[1]}"
    if name == "setp":
        return "pred", compare(words[1], *values)
    if name in ("shl", "shr"):
        count = f"std::min({read(operands[1], 'u32')}, {bits_of(kind)}U)"
        return kind, f"__int128({values[0]}) {'<<' if name == 'shl' else '>>'} {count}"
    if name in ("min", "max"):
        return kind, f"std::{'f' if kind[0] == 'f' else ''}{name}({values[0]}, {values[1]})"
    if name == "not":
        return kind, ("!" if kind == "pred" else "~") + values[0]
    if kind[0] != "f" and (name in ("mul", "mad", "madc", "addc", "subc") or "cc" in words):
        return whole_arithmetic(words, kind, operands)
    if name in OPERATORS:
        return kind, f"{values[0]} {OPERATORS[name]} {values[1]}"
    return kind, FUNCTIONS[name].format(*values)


def across_lanes(words, operands):
    """Instructions that involve other threads. See machine.h."""
    name, result = words[0], operands[0].partition("|")[0]
    if name == "vote":
        if words[2] != "ballot":
            raise ValueError(".".join(words))
        return f"co_yield {{__LINE__, {read(operands[1], 'pred')}}}; {write(result, 'u32', 'ballot')}"
    if name == "atom":
        counter = f"std::atomic_ref(*({TYPES[words[-1]]}*){address_of(operands[1])})"
        return write(result, words[-1], f"{counter}.fetch_{words[-2]}({read(operands[2], words[-1])})")
    if name == "activemask":
        return write(result, "u32", "own_lane()")
    return write(result, "u32", f"among({bits(operands[-1])}, {bits(operands[1]) if name == 'shfl' else 'own_lane()'})")


def statement(text):
    if guarded := re.match(r"@(\S+)\s+(.*)", text, re.S):
        return f"if ({bits(guarded[1])}) {{ {statement(guarded[2])} }}"
    if call := re.match(r"call\S*\s+(?:\((\w+)\),)?\s*(\w+),?\s*(?:\((.*)\))?", text, re.S):
        arguments = [f"r_{call[1]}" if call[1] else "nullptr"] + [f"r_{name}" for name in elements(call[3] or "")]
        return f"{call[2]}({', '.join(arguments)});"
    opcode, *operands = re.findall(r"\{.*?\}|\[.*?\]|[^\s,]+", text, re.S)
    words = opcode.split(".")
    if words[0] == "bra":
        return f"goto {operands[0]};"
    if words[0] == "ret":
        return "return;"
    if words[0] in ("ld", "st"):
        return access(words[0], words[-1], operands)
    if words[0] in ("vote", "atom", "activemask", "match", "shfl"):
        return across_lanes(words, operands)
    if words[0] == "mov":
        return move(words[-1], *operands)
    result = write(operands[0], *value_of(words, operands[1:]))
    for word in ROUNDING_MODES.keys() & set(words):
        result = f"std::fesetround({ROUNDING_MODES[word]}); {result} std::fesetround(FE_TONEAREST);"
    return result
