program files(output);
type point = record x, y: integer end;
var log: text; points: file of point; p: point; i: integer; c: char;

procedure report(var f: text; n: integer);
begin
  writeln(f, 'n', n:4, n / 4:6:2)
end;

procedure backwards;
var own: file of integer; n, sum: integer;
begin
  rewrite(own);
  for n := 1 to 100 do write(own, n);
  reset(own);
  sum := 0;
  while not eof(own) do begin read(own, n); sum := sum + n end;
  writeln(sum)
end;

begin
  report(output, 1);
  rewrite(log);
  for i := 2 to 30 do report(log, i);
  reset(log);
  readln(log, c, i);
  writeln(c, i, log^);
  while not eof(log) do begin
    while not eoln(log) do begin read(log, c); write(c) end;
    readln(log);
    writeln
  end;
  rewrite(points);
  for i := 1 to 3 do begin p.x := i; p.y := -i; points^ := p; put(points) end;
  reset(points);
  get(points);
  writeln(points^.x, points^.y, eof(points));
  backwards
end.
