{ Input and output of text. }

const
  newline = 10;
  formfeed = 12;
  return = 13;

var
  ahead, tosend: char;                { input^ and output^ }
  isfetched, atlineend, atfileend, afterreturn, ispastend: boolean;
{$ifndef callsim_files}
  consoleinput, consoleoutput: integer; { the compiler knows input and output by these }
{$endif}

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
  {$ifndef turbo} if width <> 0 then {$endif} putcharacter(c)
end;

procedure writestring(var s: characters; count, width: integer);
var i: integer;
begin
  if width > count then pad(width - count)
  {$ifndef turbo} else if width >= 0 then count := width {$endif};
  for i := 0 to count - 1 do putcharacter(s[i])
end;

procedure writeboolean(b: boolean; width: integer);
var s: ^characters;
begin
{$ifdef turbo}
  if b then s := pointerto(addressof('TRUE')) else s := pointerto(addressof('FALSE'));
{$else}
  if b then s := pointerto(addressof('true')) else s := pointerto(addressof('false'));
{$endif}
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
  {$ifndef turbo} if ispastend then fail(endofinput); {$endif}
  ispastend := atfileend;
  isfetched := atfileend
end;

function readchar: char;
begin
  fetch;
  readchar := ahead;
{$ifdef turbo}
  if atfileend then readchar := #26 else if atlineend then readchar := chr(newline);
{$endif}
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

{ Working below zero lets the least integer through. }
function readinteger: integer;
var
  isnegative: boolean;
  n, digit: integer;
begin
  isnegative := readsign;
  n := 0;
  repeat
    digit := ord(readchar) - ord('0');
    if n < (digit - maxint - ord(isnegative)) div 10 then fail(badnumber);
    n := n * 10 - digit
  until not isdigitahead;
  if isnegative then readinteger := n else readinteger := -n
end;

{$ifdef streams}
{ Makes another text the one that is being read, or the former one again. }
procedure exchangereader(var other: readerstate);
var former: readerstate;
begin
  former.ahead := ahead;
  former.flags := ord(isfetched) + 2 * ord(atlineend) + 4 * ord(atfileend) + 8 * ord(afterreturn) +
                  16 * ord(ispastend);
  ahead := other.ahead;
  isfetched := odd(other.flags);
  atlineend := bitand(other.flags, 2) <> 0;
  atfileend := bitand(other.flags, 4) <> 0;
  afterreturn := bitand(other.flags, 8) <> 0;
  ispastend := bitand(other.flags, 16) <> 0;
  other := former
end;

procedure selectconsole;
begin
{$ifdef turbo}
  sinkstring := nil;
{$endif}
{$ifdef callsim_files}
  sink := nil;
  if source <> nil then exchangereader(source^.reader);
  source := nil
{$endif}
end;
{$endif}
