{ A discrete-event simulation of a time-shared computer. Users think, then submit jobs that take
  turns on a processor and wait for two disks. Events are kept in a binary heap. The system is
  run under two disciplines for the disks' queues. }
program timeshare(output);
const
  users = 10;
  closing = 800;  { in ticks }
  quantum = 4;
  cylinders = 60;
  bands = 5;
type
  station = (processor, disk1, disk2);
  discipline = (firstcome, nearest);
  happening = (submission, completion);
  job = ^jobrecord;
  jobrecord = record
    submitted, burst, transfers, cylinder: integer;
    at: station;
    next: job;
    { The job's next event. The serial number orders the events of one tick. }
    time, serial: integer;
    what: happening
  end;
  tally = record count, sum, greatest: integer end;
var
  agenda: array [1..users] of job;
  pending, serials, clock, seed: integer;
  stations: array [station] of record
    head: job;
    waiting, longest, busy, arm: integer;
    isserving: boolean
  end;
  policy: discipline;
  response, seeks: tally;
  histogram: array [1..bands] of integer;
  everyone: array [1..users] of job;

function uniform(low, high: integer): integer;
begin
  seed := (seed * 13 + 7) mod 2477;
  uniform := low + seed mod (high - low + 1)
end;

{ The number of trials up to the first success, which has one chance in the mean. }
function geometric(mean: integer): integer;
var trials: integer;
begin
  trials := 1;
  while uniform(1, mean) <> 1 do trials := trials + 1;
  geometric := trials
end;

function least(a, b: integer): integer;
begin
  if a < b then least := a else least := b
end;

procedure clear(var t: tally);
begin
  t.count := 0;
  t.sum := 0;
  t.greatest := 0
end;

procedure note(var t: tally; value: integer);
begin
  with t do begin
    count := count + 1;
    sum := sum + value;
    if value > greatest then greatest := value
  end
end;

procedure writetally(var t: tally);
begin
  with t do
    writeln(count:4, ', mean ', sum div count:1, '.', sum mod count * 10 div count:1,
            ', greatest ', greatest:1)
end;

function precedes(a, b: job): boolean;
begin
  if a^.time = b^.time then precedes := a^.serial < b^.serial else precedes := a^.time < b^.time
end;

procedure exchange(i, j: integer);
var kept: job;
begin
  kept := agenda[i];
  agenda[i] := agenda[j];
  agenda[j] := kept
end;

procedure siftup(i: integer);
begin
  if i > 1 then
    if precedes(agenda[i], agenda[i div 2]) then begin
      exchange(i, i div 2);
      siftup(i div 2)
    end
end;

procedure siftdown(i: integer);
var child: integer;
begin
  child := 2 * i;
  if child < pending then
    if precedes(agenda[child + 1], agenda[child]) then child := child + 1;
  if child <= pending then
    if precedes(agenda[child], agenda[i]) then begin
      exchange(i, child);
      siftdown(child)
    end
end;

procedure schedule(kind: happening; j: job; delay: integer);
begin
  pending := pending + 1;
  serials := serials + 1;
  agenda[pending] := j;
  with j^ do begin
    time := clock + delay;
    serial := serials;
    what := kind
  end;
  siftup(pending)
end;

function takenext: job;
begin
  takenext := agenda[1];
  agenda[1] := agenda[pending];
  pending := pending - 1;
  siftdown(1)
end;

procedure append(var queue: job; j: job);
begin
  if queue <> nil then append(queue^.next, j)
  else begin
    j^.next := nil;
    queue := j
  end
end;

procedure remove(var queue: job; j: job);
begin
  if queue = j then queue := j^.next else remove(queue^.next, j)
end;

{ The first job of a queue among those that cost least. }
function cheapest(queue: job; function cost(j: job): integer): job;
var best: job; lowest, price: integer;
begin
  lowest := maxint;
  while queue <> nil do begin
    price := cost(queue);
    if price < lowest then begin
      lowest := price;
      best := queue
    end;
    queue := queue^.next
  end;
  cheapest := best
end;

{ Starts a waiting job at a station that is idle. }
procedure dispatch(s: station);
var chosen: job; duration: integer;

  function distance(j: job): integer;
  begin
    distance := abs(j^.cylinder - stations[s].arm)
  end;

begin
  with stations[s] do
    if not isserving and (head <> nil) then begin
      if (s <> processor) and (policy = nearest) then chosen := cheapest(head, distance)
      else chosen := head;
      remove(head, chosen);
      waiting := waiting - 1;
      if s = processor then begin
        duration := least(chosen^.burst, quantum);
        chosen^.burst := chosen^.burst - duration
      end
      else begin
        note(seeks, distance(chosen));
        duration := distance(chosen) div 2 + uniform(2, 6);
        arm := chosen^.cylinder
      end;
      isserving := true;
      busy := busy + least(duration, closing - clock);
      schedule(completion, chosen, duration)
    end
end;

procedure join(s: station; j: job);
begin
  j^.at := s;
  with stations[s] do begin
    append(head, j);
    waiting := waiting + 1;
    if waiting > longest then longest := waiting
  end;
  dispatch(s)
end;

procedure compute(j: job);
begin
  j^.burst := geometric(4);
  join(processor, j)
end;

procedure think(j: job);
begin
  schedule(submission, j, uniform(20, 120))
end;

procedure submit(j: job);
begin
  j^.submitted := clock;
  j^.transfers := geometric(3);
  compute(j)
end;

procedure finish(j: job);
var taken, band: integer;
begin
  taken := clock - j^.submitted;
  note(response, taken);
  band := least(taken div 50 + 1, bands);
  histogram[band] := histogram[band] + 1;
  think(j)
end;

procedure usedisk(j: job);
begin
  j^.transfers := j^.transfers - 1;
  j^.cylinder := uniform(1, cylinders);
  if uniform(1, 5) <= 3 then join(disk1, j) else join(disk2, j)
end;

procedure complete(j: job);
var left: station;
begin
  left := j^.at;
  stations[left].isserving := false;
  if left <> processor then compute(j)
  else if j^.burst > 0 then join(processor, j)
  else if j^.transfers > 0 then usedisk(j)
  else finish(j);
  dispatch(left)
end;

procedure open;
var s: station; i: integer;
begin
  seed := 1;
  clock := 0;
  pending := 0;
  serials := 0;
  clear(response);
  clear(seeks);
  for i := 1 to bands do histogram[i] := 0;
  for s := processor to disk2 do
    with stations[s] do begin
      head := nil;
      waiting := 0;
      longest := 0;
      busy := 0;
      arm := 1;
      isserving := false
    end;
  for i := 1 to users do begin
    new(everyone[i]);
    think(everyone[i])
  end
end;

procedure report;
var s: station; i: integer;
begin
  case policy of
    firstcome: writeln('first come, first served: ', serials:1, ' events');
    nearest: writeln('nearest cylinder first: ', serials:1, ' events')
  end;
  write('  jobs ');
  writetally(response);
  write('  seeks');
  writetally(seeks);
  write('  jobs by 50 ticks:');
  for i := 1 to bands do write(' ', histogram[i]:1);
  writeln;
  write('  busy (longest queue):');
  for s := processor to disk2 do
    write(' ', stations[s].busy div (closing div 100):1, '% (', stations[s].longest:1, ')');
  writeln
end;

procedure simulate(chosen: discipline);
var j: job; i: integer;
begin
  policy := chosen;
  open;
  while agenda[1]^.time < closing do begin
    j := takenext;
    clock := j^.time;
    case j^.what of
      submission: submit(j);
      completion: complete(j)
    end
  end;
  report;
  for i := 1 to users do dispose(everyone[i])
end;

begin
  simulate(firstcome);
  simulate(nearest)
end.
