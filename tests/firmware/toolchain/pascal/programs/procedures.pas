program procedures(output);
label 1, 2;
var count, g: integer;

function iseven(n: integer): boolean; forward;
function isodd(n: integer): boolean;
begin if n = 0 then isodd := false else isodd := iseven(n - 1) end;
function iseven;
begin if n = 0 then iseven := true else iseven := isodd(n - 1) end;

function many(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t: integer): integer;
begin many := a - b + c - d + e - f + g - h + i - j + k - l + m - n + o - p + q - r + s * t end;

procedure rotate(var a, b, c, d, e, f, g, h: integer; by: integer);
begin h := a + by; a := b; b := c; c := d; d := e; e := f; f := g; g := h end;

procedure each(first, last: integer; procedure visit(n: integer));
var i: integer;
begin for i := first to last do visit(i) end;

function apply(function f(function g(n: integer): integer; n: integer): integer;
               function h(n: integer): integer): integer;
begin apply := f(h, 3) end;

function repeated(function g(n: integer): integer; n: integer): integer;
begin repeated := g(g(n)) end;

procedure print(n: integer);
begin write(n:3) end;

function outer(base: integer): integer;
var sum: integer; v: array [1..8] of integer;
  procedure add(n: integer);
    procedure deeper;
    begin sum := sum + n * base; v[n] := sum; outer := sum end;
  begin deeper end;
  function scaled(n: integer): integer;
  begin scaled := n * base + sum end;
begin
  sum := 0;
  each(1, 8, add);
  rotate(v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], base);
  write(apply(repeated, scaled), v[1], v[7]);
  if base > 1 then write(outer(base - 1))
end;

function search(wanted: integer): integer;
label 5;
var steps, i: integer;
  procedure test(n: integer);
  begin steps := steps + 1; if n * n >= wanted then goto 5 end;
  function dive(depth: integer): integer;
  begin
    if depth = 0 then begin each(1, 100, test); dive := 0 end
    else dive := depth + dive(depth - 1)
  end;
begin
  steps := 0;
  for i := 1 to 3 do steps := steps + dive(20);
  steps := -1;
5: search := steps
end;

procedure escape(depth: integer);
begin if depth = 0 then goto 1; escape(depth - 1); writeln('not reached') end;

procedure loops;
label 3, 4;
var i, j: integer;
begin
  for i := 1 to 5 do begin
    for j := 1 to 5 do begin
      if j > i then goto 3;
      if i * j = 12 then goto 4;
      write(j:2)
    end;
    3: write(';')
  end;
  4: writeln
end;

begin
  writeln(iseven(10), isodd(10));
  g := 2;
  writeln(1 + many(1, g, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, g + 15, 18,
                   many(g, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3), 20));
  each(1, 4, print);
  writeln(outer(3));
  writeln(search(50) + 100 * search(10));
  loops;
  count := 0;
1: count := count + 1;
  if count > 300 then goto 2;
  escape(count mod 40);
2: writeln(count)
end.
