"""translate.py IN.ptx OUT.cpp: turns the stages that nvcc has compiled back into C++, for the tests to run.

nvcc can get the kernel's source wrong without a word, so the tests try what it made as well as what it was given.
"""

import re
import subprocess
import sys
from pathlib import Path

from instructions import TYPES, elements, statement

FUNCTION = re.compile(r"\s*(?:\.\w+\s+)*?\.(entry|func)\s*(?:\((.*?)\))?\s*(\w+)\s*(?:\((.*?)\))?[^{;]*([{;])", re.S)
VARIABLE = re.compile(
    r"(?:\.\w+\s+)*?\.(global|const|local|param)\s+(?:\.align (\d+)\s+)?\.(\w+)\s+(\w+)(?:\[(\d+)\])?\s*(=.*)?", re.S
)
ITEM = re.compile(r"\s*([{}]|\w+:(?!:)|[^;]*;)")


def variable(text):
    space, alignment, kind, name, count, values = VARIABLE.fullmatch(text).groups()
    # In a coroutine, g++ heeds only the alignment of a variable's type.
    declared = f"typedef {TYPES[kind]} t_{name}[{count or 1}] __attribute__((aligned({alignment or 8})));"
    declared += f" t_{name} r_{name} {values or ''};"
    # What a thread has not written must not happen to be zero.
    return f"{declared} std::memset(r_{name}, 0xcd, sizeof r_{name});" if space == "local" else declared


def registers(text):
    names = []
    for name, count in re.findall(r"%?(\w+)(?:<(\d+)>)?", text.split(None, 2)[2]):
        names += [f"r_{name}{i}" for i in range(int(count))] if count else [f"r_{name}"]
    return f"uint64_t {', '.join(names)};"


def body(ptx, start):
    """The items up to the function's closing brace, and where that is."""
    items, depth = [], 1
    while depth > 0:
        item = ITEM.match(ptx, start)
        start = item.end()
        depth += {"{": 1, "}": -1}.get(item[1], 0)
        items.append(item[1])
    return items, start


def translated(item):
    if item in "{}":
        return item
    if item.endswith(":"):
        return item + ";"
    text = item[:-1].strip()
    return registers(text) if text.startswith(".reg") else variable(text) if text.startswith(".") else statement(text)


def translate(ptx, unit):
    ptx = re.sub(r"//.*|^\s*\.(loc|file|version|target|address_size|pragma)\b.*", "", ptx, flags=re.M)
    ptx = ptx.partition(".section")[0].replace("$", "_S").strip()
    lines, stages, start = ['#include "ptx/machine.h"', "namespace raywright::ptx {", "namespace {"], [], 0
    while start < len(ptx):
        function = FUNCTION.match(ptx, start)
        if not function:
            text, start = ptx[start : ptx.index(";", start)].strip(), ptx.index(";", start) + 1
            lines.append(variable(text))
            continue
        kind, result, name, parameters, opening = function.groups("")
        items, start = body(ptx, function.end()) if opening == "{" else ([], function.end())
        votes = any(item.startswith("vote.") for item in items)
        names = [re.sub(r"\[.*", "", elements(each)[-1]) for each in [result or "none", *parameters.split(",")] if each.strip()]
        head = f"{'Lane' if votes else 'void'} {name}({', '.join('const void* r_' + each for each in names)})"
        text = "\n".join([head + " { bool carry = false;", *map(translated, items)]) if items else head + ";"
        lines.append(text.replace("return;", "co_return;") if votes else text)
        if kind == "entry":
            plain = subprocess.check_output(["c++filt", name[name.index("_ZN") :]], text=True)
            stage = re.search(r">\((.*), unsigned int\)", plain)[1]
            stages.append(f'if (std::strcmp(type, "{stage}") == 0) return as_{"warp_" * votes}stage<{name}>;')
    lines += ["}", "}", f"raywright::ptx::Stage raywright_{unit}_stage(const char* type) {{", "using namespace raywright::ptx;"]
    lines += [*stages, "return nullptr;", "}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(translate(Path(sys.argv[1]).read_text(), Path(sys.argv[1]).stem))
