{ What every Turbo program may use, beside the routines that the compiler itself knows. }

type
  pword = ^word;
  plongint = ^longint;
  plongword = ^longword;
  pcardinal = plongword;
  pint64 = ^int64;
  pdouble = ^double;

var
  randseed: cardinal;

function pos(const part, s: string): integer;
var at, matched: integer;
begin
  if length(part) > 0 then
    for at := 1 to length(s) - length(part) + 1 do begin
      matched := 0;
      while (matched < length(part)) and (s[at + matched] = part[matched + 1]) do inc(matched);
      if matched = length(part) then exit(at)
    end;
  pos := 0
end;

function upcase(c: char): char;
begin
  if c in ['a'..'z'] then upcase := chr(ord(c) - 32) else upcase := c
end;

function upcase(const s: string): string;
var i: integer;
begin
  result := s;
  for i := 1 to length(s) do result[i] := upcase(s[i])
end;

function lowercase(c: char): char;
begin
  if c in ['A'..'Z'] then lowercase := chr(ord(c) + 32) else lowercase := c
end;

function lowercase(const s: string): string;
var i: integer;
begin
  result := s;
  for i := 1 to length(s) do result[i] := lowercase(s[i])
end;

function stringofchar(c: char; count: integer): ansistring;
var i: integer;
begin
  if count > 255 then fail(longstring);
  result := '';
  for i := 1 to count do begin result[i] := c; result[0] := chr(i) end
end;

function space(count: integer): string;
begin
  space := stringofchar(' ', count)
end;

function hexstr(const n: int64; count: integer): string;
begin
  result := digitsof(n, 4, count);
  delete(result, 1, length(result) - count)
end;

function binstr(const n: int64; count: integer): string;
begin
  result := digitsof(n, 1, count);
  delete(result, 1, length(result) - count)
end;

function lo(n: word): byte;
begin
  lo := n
end;

function hi(n: word): byte;
begin
  hi := n div 256
end;

function lo(n: longint): word;
begin
  lo := n
end;

function hi(n: longint): word;
begin
  hi := n shr 16
end;

function swap(n: word): word;
begin
  swap := n shl 8 + n div 256
end;

function int(const x: real): real;
begin
  result := nearesteven(x);
  if abs(result) > abs(x) then if x < 0 then result := result + 1 else result := result - 1
end;

function frac(const x: real): real;
begin
  frac := x - int(x)
end;

{ A program has no arguments, and no name. }
function paramcount: integer;
begin
  paramcount := 0
end;

function paramstr(number: integer): string;
begin
  paramstr := ''
end;

procedure randomize;
begin
end;

function random: extended;
begin
  random := nextrandom(randseed) / 4294967296.0
end;

function random(limit: longint): longint;
begin
  random := (int64(nextrandom(randseed)) * (limit + ord(limit < 0))) shr 32
end;

function random(const limit: int64): int64;
begin
  result := nextrandom(randseed);
  result := (result or int64(nextrandom(randseed)) shl 32) and high(int64);
  if limit = 0 then result := 0 else result := result mod abs(limit)
end;
