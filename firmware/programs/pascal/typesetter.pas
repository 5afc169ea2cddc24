{ A text formatter in the manner of roff. It obeys requests, breaks each paragraph into the lines
  that are least ragged over all, justifies them, and ends with an index of the marked words. }
program typesetter(output);
const
  width = 64;
  poolsize = 700;
  mostwords = 120;
  longest = 12;
  awful = 30000;
type
  line = packed array [1..width] of char;
  spelling = packed array [1..longest] of char;
  mention = ^mentionrecord;
  mentionrecord = record linenumber: integer; next: mention end;
  term = ^termrecord;
  termrecord = record
    name: spelling;
    first, last: mention;
    before, after: term
  end;
var
  pool: packed array [1..poolsize] of char;  { the letters of the paragraph that is being gathered }
  words: array [1..mostwords] of record start, size: integer; isindexed: boolean end;
  used, count: integer;
  measure, indent, lines, raggedness: integer;
  justifies, centres, isleftward, hasbullet: boolean;
  index: term;

function lower(ch: char): char;
begin
  if ch in ['A'..'Z'] then lower := chr(ord(ch) - ord('A') + ord('a')) else lower := ch
end;

procedure blanks(n: integer);
begin
  if n > 0 then write(' ':n)
end;

procedure endline;
begin
  writeln;
  lines := lines + 1
end;

procedure enter(var tree: term; var name: spelling);
var added: mention;
begin
  if tree = nil then begin
    new(tree);
    tree^.name := name;
    tree^.first := nil;
    tree^.before := nil;
    tree^.after := nil
  end;
  if name < tree^.name then enter(tree^.before, name)
  else if name > tree^.name then enter(tree^.after, name)
  else begin
    new(added);
    added^.linenumber := lines + 1;
    added^.next := nil;
    if tree^.first = nil then tree^.first := added else tree^.last^.next := added;
    tree^.last := added
  end
end;

procedure putword(w: integer);
var i, kept: integer; name: spelling;
begin
  with words[w] do begin
    for i := start to start + size - 1 do write(pool[i]);
    if isindexed then begin
      name := '            ';
      kept := 0;
      for i := start to start + size - 1 do
        if (lower(pool[i]) in ['a'..'z']) and (kept < longest) then begin
          kept := kept + 1;
          name[kept] := lower(pool[i])
        end;
      enter(index, name)
    end
  end
end;

function endssentence(w: integer): boolean;
begin
  endssentence := pool[words[w].start + words[w].size - 1] in ['.', '?', '!']
end;

{ Sets the words that have been gathered. }
procedure flush;
var
  { For the words from each one to the end: the least cost, and where their first line ends. }
  cost, lastword: array [1..mostwords] of integer;
  room, w: integer;

  function costfrom(first: integer): integer;
  begin
    if first > count then costfrom := 0 else costfrom := cost[first]
  end;

  function badness(last, slack: integer): integer;
  begin
    if last = count then badness := 0
    else if endssentence(last) then badness := sqr(slack) div 2
    else badness := sqr(slack)
  end;

  procedure choosebreak(first: integer);
  var last, taken, total: integer;
  begin
    cost[first] := awful;
    last := first;
    taken := words[first].size;
    repeat
      total := badness(last, room - taken) + costfrom(last + 1);
      if total < cost[first] then begin
        cost[first] := total;
        lastword[first] := last
      end;
      last := last + 1;
      if last <= count then taken := taken + 1 + words[last].size
    until (last > count) or (taken > room)
  end;

  procedure setline(first, last: integer);
  var slack, gaps, w: integer;

    { The odd blanks go to the left and to the right in turn, so that no rivers form. }
    function share: integer;
    var extra: integer;
    begin
      if isleftward then extra := (slack + gaps - 1) div gaps else extra := slack div gaps;
      slack := slack - extra;
      gaps := gaps - 1;
      share := extra
    end;

  begin
    gaps := last - first;
    slack := room - gaps;
    for w := first to last do slack := slack - words[w].size;
    if hasbullet then write('* ':indent) else blanks(indent);
    hasbullet := false;
    if centres then blanks(slack div 2);
    if centres or not justifies or (last = count) then slack := 0;
    for w := first to last do begin
      putword(w);
      if w < last then blanks(1 + share)
    end;
    isleftward := not isleftward;
    endline
  end;

begin
  room := measure - indent;
  for w := count downto 1 do choosebreak(w);
  raggedness := raggedness + costfrom(1);
  w := 1;
  while w <= count do begin
    setline(w, lastword[w]);
    w := lastword[w] + 1
  end;
  count := 0;
  used := 0;
  centres := false
end;

{ Takes a line of the manuscript: a request if it starts with a full stop, and otherwise words.
  A word that starts with a caret goes into the index. }
procedure take(source: line);
var position: integer;

  function peek: char;
  begin
    if position > width then peek := ' ' else peek := source[position]
  end;

  procedure skipblanks;
  begin
    while (position <= width) and (peek = ' ') do position := position + 1
  end;

  function argument: integer;
  var value: integer;
  begin
    skipblanks;
    value := 0;
    while peek in ['0'..'9'] do begin
      value := value * 10 + ord(peek) - ord('0');
      position := position + 1
    end;
    argument := value
  end;

  procedure gather;
  begin
    count := count + 1;
    with words[count] do begin
      isindexed := peek = '^';
      if isindexed then position := position + 1;
      start := used + 1;
      while peek <> ' ' do begin
        used := used + 1;
        pool[used] := peek;
        position := position + 1
      end;
      size := used + 1 - start
    end
  end;

begin
  position := 1;
  if peek = '.' then begin
    flush;
    position := 3;
    case source[2] of
      'b': hasbullet := true;
      'c': centres := true;
      'i': indent := argument;
      'j': justifies := argument <> 0;
      'p': endline;
      'w': measure := argument
    end
  end;
  skipblanks;
  while position <= width do begin
    gather;
    skipblanks
  end
end;

procedure putindex(tree: term);
var at: mention; i: integer;
begin
  if tree <> nil then
    with tree^ do begin
      putindex(before);
      for i := 1 to longest do
        if name[i] = ' ' then write('.') else write(name[i]);
      at := first;
      while at <> nil do begin
        write(' ', at^.linenumber:1);
        at := at^.next
      end;
      endline;
      putindex(after)
    end
end;

begin
  used := 0;
  count := 0;
  lines := 0;
  raggedness := 0;
  indent := 0;
  justifies := true;
  centres := false;
  isleftward := false;
  hasbullet := false;
  index := nil;
  take('.w 52                                                           ');
  take('.c What a Call Costs                                            ');
  take('.p A procedure call looks like one step in the source, but the  ');
  take('machine takes many. The ^caller computes the arguments and puts ');
  take('them where the ^callee will look. It leaves a return address.   ');
  take('The callee makes a ^frame for its variables, saves whichever    ');
  take('^registers it means to use, and undoes it all before it returns.');
  take('.p Designers have tried to make each of these steps cheaper:    ');
  take('.i 4                                                            ');
  take('.j 0                                                            ');
  take('.b One instruction may remove the arguments and restore the     ');
  take('^frame, if the ^caller first pushes it on the ^stack.           ');
  take('.b A ring of ^registers may hold the top of the ^stack, and go  ');
  take('to memory only when the calls are deeper than the ring.         ');
  take('.i 0                                                            ');
  take('.j 1                                                            ');
  take('.p Which is best? That depends on the program as much as on the ');
  take('machine, and so the only way to know is to count the cycles.    ');
  take('.p                                                              ');
  putindex(index);
  writeln(lines:1, ' lines, raggedness ', raggedness:1)
end.
