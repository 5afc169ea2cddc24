const
  size = 2 * 3 + 1;
  mask = $FF shl 4 or 1;
  big = 100000 * size;
var b: byte; h: shortint; w: word; i: integer; l: longint; q: int64;

function factorial(n: longint): longint;
begin
  if n = 0 then factorial := 1 else factorial := n * factorial(n - 1)
end;

begin
  b := 255; inc(b); h := 127; inc(h, 2); w := 0; dec(w); i := maxint; i := i + 1;
  writeln(b, ' ', h, ' ', w, ' ', i);
  writeln(size, ' ', mask, ' ', big, ' ', maxlongint, ' ', sizeof(l), sizeof(w), sizeof(i));
  l := factorial(12);
  writeln(l, ' ', l div 1000, ' ', -l mod 1001, ' ', l shr 7, ' ', l and $FF00, ' ', not l, ' ', l xor w);
  q := l;
  q := q * l;
  writeln(q:25, odd(q), lo(w):4, hi(w):4);
  for l := 99999 to 100001 do write(l:7);
  writeln(round(2.5), round(3.5), low(shortint), high(word))
end.
