{ What the compiler calls for Turbo's strings. A string that is to be long fails where Turbo cuts. }

procedure copystring(const source: string; var destination: string; capacity: integer);
var i: integer;
begin
  if length(source) < capacity then capacity := length(source);
  for i := 1 to capacity do destination[i] := source[i];
  destination[0] := chr(capacity)
end;

function stringofcharacter(c: char): string;
begin
  result[0] := #1;
  result[1] := c
end;

{ Up to the first NUL. }
function lengthofarray(const letters: characters; count: integer): integer;
begin
  result := 0;
  while (result < count) and (letters[result] <> #0) do result := result + 1
end;

function stringofarray(const letters: characters; count: integer): string;
var i: integer;
begin
  result[0] := chr(lengthofarray(letters, count));
  for i := 1 to length(result) do result[i] := letters[i - 1]
end;

function arrayofstring(const s: string; var letters: characters; count: integer): address;
var i: integer;
begin
  for i := 1 to count do if i <= length(s) then letters[i - 1] := s[i] else letters[i - 1] := #0;
  arrayofstring := @letters
end;

procedure insertpart(part: string; var s: string; at, capacity: integer; islong: boolean);
var i, total: integer;
begin
  if at < 1 then at := 1 else if at > length(s) then at := length(s) + 1;
  total := length(s) + length(part);
  if total > capacity then if islong then fail(longstring) else total := capacity;
  for i := total downto at + length(part) do s[i] := s[i - length(part)];
  for i := 1 to length(part) do if at + i - 1 <= total then s[at + i - 1] := part[i];
  s[0] := chr(total)
end;

function joinstrings(const a, b: string; islong: boolean): string;
var i, count: integer;
begin
  result := a;
  count := 255 - length(a);
  if count >= length(b) then count := length(b) else if islong then fail(longstring);
  for i := 1 to count do result[length(a) + i] := b[i];
  result[0] := chr(length(a) + count)
end;

function orderstrings(const a, b: string): integer;
var i: integer;
begin
  for i := 1 to length(a) do
    if i > length(b) then break
    else if a[i] <> b[i] then exit(ord(a[i]) - ord(b[i]));
  orderstrings := length(a) - length(b)
end;

function copypart(const s: string; first, count: integer): string;
var i: integer;
begin
  if first < 1 then first := 1;
  if count > length(s) - first + 1 then count := length(s) - first + 1;
  if count < 0 then count := 0;
  for i := 1 to count do result[i] := s[first + i - 1];
  result[0] := chr(count)
end;

procedure deletepart(var s: string; first, count: integer);
var i: integer;
begin
  if (first < 1) or (first > length(s)) or (count < 1) then exit;
  if count > length(s) - first + 1 then count := length(s) - first + 1;
  for i := first to length(s) - count do s[i] := s[i + count];
  s[0] := chr(length(s) - count)
end;

procedure writevarying(const s: string; width: integer);
var i: integer;
begin
  pad(width - length(s));
  for i := 1 to length(s) do putcharacter(s[i])
end;

procedure writearray(var letters: characters; count, width: integer);
begin
  writestring(letters, lengthofarray(letters, count), width)
end;

{ A NUL follows each of an enumeration's names. Free Pascal fills the width after a name. }
procedure writename(const names: characters; number, width: integer);
var at: integer;
begin
  at := 0;
  while (number > 0) or (names[at] <> #0) do begin
    if number = 0 then begin putcharacter(names[at]); width := width - 1 end
    else if names[at] = #0 then number := number - 1;
    at := at + 1
  end;
  pad(width)
end;

{ The capacity is -1 for a long string. }
function readstring(capacity: integer): string;
begin
  result := '';
  while (length(result) <> capacity) and not fileeoln do begin
    if length(result) = 255 then fail(longstring);
    inc(result[0]);
    result[length(result)] := readchar
  end
end;

procedure selectstring(var s: string);
begin
  s := '';
  sinkstring := @s
end;
