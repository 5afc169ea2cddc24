{ The part of Free Pascal's unit that converts and tidies strings. Where that raises an exception,
  this fails. }

function inttostr(const n: int64): ansistring; begin str(n, result) end;
function inttohex(const n: int64; count: integer): ansistring; begin inttohex := digitsof(n, 4, count) end;

function strtointdef(const s: string; const default: longint): longint;
var code: integer;
begin
  val(s, result, code);
  if code <> 0 then result := default
end;

function strtoint(const s: string): longint;
var code: integer;
begin
  val(s, result, code);
  if code <> 0 then fail(badnumber)
end;

function strtofloat(const s: string): extended;
var code: integer;
begin
  val(s, result, code);
  if code <> 0 then fail(badnumber)
end;

{ With up to 15 digits, and an exponent only for a very large or a very small number. }
function floattostr(const x: real): ansistring;
var d: decimal; point: integer;
begin
  todecimal(x, d);
  rounddigits(d, 15);
  if (d.point > 15) or (d.point < -4) then point := 1 else point := d.point;
  selectstring(result);
  if x < 0 then putcharacter('-');
  if point > 0 then putdigits(d, 1, point) else putcharacter('0');
  if d.count > point then begin putcharacter('.'); putdigits(d, point + 1, d.count) end;
  if point <> d.point then begin putcharacter('E'); writeinteger(d.point - 1, 0) end;
  selectconsole
end;

function uppercase(const s: string): ansistring; begin uppercase := upcase(s) end;
function comparestr(const a, b: string): integer; begin comparestr := orderstrings(a, b) end;
function comparetext(const a, b: string): integer; begin comparetext := orderstrings(upcase(a), upcase(b)) end;

function trimleft(const s: string): ansistring;
begin
  result := s;
  while (length(result) > 0) and (result[1] <= ' ') do delete(result, 1, 1)
end;

function trimright(const s: string): ansistring;
begin
  result := s;
  while (length(result) > 0) and (result[length(result)] <= ' ') do dec(result[0])
end;

function trim(const s: string): ansistring; begin trim := trimleft(trimright(s)) end;

procedure sleep(const milliseconds: int64); begin end;

function isleapyear(year: integer): boolean;
begin
  isleapyear := (year mod 4 = 0) and ((year mod 100 <> 0) or (year mod 400 = 0))
end;
