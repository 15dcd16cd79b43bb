#!/usr/bin/env bash
# Grades a class with a right submission in each language, and one that does not compile.
# Usage: class.sh THROUGHWAY
set -euo pipefail
throughway=$(realpath -- "$1")
root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
folder=$(mktemp -d)
trap 'rm -rf -- "$folder"' EXIT
cd "$folder"

mkdir -p class/{c,cpp,java/src/course,python,rust/src,node,broken}
cp "$root/examples/solutions/maze.c" class/c
cp "$root/examples/solutions/maze.py" class/python
cp "$root/tests/scripts/Maze.java" class/java/src/course
sed 's/return parent;/return parent/' "$root/tests/scripts/Maze.java" > class/broken/Maze.java
"$throughway" grade "$root/data/maze.in" --submissions class --time-limit 5s --feedback pages --export-csv all.csv > report || (($? == 1))
grep -q '^CE broken (Maze.java): .*error' report
grep -q "';' expected" pages/broken.md
for name in c java python; do grep -q "^$name  *1/1" report; done

# These print the one answer of a test whose start is its end.
printf '1\n0 0\n-1\n0\n' > one.in
rm -r class/broken
answer='"Maze #1 can be travelled"'
printf '#include <iostream>\nint main() { std::cout << %s << std::endl; }\n' "$answer" > class/cpp/solve.cc
printf 'fn main() { println!(%s); }\n' "$answer" > class/rust/src/main.rs
printf 'console.log(%s);\n' "$answer" > class/node/index.js
"$throughway" grade one.in --submissions class --time-limit 5s
