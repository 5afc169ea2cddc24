{ A game search: Kalah with six pits a side, played out between two players who look ahead by
  different depths. They use alpha-beta search with iterative deepening, move ordering and a
  transposition table. }
program kalah(output);
const
  pits = 6;
  lastpit = 13;  { south has pits 0 to 5 and the store 6; north has 7 to 12 and the store 13 }
  seeds = 3;
  infinity = 1000;
  slots = 127;
  nomove = -1;
type
  side = (south, north);
  pit = 0..lastpit;
  position = record
    board: array [pit] of integer;
    mover: side
  end;
  movelist = record
    count: integer;
    moves: array [1..pits] of record from: pit; promise: integer end
  end;
  bound = (exact, atleast, atmost);
var
  game: position;
  weights: array [pit] of integer;
  table: array [0..slots] of record
    known: position;
    depth, score, best: integer;
    kind: bound
  end;
  foresight: array [side] of integer;
  visited, cutoffs, recalled, turns: integer;

function other(player: side): side;
begin
  if player = south then other := north else other := south
end;

function firstpit(player: side): pit;
begin
  if player = south then firstpit := 0 else firstpit := pits + 1
end;

function store(player: side): pit;
begin
  store := firstpit(player) + pits
end;

function opposite(at: pit): pit;
begin
  opposite := 2 * pits - at
end;

function inplay(var p: position; player: side): integer;
var at: pit; sum: integer;
begin
  sum := 0;
  for at := firstpit(player) to store(player) - 1 do sum := sum + p.board[at];
  inplay := sum
end;

function isover(var p: position): boolean;
begin
  if inplay(p, south) = 0 then isover := true else isover := inplay(p, north) = 0
end;

