{ A small leaf called from a loop, so the stack's depth goes up and down by one frame. }
program leafloop(output);
var i, total: integer;

function distance(a, b: integer): integer;
begin
  if a > b then distance := a - b else distance := b - a
end;

begin
  total := 0;
  for i := 1 to 5000 do total := distance(total, i);
  writeln('total = ', total:1)
end.
