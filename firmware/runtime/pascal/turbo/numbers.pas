{ Numbers from strings, for `val`, and into them, for `format`. }

function afterblanks(const s: string): integer;
begin
  result := 1;
  while (result <= length(s)) and (s[result] in [' ', #9]) do result := result + 1
end;

{ Each of these two gives 0, or the place of the first bad character. }
function longofstring(const s: string; var n: int64): integer;
var at, radix, digit: integer; isnegative: boolean; size: int64;
begin
  n := 0;
  at := afterblanks(s);
  isnegative := copy(s, at, 1) = '-';
  if isnegative or (copy(s, at, 1) = '+') then at := at + 1;
  radix := 10;
  if copy(s, at, 1) = '$' then begin radix := 16; at := at + 1 end;
  if at > length(s) then exit(at);
  size := 0;
  for at := at to length(s) do begin
    if s[at] in ['0'..'9'] then digit := ord(s[at]) - ord('0')
    else if s[at] in ['A'..'F', 'a'..'f'] then digit := bitand(ord(s[at]), 7) + 9
    else exit(at);
    if (digit >= radix) or ((radix = 10) and (size > 922337203685477580 - ord(digit > 7))) then exit(at);
    size := size * radix + digit
  end;
  if isnegative then n := -size else n := size;
  longofstring := 0
end;

function realofstring(s: string; var x: real): integer;
var at, whole: integer; reader: readerstate;

  function skip(first, second: char): boolean;
  begin
    result := (at <= length(s)) and ((s[at] = first) or (s[at] = second));
    at := at + ord(result)
  end;

  function skipdigits: boolean;
  begin
    result := (at <= length(s)) and (s[at] in ['0'..'9']);
    while (at <= length(s)) and (s[at] in ['0'..'9']) do at := at + 1
  end;

var haswhole, haspoint, hasfraction: boolean; point: integer;
begin
  x := 0;
  at := afterblanks(s);
  skip('+', '-');
  whole := at;
  haswhole := skipdigits;
  haspoint := skip('.', '.');
  point := at;
  hasfraction := haspoint and skipdigits;
  if not (haswhole or hasfraction) then exit(at);
  if skip('e', 'E') then begin
    skip('+', '-');
    if not skipdigits then exit(at)
  end;
  if at <= length(s) then exit(at);
  if haspoint and not hasfraction then insert('0', s, point);
  if not haswhole then insert('0', s, whole);
  reader.flags := 0;
  exchangereader(reader);
  sourcestring := @s;
  sourceat := 0;
  x := readreal;
  sourcestring := nil;
  exchangereader(reader);
  realofstring := 0
end;

type
  formatting = record
    pattern, text: ansistring;
    at, width, precision: integer;
    isleft: boolean;
    given: array [1..2] of integer;   { the values so far for the asterisks of a conversion }
    givencount: integer
  end;

function beginformat(var f: formatting; const pattern: string): address;
begin
  f.pattern := pattern;
  f.text := '';
  f.at := 1;
  f.givencount := 0;
  beginformat := @f
end;

{ Copies the pattern up to its next conversion, and gives that one's letter; #0 if there is none,
  and an asterisk if it needs one more value first. }
function nextconversion(var f: formatting): char;
var start, asterisks: integer;

  function accept(c: char): boolean;
  begin
    result := (f.at <= length(f.pattern)) and (f.pattern[f.at] = c);
    f.at := f.at + ord(result)
  end;

  function number: integer;
  begin
    result := 0;
    if accept('*') then begin asterisks := asterisks + 1; exit(f.given[asterisks]) end;
    while (f.at <= length(f.pattern)) and (f.pattern[f.at] in ['0'..'9']) do begin
      result := 10 * result + ord(f.pattern[f.at]) - ord('0');
      f.at := f.at + 1
    end
  end;

begin
  while f.at <= length(f.pattern) do
    if not accept('%') then begin f.text := f.text + f.pattern[f.at]; f.at := f.at + 1 end
    else if accept('%') then f.text := f.text + '%'
    else begin
      start := f.at - 1;
      asterisks := 0;
      f.isleft := accept('-');
      f.width := number;
      if accept('.') then f.precision := number else f.precision := -1;
      if asterisks > f.givencount then begin f.at := start; exit('*') end;
      f.givencount := 0;
      f.at := f.at + 1;
      exit(chr(bitor(ord(f.pattern[f.at - 1]), 32)))
    end;
  nextconversion := #0
end;

function addfield(var f: formatting; field: ansistring): address;
begin
  while length(field) < f.width do if f.isleft then field := field + ' ' else field := ' ' + field;
  f.text := f.text + field;
  addfield := @f
end;

function digitsof(n: int64; bits, count: integer): ansistring;
begin
  result := '';
  repeat
    result := copy('0123456789ABCDEF', n and (int64(1) shl bits - 1) + 1, 1) + result;
    n := n shr bits
  until (n = 0) and (length(result) >= count)
end;

function formatlong(var f: formatting; const n: int64): address;
var field: ansistring;
begin
  case nextconversion(f) of
    '*': begin f.givencount := f.givencount + 1; f.given[f.givencount] := n; exit(@f) end;
    'd', 'u': begin
      str(abs(n), field);
      while length(field) < f.precision do field := '0' + field;
      if n < 0 then field := '-' + field
    end;
    'x': field := digitsof(n, 4, f.precision)
  else
    fail(badformat)
  end;
  formatlong := addfield(f, field)
end;

function formatreal(var f: formatting; const x: real): address;
var field: ansistring;
begin
  if nextconversion(f) <> 'f' then fail(badformat);
  if f.precision < 0 then f.precision := 2;
  str(x:0:f.precision, field);
  formatreal := addfield(f, field)
end;

function formatstring(var f: formatting; const s: string): address;
begin
  if nextconversion(f) <> 's' then fail(badformat);
  if f.precision < 0 then f.precision := 255;
  formatstring := addfield(f, copy(s, 1, f.precision))
end;

function endformat(var f: formatting): ansistring;
begin
  if nextconversion(f) <> #0 then fail(badformat);
  endformat := f.text
end;
