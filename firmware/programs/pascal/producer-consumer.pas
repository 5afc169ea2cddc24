{ Two coroutines and a buffer. The producer is deep in a recursion whenever the buffer fills.
  Not standard Pascal. }
program producerconsumer(output);
const capacity = 4;
var
  main, producer, consumer: coroutine;
  buffer: array [1..capacity] of integer;
  filled, items, total: integer;
  isdone: boolean;

procedure deposit(item: integer);
begin
  filled := filled + 1;
  buffer[filled] := item;
  if filled = capacity then transfer(consumer)
end;

{ The marks of a ruler: 1 2 1 3 1 2 1 ... }
procedure marks(height: integer);
begin
  if height > 0 then begin
    marks(height - 1);
    deposit(height);
    marks(height - 1)
  end
end;

procedure produce;
begin
  marks(10);
  isdone := true;
  transfer(consumer)
end;

procedure consume;
var i: integer;
begin
  repeat
    transfer(producer);
    for i := 1 to filled do total := total + buffer[i];
    items := items + filled;
    filled := 0
  until isdone;
  transfer(main)
end;

begin
  filled := 0;
  items := 0;
  total := 0;
  isdone := false;
  main := current;
  producer := newcoroutine(produce, 1000);
  consumer := newcoroutine(consume, 1000);
  transfer(consumer);
  writeln(items:1, ' items add up to ', total:1)
end.
