{ Two calls for each addition: almost nothing but the cost of a call. }
program fibonacci(output);

function fib(n: integer): integer;
begin
  if n < 2 then fib := n
  else fib := fib(n - 1) + fib(n - 2)
end;

begin
  writeln('fib(18) = ', fib(18):1)
end.
