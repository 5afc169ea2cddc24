{ 500 passes of a loop. switches.toml fills in its step: none, or waking the partner, which wakes
  this process in turn. }
program processes;
var ping, pong: semaphore; i, last: integer;

procedure partner;
begin
  while true do begin wait(ping); signal(pong) end
end;

begin
  start(partner, 500);
  for i := 1 to 500 do begin last := i; ${step} end;
  halt
end.
