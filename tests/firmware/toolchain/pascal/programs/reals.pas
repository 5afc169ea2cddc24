program reals(input, output);
type pair = record tag: char; x: real; n: integer; y: real end;
var x, y: real; i: integer; p: ^pair; a: array [-1..1] of real;

function weighted(a, b: real; n: integer; c, d, e, f, g, h: real; var total: real): real;
  function half(v: real): real; begin half := v / 2 + a end;
begin
  total := total + n;
  weighted := half(b) + c * (d - e * (f + g * (h - a * (b + c * (d + e)))))
end;

begin
  x := 1234.5678;
  writeln(x, -x, x:1, x:10, x:12, x:30, x:7:0, x:10:2, -x:1:5);
  x := 0; writeln(x, x:5:1);
  x := 0.125; y := 2.5; writeln(x:5:2, y:3:0, round(y), round(-y), trunc(-y));
  x := 0.1; writeln(x:1:25);
  x := 1e100; writeln(x, x:110:1);
  x := 3e-300; writeln(x, x:6:3);
  x := 9.996; y := -0.001; writeln(x:6:2, x:10, y:5:1);
  x := 2.675; y := 1.005; writeln(x:5:2, y:5:2);
  x := 0.6; y := 0.06; writeln(x:2:0, y:4:1);
  for i := -9 to 9 do begin
    x := i * i * i / 7;
    y := sin(x); write(y:17:13); y := cos(x); write(y:17:13);
    y := arctan(x); write(y:17:13); y := exp(x); write(y:21);
    y := ln(abs(x) + 0.125); write(y:17:13); y := sqrt(sqr(x) + 1); writeln(y:16:11)
  end;
  new(p); p^.tag := 'a'; p^.x := 1.5; p^.n := 2; p^.y := p^.x * p^.n;
  for i := -1 to 1 do a[i] := p^.y / (i + 3);
  y := weighted(1, 2, 3, 4, 5, 6, 7, 8, weighted(0.5, 1, 1, 2, 1, 1, 1, 1, 1, a[0]), a[1]);
  writeln(y:1:3, a[0]:6:2, a[1]:6:2, a[0] < a[1], a[0] = 2, y >= 0);
  for i := 1 to 4 do begin read(x); write(x:20) end;
  writeln
end.
