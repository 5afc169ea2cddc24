{ Input and output. The library is compiled without checks, so its arrays have no real bounds. }

const
  newline = 10;
  formfeed = 12;
  return = 13;

type
  characters = packed array [0..0] of char;

var
  ahead, tosend: char;                { input^ and output^ }
  isfetched, atlineend, atfileend, afterreturn, ispastend: boolean;

procedure pad(count: integer);
begin
  while count > 0 do begin
    putcharacter(' ');
    count := count - 1
  end
end;

procedure writeline;
begin
  putcharacter(chr(newline))
end;

procedure writecharacter(c: char; width: integer);
begin
  if width > 1 then pad(width - 1);
  if width <> 0 then putcharacter(c)
end;

procedure writestring(var s: characters; count, width: integer);
var i: integer;
begin
  if width > count then pad(width - count)
  else if width >= 0 then count := width;
  for i := 0 to count - 1 do putcharacter(s[i])
end;

procedure writeboolean(b: boolean; width: integer);
var s: ^characters;
begin
  if b then s := pointerto(addressof('true')) else s := pointerto(addressof('false'));
  writestring(s^, 5 - ord(b), width)
end;

{ Working below zero lets the least integer through. }
procedure writeinteger(n, width: integer);
var
  digits: packed array [0..19] of char;
  count, rest: integer;
begin
  count := 0;
  if n < 0 then digits[19] := '-' else begin digits[19] := ' '; n := -n end;
  while n <= -10 do begin
    rest := n div 10;
    digits[count] := chr(rest * 10 - n + ord('0'));
    count := count + 1;
    n := rest
  end;
  digits[count] := chr(ord('0') - n);
  if digits[19] = '-' then begin
    count := count + 1;
    digits[count] := '-'
  end;
  if width > count then pad(width - count - 1);
  for rest := count downto 0 do putcharacter(digits[rest])
end;

function outputbuffer: address;
begin
  outputbuffer := pointerto(addressof(tosend))
end;

procedure fileput;
begin
  putcharacter(tosend)
end;

procedure filepage;
begin
  putcharacter(chr(formfeed))
end;

{ A character is fetched only when it is needed, so that a prompt comes before the wait. }
procedure fetch;
var code: integer;
begin
  if not isfetched then begin
    isfetched := true;
    code := getcharacter;
    if afterreturn and (code = newline) then code := getcharacter;
    afterreturn := code = return;
    atfileend := code < 0;
    atlineend := atfileend or afterreturn or (code = newline);
    if atlineend then ahead := ' ' else ahead := chr(code)
  end
end;

function inputbuffer: address;
begin
  fetch;
  inputbuffer := pointerto(addressof(ahead))
end;

function fileeof: boolean;
begin
  fetch;
  fileeof := atfileend
end;

function fileeoln: boolean;
begin
  fetch;
  fileeoln := atlineend
end;

{ The end of the input serves once as the end of a last line that has none. }
procedure fileget;
begin
  fetch;
  if ispastend then fail(endofinput);
  ispastend := atfileend;
  isfetched := atfileend
end;

function readchar: char;
begin
  fetch;
  readchar := ahead;
  fileget
end;

procedure readline;
begin
  while not fileeoln do fileget;
  fileget
end;

function isdigitahead: boolean;
begin
  fetch;
  isdigitahead := ahead in ['0'..'9']
end;

{ Skips to a number's first digit, and tells whether a minus came before it. }
function readsign: boolean;
begin
  while not fileeof and (ahead <= ' ') do fileget;
  if atfileend then fail(endofinput);
  readsign := ahead = '-';
  if ahead in ['+', '-'] then fileget;
  if not isdigitahead then fail(badnumber)
end;

function readinteger: integer;
var
  isnegative: boolean;
  n, digit: integer;
begin
  isnegative := readsign;
  n := 0;
  repeat
    digit := ord(readchar) - ord('0');
    if n > (maxint - digit) div 10 then fail(badnumber);
    n := n * 10 + digit
  until not isdigitahead;
  if isnegative then readinteger := -n else readinteger := n
end;
