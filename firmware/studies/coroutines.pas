{ 1,000 transfers, and nothing else. }
program coroutines;
var home, other: coroutine; i: integer;

procedure partner;
begin
  while true do transfer(home)
end;

begin
  home := current;
  other := newcoroutine(partner, 500);
  for i := 1 to 500 do transfer(other)
end.
