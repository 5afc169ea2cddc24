{ Deep recursion, with a call as the argument of a call. }
program ackermann(output);
var n: integer;

function ack(m, n: integer): integer;
begin
  if m = 0 then ack := n + 1
  else if n = 0 then ack := ack(m - 1, 1)
  else ack := ack(m - 1, ack(m, n - 1))
end;

begin
  for n := 0 to 4 do writeln('ack(3, ', n:1, ') = ', ack(3, n):1)
end.
