{ Two processes wake each other 1,000 times in all. }
program processes;
var ping, pong: semaphore; i: integer;

procedure partner;
var i: integer;
begin
  for i := 1 to 500 do begin wait(ping); signal(pong) end
end;

begin
  start(partner, 500);
  for i := 1 to 500 do begin signal(ping); wait(pong) end
end.
