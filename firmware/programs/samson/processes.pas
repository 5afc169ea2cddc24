{ Three processes count under a spin lock and in a monitor, and send messages. Not standard Pascal. }
program processes(output);
const workers = 3; rounds = 50;
var
  guard: spinlock;
  room: monitor;
  complete: condition;
  finished: semaphore;
  box: channel;
  locked, monitored, total, i: integer;

{ Without exclusion, a process preempted in here would lose the others' counts. }
procedure increment(var count: integer);
var seen, delay: integer;
begin
  seen := count;
  for delay := 1 to 5 do;
  count := seen + 1
end;

procedure worker;
var round: integer;
begin
  for round := 1 to rounds do begin
    lock(guard); increment(locked); unlock(guard);
    send(box, round);
    take(room);
    increment(monitored);
    if monitored = workers * rounds then notify(room, complete);
    give(room)
  end;
  signal(finished)
end;

begin
  for i := 1 to workers do start(worker, 1000);
  total := 0;
  for i := 1 to workers * rounds do total := total + receive(box);
  take(room);
  while monitored < workers * rounds do await(room, complete);
  give(room);
  for i := 1 to workers do wait(finished);
  writeln('spin lock ', locked:1);
  writeln('monitor ', monitored:1);
  writeln('messages ', total:1)
end.
