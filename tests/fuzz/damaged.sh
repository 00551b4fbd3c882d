#!/usr/bin/env bash
# A damaged assembly is an error that names it and the cause; a damaged PDB costs only names and lines.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/../transcoder/support.sh"
enter damaged

# The constants mark the places to damage.
cat >App.cs <<'END'
struct Cell<T> { public T Value; }
abstract class Shape { public abstract sbyte Area(ushort x, ushort y); }
public static class App
{
    static Shape shape;
    static ushort[][] table;
    static Cell<sbyte> cell;

    static T Same<T>(T value) => value;

    [EntryPoint]
    public static void Run(int[] a)
    {
        int first = a[0];
        a[1] = (first ^ 0x11111111) + Math.Min(first, 0x22222222) + table[0][0] + cell.Value + (int)Same(0x33UL);
        try { a[2] = 0x44444444; } finally { a[3] = 0x55555555; }
        a[4] = new Func<ushort, ushort, sbyte>(shape.Area)(1, 2);
    }
}
END
compile App App.cs -refout:Reference.dll
mkdir bad

refused() {
  transcode 1 --dll-fullpaths bad/App.dll
  says 'bad/App.dll: error HYB0003' "$@"
  wrote_nothing
}

# damage OLD NEW CAUSE
damage() {
  LC_ALL=C sed -z "s/$1/$2/" App.dll >bad/App.dll
  refused "$3"
}

: >bad/App.dll
refused 'not a PE file'
cp "$(type -P true)" bad/App.dll
refused 'not a PE file'
size=$(wc -c <App.dll)
for length in $(seq 2 251 "$size") $((size - 1)); do
  head -c "$length" App.dll >bad/App.dll
  refused 'ends too soon'
done

damage BSJB BSJC 'the metadata has no signature'
damage '\x20\x11\x11\x11\x11' '\xA6\x11\x11\x11\x11' 'an IL opcode is unknown'
damage '\x20\x11\x11\x11\x11' '\x22\x11\x11\x11\x11' "cannot take its operand of type 'float'"
damage '\x20\x22\x22\x22\x22' '\x22\x22\x22\x22\x22' "cannot take its operand of type 'float'"
# The handler jumps back to the last instruction of its try block.
damage '\x9E\xDE\x09\x02\x19' '\x9E\xDE\x09\x2B\xFC' 'a finally handler leads into itself'
damage '\x06\x1D\x1D\x07' '\x06\x1D\x1D\x01' 'void in place of a type'
damage '\(\x06\x15\x11.\)\x01\x04' '\1\x00\x04' "'Cell\`1' has the wrong number of type arguments"
damage '\x03\x0A\x01\x0B' '\x03\x0A\x00\x0B' 'a method has the wrong number of type arguments'
damage '\x20\(\x02\x04\x07\x07\)' '\x00\1' "'Shape.Area' is called on no object"

# A library has changed under the program that was compiled against it.
for count in 3 1; do
  echo "public delegate void Step($(seq -s , -f 'int p%g' $count));" >Library.cs
  echo "public static class Steps { public static void Take(Step step) => step($(seq -s , $count)); }" >>Library.cs
  compile Library Library.cs
  echo 'static class Old { [EntryPoint] static void Run(int[] a) => Steps.Take((x, y, z) => a[x] = y + z); }' >Old.cs
  ((count == 1)) || compile Old Old.cs -reference:Library.dll
done
transcode 1 --dll-fullpaths Old.dll
says 'Old.dll: error HYB0003' 'does not take the arguments of the delegate'

# Without a PDB only names and the numbers of positions differ, so the code's punctuation stays.
code() { tr -cd '[:punct:]' <out/App_CUDA.cu | tr -d _; }
transcode 0 --dll-fullpaths App.dll
grep -qw first out/App_CUDA.cu || fail "the code lacks the local's name"
code >wanted
cp App.dll bad
for pdb in missing empty cut native; do
  case $pdb in
  empty) : >bad/App.pdb ;;
  cut) head -c 300 App.pdb >bad/App.pdb ;;
  native) cp "$(type -P true)" bad/App.pdb ;;
  esac
  transcode 0 --dll-fullpaths bad/App.dll
  says 'bad/App.dll: warning HYB0004' bad/App.pdb
  code | cmp wanted - || fail "a $pdb PDB changes the code"
done

cp Reference.dll bad/App.dll
transcode 1 --dll-fullpaths bad/App.dll
says 'error HYB' "'bad/App.dll' is a reference assembly"
