{$mode objfpc}
uses sysutils, math;
type
  row = array of integer;
  step = function(n: integer): integer;
  pair = record a, b: integer end;
var r, other: row; n: integer; f: step; p: ^integer; s: set of 1..9;

function doubled(n: integer): integer; begin result := 2 * n end;
function both(a: integer; b: integer = 9): pair; begin result.a := a; result.b := b end;
procedure show(n: integer); overload; begin write('integer ', n) end;
procedure show(const s: string); overload; begin write(' string ', s) end;

function total(const values: array of integer): integer;
var value: integer;
begin
  result := 0;
  for value in values do result += value
end;

begin
  setlength(r, 4);
  for n := 0 to high(r) do r[n] := n * 30000;
  other := r;
  setlength(r, 6);
  r[0] := 5;
  writeln(total(r), ' ', total(other), ' ', total([1, 2]), ' ', length(r));
  f := @doubled;
  show(f(both(4).b));
  show(inttostr(-17) + format('|%5d|%-3s|%.2f|%x|%*.*d', [42, 'a', 0.5, 255, 5, 3, 7]));
  p := @r[0];
  inc(p, 2);
  s := [2];
  include(s, 7);
  for n in s do write(n:2);
  writeln(' ', p^, ' ', p[1], ' ', max(3, 8), ' ', 3 ** 4, ' ', floor(-2.5), ' ', strtoint('123'));
  randseed := 1;
  writeln(random(1000), ' ', random(1000))
end.
