{ The standard's operations on file variables. Any text may be input or output under another name. }

function isconsole(var f: filerecord): boolean;
begin
  isconsole := (addressof(f) = addressof(consoleinput)) or (addressof(f) = addressof(consoleoutput))
end;

procedure selectoutput(var f: filerecord);
begin
  if f.mode = writing then sink := @f
  else if addressof(f) <> addressof(consoleoutput) then fail(wrongmode)
end;

procedure selectinput(var f: filerecord);
begin
  if f.mode = reading then begin source := @f; exchangereader(f.reader) end
  else if addressof(f) <> addressof(consoleinput) then fail(wrongmode)
end;

procedure emptyfile(var f: filerecord);
begin
  while f.first <> nil do begin
    f.latest := f.first;
    f.first := f.first^.next;
    release(pointerto(addressof(f.latest)), 1 + chunkbytes div wordbytes)
  end;
  f.size := 0
end;

procedure rewind(var f: filerecord);
begin
  if f.mode = unused then fail(wrongmode);
  f.mode := reading;
  f.position := 0;
  f.reader.flags := 0;
  f.isloaded := false
end;

procedure textrewrite(var f: filerecord);
begin
  if not isconsole(f) then begin emptyfile(f); f.mode := writing end
end;

{ A last line gets its end, if it has none. }
procedure textreset(var f: filerecord);
begin
  if isconsole(f) then exit;
  if (f.mode = writing) and (f.size > 0) then
    if f.latest^.bytes[(f.size - 1) mod chunkbytes] <> chr(newline) then putbyte(f, chr(newline));
  rewind(f)
end;

function textbuffer(var f: filerecord): address;
begin
  if addressof(f) = addressof(consoleinput) then exit(inputbuffer);
  if addressof(f) = addressof(consoleoutput) then exit(outputbuffer);
  if f.mode <> reading then exit(@f.buffer);
  selectinput(f);
  fetch;
  selectconsole;
  textbuffer := @f.reader.ahead
end;

procedure textput(var f: filerecord);
begin
  selectoutput(f);
  if sink = nil then fileput else putcharacter(f.buffer);
  selectconsole
end;

procedure textpage(var f: filerecord);
begin
  selectoutput(f);
  filepage;
  selectconsole
end;

procedure textget(var f: filerecord);
begin
  selectinput(f);
  if (source <> nil) and fileeof then fail(endofinput);
  fileget;
  selectconsole
end;

function texteof(var f: filerecord): boolean;
begin
  if (f.mode = writing) or (addressof(f) = addressof(consoleoutput)) then exit(true);
  selectinput(f);
  texteof := fileeof;
  selectconsole
end;

function texteoln(var f: filerecord): boolean;
begin
  selectinput(f);
  texteoln := fileeoln;
  selectconsole
end;

{ The buffer of any other file lies at an offset from its record, and takes a size in bytes. }

procedure binaryrewrite(var f: filerecord; offset, size: integer);
begin
  textrewrite(f)
end;

procedure binaryreset(var f: filerecord; offset, size: integer);
begin
  rewind(f)
end;

function binaryeof(var f: filerecord; offset, size: integer): boolean;
begin
  if f.mode = unused then fail(wrongmode);
  binaryeof := (f.mode = writing) or (not f.isloaded and (f.position = f.size))
end;

function binarybuffer(var f: filerecord; offset, size: integer): address;
var bytes: ^characters; i: integer;
begin
  bytes := pointerto(addressof(f) + offset);
  if (f.mode = reading) and not f.isloaded and (f.position < f.size) then begin
    for i := 0 to size - 1 do bytes^[i] := chr(getbyte(f));
    f.isloaded := true
  end;
  binarybuffer := bytes
end;

procedure binaryget(var f: filerecord; offset, size: integer);
begin
  if f.mode <> reading then fail(wrongmode);
  binarybuffer(f, offset, size);
  if not f.isloaded then fail(endofinput);
  f.isloaded := false
end;

procedure binaryput(var f: filerecord; offset, size: integer);
var bytes: ^characters; i: integer;
begin
  if f.mode <> writing then fail(wrongmode);
  bytes := pointerto(addressof(f) + offset);
  for i := 0 to size - 1 do putbyte(f, bytes^[i])
end;