{ Sows a pit's seeds. The last one earns another move in the mover's store, and in an empty pit of
  the mover's own it captures the seeds opposite. }
procedure play(var p: position; from: pit);
var at, own, skipped: pit; hand: integer;

  procedure bank(source: pit);
  begin
    p.board[own] := p.board[own] + p.board[source];
    p.board[source] := 0
  end;

begin
  with p do begin
    own := store(mover);
    skipped := store(other(mover));
    hand := board[from];
    board[from] := 0;
    at := from;
    while hand > 0 do begin
      if at = lastpit then at := 0 else at := at + 1;
      if at <> skipped then begin
        board[at] := board[at] + 1;
        hand := hand - 1
      end
    end;
    if at <> own then begin
      if (at < own) and (at >= own - pits) and (board[at] = 1) then
        if board[opposite(at)] > 0 then begin
          bank(opposite(at));
          bank(at)
        end;
      mover := other(mover)
    end
  end
end;

{ At the end, each player keeps the seeds on their own side. }
function total(var p: position; player: side): integer;
begin
  total := p.board[store(player)] + inplay(p, player)
end;

{ As the mover sees it. }
function estimate(var p: position; isfinal: boolean): integer;

  function worth(player: side): integer;
  begin
    if isfinal then worth := 4 * total(p, player)
    else worth := 4 * p.board[store(player)] + inplay(p, player)
  end;

begin
  estimate := worth(p.mover) - worth(other(p.mover))
end;

{ The likeliest moves come first, so that the rest can be cut off. }
procedure listmoves(var p: position; favourite: integer; var list: movelist);
var from, own: pit;

  function promiseof(from: pit): integer;
  var landing: integer;
  begin
    landing := from + p.board[from];
    if from = favourite then promiseof := 100
    else if landing = own then promiseof := 50 + from
    else if landing > own then promiseof := 1
    else if p.board[landing] = 0 then promiseof := 2 * p.board[opposite(landing)]
    else promiseof := 0
  end;

  procedure add(from: pit; promise: integer);
  var at: integer; isplaced: boolean;
  begin
    with list do begin
      count := count + 1;
      at := count;
      isplaced := false;
      while (at > 1) and not isplaced do
        if moves[at - 1].promise >= promise then isplaced := true
        else begin
          moves[at] := moves[at - 1];
          at := at - 1
        end;
      moves[at].from := from;
      moves[at].promise := promise
    end
  end;

begin
  list.count := 0;
  own := store(p.mover);
  for from := firstpit(p.mover) to own - 1 do
    if p.board[from] > 0 then add(from, promiseof(from))
end;

function slotof(var p: position): integer;
var at: pit; sum: integer;
begin
  sum := ord(p.mover);
  for at := 0 to lastpit do sum := sum + weights[at] * p.board[at];
  slotof := sum mod slots
end;

function same(var a, b: position): boolean;
var at: pit;
begin
  at := 0;
  while (at < lastpit) and (a.board[at] = b.board[at]) do at := at + 1;
  same := (a.board[at] = b.board[at]) and (a.mover = b.mover)
end;

function search(var p: position; depth, alpha, beta: integer; var choice: integer): integer;
var slot, value: integer;

  { Says whether the table settles the value; if not, it may still suggest a move. }
  function recall: boolean;
  var settles: boolean;
  begin
    settles := false;
    if table[slot].depth > 0 then
      if same(table[slot].known, p) then begin
        choice := table[slot].best;
        value := table[slot].score;
        if table[slot].depth >= depth then
          case table[slot].kind of
            exact: settles := true;
            atleast: settles := value >= beta;
            atmost: settles := value <= alpha
          end
      end;
    recall := settles
  end;

  procedure remember;
  begin
    table[slot].depth := depth;
    with table[slot] do begin
      known := p;
      score := value;
      best := choice;
      if value <= alpha then kind := atmost
      else if value >= beta then kind := atleast
      else kind := exact
    end
  end;

  function outcome(from: pit; floor: integer): integer;
  var next: position; reply: integer;
  begin
    next := p;
    play(next, from);
    if next.mover = p.mover then outcome := search(next, depth - 1, floor, beta, reply)
    else outcome := -search(next, depth - 1, -beta, -floor, reply)
  end;

  procedure trymoves;
  var list: movelist; tried, floor, score: integer;
  begin
    listmoves(p, choice, list);
    value := -infinity;
    floor := alpha;
    tried := 0;
    while (tried < list.count) and (value < beta) do begin
      tried := tried + 1;
      score := outcome(list.moves[tried].from, floor);
      if score > value then begin
        value := score;
        choice := list.moves[tried].from
      end;
      if score > floor then floor := score
    end;
    if tried < list.count then cutoffs := cutoffs + 1
  end;

begin
  visited := visited + 1;
  choice := nomove;
  if isover(p) then value := estimate(p, true)
  else if depth = 0 then value := estimate(p, false)
  else begin
    slot := slotof(p);
    if recall then recalled := recalled + 1
    else begin
      trymoves;
      remember
    end
  end;
  search := value
end;

function choose(var p: position): pit;
var depth, choice, score: integer;
begin
  for depth := 1 to foresight[p.mover] do score := search(p, depth, -infinity, infinity, choice);
  choose := choice
end;

procedure setup;
var at: pit; slot: integer;
begin
  for at := 0 to lastpit do begin
    game.board[at] := seeds;
    weights[at] := (sqr(at) * 7 + 3) mod 59
  end;
  game.board[store(south)] := 0;
  game.board[store(north)] := 0;
  game.mover := south;
  for slot := 0 to slots do table[slot].depth := 0;
  foresight[south] := 1;
  foresight[north] := 3;
  visited := 0;
  cutoffs := 0;
  recalled := 0;
  turns := 0
end;

{ South's pits are written as capitals. }
procedure taketurn;
var from: pit;
begin
  from := choose(game);
  if game.mover = south then write(chr(ord('A') + from))
  else write(chr(ord('a') + from - firstpit(north)));
  play(game, from);
  turns := turns + 1
end;

begin
  setup;
  while not isover(game) do taketurn;
  writeln;
  writeln('south ', total(game, south):1, ', north ', total(game, north):1, ' after ', turns:1,
          ' moves');
  writeln(visited:1, ' positions, ', cutoffs:1, ' cut off, ', recalled:1, ' recalled')
end.
