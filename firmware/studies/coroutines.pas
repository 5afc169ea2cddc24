{ 500 passes of a loop. switches.toml fills in its step: none, a call, or a transfer to the
  partner, which transfers back. }
program coroutines;
var home, other: coroutine; i, last: integer;

procedure nothing;
begin
end;

procedure partner;
begin
  while true do transfer(home)
end;

begin
  home := current;
  other := newcoroutine(partner, 500);
  for i := 1 to 500 do begin last := i; ${step} end
end.
